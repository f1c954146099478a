#include "harness/runner/job_graph.hpp"

#include <algorithm>
#include <deque>

namespace usbox {
namespace {

using Job = Scheduler::Job;
using Kind = Task::Kind;

// The slow ones, and then the rest in the suite's order.
std::vector<std::size_t> order_of_tests(std::size_t count, std::span<const std::size_t> slow) {
    std::vector<std::size_t> order(slow.begin(), slow.end());
    const std::set<std::size_t> placed(slow.begin(), slow.end());
    for (std::size_t test = 0; test < count; ++test) {
        if (!placed.contains(test)) {
            order.push_back(test);
        }
    }
    return order;
}

class Graph {
public:
    Graph(const Suite& suite, Scheduler& scheduler) : suite_(suite), scheduler_(scheduler) {}

    std::vector<Task> lay_out(std::span<const Appointment> agenda, std::size_t builds_ahead) && {
        add_own_builds();
        std::deque<Opened> opened;
        for (std::size_t place = 0; place < agenda.size(); ++place) {
            const std::size_t last_to_open = std::min(place + builds_ahead, agenda.size() - 1);
            while (place + opened.size() <= last_to_open) {
                const std::size_t next = place + opened.size();
                opened.push_back(add_opening(agenda[next].submission, next == 0));
            }
            add_test_jobs(agenda[place], opened.front());
            opened.pop_front();
        }
        return std::move(tasks_);
    }

private:
    struct Opened {
        Job opening;
        std::map<std::size_t, Job> builds; // By program, with the suite's own.
    };

    Job add(Kind kind, std::size_t submission, std::size_t index) {
        tasks_.push_back({.kind = kind,
                          .submission = static_cast<std::uint32_t>(submission),
                          .index = static_cast<std::uint32_t>(index)});
        return scheduler_.add();
    }

    void add_own_builds() {
        std::set<std::size_t> used;
        for (const Test& test : suite_.tests) {
            std::ranges::copy(suite_.entries[test.entry].all_programs(), std::inserter(used, used.end()));
        }
        for (const std::size_t program : used) {
            if (suite_.programs[program].wanted.empty()) {
                own_builds_[program] = add(Kind::build_own, 0, program);
            } else {
                submitted_programs_.push_back(program);
            }
        }
    }

    Opened add_opening(std::size_t submission, bool is_first) {
        Opened opened{.opening = add(Kind::open, submission, 0), .builds = own_builds_};
        // The suite's own builds come first. Otherwise, while one was slow, every submission would be opened
        // and built, and all would hold their builds at once.
        if (!is_first) {
            for (const auto& [program, job] : own_builds_) {
                scheduler_.order(job, opened.opening);
            }
        }
        for (const std::size_t program : submitted_programs_) {
            opened.builds[program] = add(Kind::build, submission, program);
            scheduler_.order(opened.opening, opened.builds[program]);
        }
        return opened;
    }

    void add_test_jobs(const Appointment& appointment, const Opened& opened) {
        const std::size_t submission = appointment.submission;
        const Job closing = add(Kind::close, submission, 0);
        closings_[submission] = closing;
        if (appointment.twin) {
            scheduler_.order(closings_.at(*appointment.twin), opened.opening);
        }
        std::map<std::size_t, std::pair<Job, Job>> ends;
        for (const std::size_t index : order_of_tests(suite_.tests.size(), appointment.slow_tests)) {
            const std::size_t entry = suite_.tests[index].entry;
            if (!ends.contains(entry)) {
                ends[entry] = {add(Kind::open_entry, submission, entry),
                               add(Kind::close_entry, submission, entry)};
            }
            const Job test = add(Kind::test, submission, index);
            scheduler_.order(ends[entry].first, test);
            scheduler_.order(test, ends[entry].second);
        }
        for (const auto& [entry, jobs] : ends) {
            scheduler_.order(opened.opening, jobs.first);
            for (const std::size_t program : suite_.entries[entry].all_programs()) {
                scheduler_.order(opened.builds.at(program), jobs.first);
            }
            for (const std::size_t need : suite_.entries[entry].needs) {
                // An entry whose tests are all left out keeps nothing waiting.
                if (const auto needed = ends.find(need); needed != ends.end()) {
                    scheduler_.order(needed->second.second, jobs.first);
                }
            }
            scheduler_.order(jobs.second, closing);
        }
        scheduler_.order(opened.opening, closing);
    }

    const Suite& suite_;
    Scheduler& scheduler_;
    std::vector<Task> tasks_;
    std::map<std::size_t, Job> own_builds_; // By program.
    std::vector<std::size_t> submitted_programs_;
    std::map<std::size_t, Job> closings_; // By submission.
};

} // namespace

std::vector<Task> lay_out_tasks(const Suite& suite, std::span<const Appointment> agenda,
                                std::size_t builds_ahead, Scheduler& scheduler) {
    return Graph(suite, scheduler).lay_out(agenda, builds_ahead);
}

} // namespace usbox
