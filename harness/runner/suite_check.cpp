#include "harness/runner/suite_check.hpp"

#include "harness/model/text.hpp"

#include <algorithm>

namespace usbox {
namespace {

Sheet run_quietly(Session& session, const Submission& submission) {
    return std::move(session.run({&submission, 1}, [](const Event&) {}).front());
}

} // namespace

Sheet run_reference(Session& session, Suite& suite) {
    Sheet sheet = run_quietly(session, suite.reference);
    for (const Subtotal& total : subtotals(sheet)) {
        Entry& entry = suite.entries[total.results.front().entry];
        if (entry.report && entry.report->cases.empty()) {
            for (const TestResult& result : total.results) {
                if (result.status == Status::passed && result.name != entry.name) {
                    entry.report->cases.push_back(result.name.substr(entry.name.size() + 1));
                }
            }
        }
    }
    return sheet;
}

std::vector<std::string> find_free_points(Session& session) {
    const Sheet sheet = run_quietly(session, {.is_idle = true});
    std::vector<std::string> notes;
    for (const Subtotal& total : subtotals(sheet)) {
        const auto first = std::ranges::find(total.results, Status::passed, &TestResult::status);
        const auto passed = std::ranges::count(total.results, Status::passed, &TestResult::status);
        if (passed > 0) {
            notes.push_back(
                fmt::format("a program that does nothing passes {}{}", quote(first->name),
                            passed > 1 ? fmt::format(" and {} more of its entry", passed - 1) : ""));
        }
    }
    return notes;
}

} // namespace usbox
