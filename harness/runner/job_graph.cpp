#include "harness/runner/job_graph.hpp"

#include <algorithm>

namespace usbox {
namespace {

using Kind = Task::Kind;

class Graph {
public:
    Graph(const Suite& suite, Scheduler& scheduler) : suite_(suite), scheduler_(scheduler) {}

    std::vector<Task> lay_out(std::size_t submissions) && {
        const auto is_own = [&](std::size_t program) { return suite_.programs[program].wanted.empty(); };
        std::set<std::size_t> used;
        for (const Test& test : suite_.tests) {
            std::ranges::copy(suite_.entries[test.entry].all_programs(), std::inserter(used, used.end()));
        }
        std::map<std::size_t, Scheduler::Job> building;
        for (const std::size_t program : used) {
            if (is_own(program)) {
                building[program] = add(Kind::build_own, 0, program);
            }
        }
        for (std::size_t submission = 0; submission < submissions; ++submission) {
            const Scheduler::Job opening = add(Kind::open, submission, 0);
            // The suite's own builds come first. Otherwise, while one was slow, every submission would be
            // opened and built, and all would hold their builds at once.
            for (const auto& [program, job] : building) {
                if (is_own(program) && submission > 0) {
                    scheduler_.order(job, opening);
                }
            }
            for (const std::size_t program : used) {
                if (!is_own(program)) {
                    building[program] = add(Kind::build, submission, program);
                    scheduler_.order(opening, building[program]);
                }
            }
            add_test_jobs(submission, opening, building);
        }
        return std::move(tasks_);
    }

private:
    Scheduler::Job add(Kind kind, std::size_t submission, std::size_t index) {
        tasks_.push_back({.kind = kind,
                          .submission = static_cast<std::uint32_t>(submission),
                          .index = static_cast<std::uint32_t>(index)});
        return scheduler_.add();
    }

    void add_test_jobs(std::size_t submission, Scheduler::Job opening,
                       const std::map<std::size_t, Scheduler::Job>& building) {
        const Scheduler::Job closing = add(Kind::close, submission, 0);
        std::map<std::size_t, std::pair<Scheduler::Job, Scheduler::Job>> ends;
        for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
            const std::size_t entry = suite_.tests[index].entry;
            if (!ends.contains(entry)) {
                ends[entry] = {add(Kind::open_entry, submission, entry),
                               add(Kind::close_entry, submission, entry)};
            }
            const Scheduler::Job test = add(Kind::test, submission, index);
            scheduler_.order(ends[entry].first, test);
            scheduler_.order(test, ends[entry].second);
        }
        for (const auto& [entry, jobs] : ends) {
            scheduler_.order(opening, jobs.first);
            for (const std::size_t program : suite_.entries[entry].all_programs()) {
                scheduler_.order(building.at(program), jobs.first);
            }
            for (const std::size_t need : suite_.entries[entry].needs) {
                scheduler_.order(ends.at(need).second, jobs.first);
            }
            scheduler_.order(jobs.second, closing);
        }
        scheduler_.order(opening, closing);
    }

    const Suite& suite_;
    Scheduler& scheduler_;
    std::vector<Task> tasks_;
};

} // namespace

std::vector<Task> lay_out_tasks(const Suite& suite, std::size_t submissions, Scheduler& scheduler) {
    return Graph(suite, scheduler).lay_out(submissions);
}

} // namespace usbox
