#pragma once

#include "harness/cli/commands.hpp"
#include "harness/runner/session.hpp"
#include "harness/store/earlier.hpp"

namespace usbox {

// Fails a run only for what is worse than in the results of --baseline.
class BaselineGate {
public:
    // `whole` is the suite before any of its tests were left out. Throws InputError or UsageError.
    BaselineGate(const RunCommand& command, const Suite& whole);

    // Fails each test whose CPU time or memory is past its threshold, and stays there when it is run again
    // alone.
    void confirm_growth(const Suite& suite, Host& host, RunOptions options, const std::stop_token& interrupt,
                        Sheet& sheet) const;
    // Adds the changes to the report's notes. True if something got worse.
    bool judge(const Suite& suite, Report& report) const;

private:
    [[nodiscard]] std::optional<std::string> growth_of(const TestResult& result) const;

    const RunCommand& command_;
    EarlierRun::Results baseline_;
    std::set<std::string> tests_;   // Of the whole suite.
    std::set<std::string> reports_; // Its entries whose cases are named only by running them.
};

} // namespace usbox
