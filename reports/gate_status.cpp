#include "reports/gate_status.hpp"

#include <algorithm>

namespace usbox {

Status gate_status(const TestResult& result) {
    if (result.change == Change::worse && result.status != Status::error) {
        return Status::failed;
    }
    const bool is_known_failure = result.status == Status::passed && result.waiver == Waiver::known_failure;
    return is_known_failure || result.fails_as_before() ? Status::skipped : result.status;
}

std::string_view gate_verdict(const TestResult& result) {
    if (result.status == Status::skipped) {
        return name_of(result.status);
    }
    return name_of(result.verdict.value_or(Verdict::harness_error));
}

std::string gate_message(const TestResult& result) {
    if (result.fails_as_before()) {
        return "fails as in the baseline: " + result.summary();
    }
    if (result.change == Change::worse && result.status != Status::failed) {
        return result.message.empty() ? "is worse than in the baseline"
                                      : "is worse than in the baseline: " + result.summary();
    }
    return result.summary();
}

std::size_t gate_count(const Sheet& sheet, Status status) {
    return static_cast<std::size_t>(std::ranges::count(sheet.tests, status, gate_status));
}

} // namespace usbox
