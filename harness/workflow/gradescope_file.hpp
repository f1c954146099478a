#pragma once

#include "harness/model/event.hpp"
#include "harness/model/exact.hpp"
#include "harness/model/result.hpp"
#include "harness/runner/evidence.hpp"

#include <set>

namespace usbox {

// Keeps Gradescope's results file valid and current, so that a harness that is killed loses no finished test.
class GradescopeFile {
public:
    // Writes it at once, with no test finished. Lateness costs `late_share` of whatever is earned.
    GradescopeFile(std::filesystem::path path, const Suite& suite, Exact late_share);

    // Goes on with the same suite, now calibrated. `heading` is a report of it that has no sheets.
    void use(const Suite& calibrated, Report heading);
    void on_event(const Event& event);
    void write(Sheet sheet) const;
    // For when there will be no results.
    void give_up(const std::string& reason) const;

private:
    void write_progress() const;
    void account_for_unfinished(Sheet& sheet) const;

    std::filesystem::path path_;
    const Suite* suite_;
    Report heading_;
    Exact late_share_;
    ResultsByTest results_;
    std::set<std::size_t> finished_; // By their places.
};

} // namespace usbox
