#include "harness/runner/gating.hpp"

#include "harness/suite/gates.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace usbox {
namespace {

using Role = Submission::Role;

void set_aside(TestEvidence& result, Waiver waiver, std::string message) {
    result = {.name = std::move(result.name),
              .traits = std::move(result.traits),
              .waiver = waiver,
              .counts = false,
              .message = std::move(message)};
}

void expect_failure(TestEvidence& result, const std::string& reason) {
    if (result.status == Status::failed) {
        result.status = Status::passed;
        result.waiver = Waiver::known_failure;
        result.credit.reset();
        result.message = fmt::format("known failure ({}): {}", reason, result.message);
    } else if (result.status == Status::passed) {
        result.status = Status::failed;
        result.waiver = Waiver::known_failure;
        result.message = fmt::format("passes, but is a known failure ({}); remove its known_failure", reason);
    }
}

Waiver waiver_for(const Entry& entry, Role role, const TestEvidence& result) {
    if (is_excluded_case(entry, result.name)) {
        return Waiver::excluded;
    }
    if (reason_for_skip(entry, result.name) != nullptr) {
        return Waiver::skip;
    }
    const bool lacks_its_program =
        result.status == Status::failed && result.verdict == Verdict::build_error && !entry.steps.empty();
    if (role == Role::reference && !lacks_its_program &&
        reason_for_known_failure(entry, result.name) != nullptr) {
        return Waiver::known_failure;
    }
    return Waiver::none;
}

bool may_pass_on_a_retry(const TestEvidence& result) {
    return result.status == Status::failed && result.verdict != Verdict::build_error;
}

bool deserves_a_retry(const Entry& entry, Role role, const TestEvidence& result) {
    return may_pass_on_a_retry(result) && waiver_for(entry, role, result) == Waiver::none;
}

void mark_as_flaky(TestEvidence& result, const TestEvidence& failure, unsigned attempt) {
    result.flaky = true;
    // A judge's words on a partial score are for the student, and stay as they are.
    if (!result.credit) {
        result.message = fmt::format("flaky: passed on try {}, after {}: {}", attempt,
                                     name_of(failure.verdict.value_or(Verdict::ok)), failure.message);
    }
}

// Lays the results of a further try over those so far.
std::vector<TestEvidence> after_retry(const Entry& entry, Role role, std::vector<TestEvidence> earlier,
                                      std::vector<TestEvidence> later, unsigned attempt) {
    // A test framework that died has one result, under the entry's name, in place of all its cases.
    const bool named_no_cases = entry.report && earlier.front().name == entry.name;
    if (named_no_cases) {
        for (TestEvidence& result : later) {
            if (result.status == Status::passed) {
                mark_as_flaky(result, earlier.front(), attempt);
            }
        }
        return later;
    }
    std::map<std::string, TestEvidence*> by_name;
    for (TestEvidence& result : later) {
        by_name.emplace(result.name, &result);
    }
    for (TestEvidence& result : earlier) {
        const auto again = by_name.find(result.name);
        if (again == by_name.end() || !deserves_a_retry(entry, role, result)) {
            continue;
        }
        TestEvidence& retried = *again->second;
        if (retried.status == Status::passed) {
            mark_as_flaky(retried, result, attempt);
        }
        if (retried.status == Status::passed || retried.status == Status::error) {
            result = std::move(retried);
        }
    }
    return earlier;
}

} // namespace

void apply_waivers(const Entry& entry, Role role, std::span<TestEvidence> results) {
    if (!entry.gates) {
        return;
    }
    for (TestEvidence& result : results) {
        switch (waiver_for(entry, role, result)) {
        case Waiver::excluded:
            set_aside(result, Waiver::excluded, "excluded");
            break;
        case Waiver::skip:
            set_aside(result, Waiver::skip, *reason_for_skip(entry, result.name));
            break;
        case Waiver::known_failure:
            expect_failure(result, *reason_for_known_failure(entry, result.name));
            break;
        case Waiver::none:
            break;
        }
    }
}

std::vector<TestEvidence> run_with_retries(const Entry& entry, Role role,
                                           const std::function<std::vector<TestEvidence>()>& run) {
    std::vector<TestEvidence> results = run();
    if (!entry.gates || entry.gates->retries == 0 || role == Role::do_nothing) {
        return results;
    }
    const auto is_wanting = [&](const TestEvidence& result) { return deserves_a_retry(entry, role, result); };
    for (unsigned retry = 1; retry <= entry.gates->retries && std::ranges::any_of(results, is_wanting);
         ++retry) {
        results = after_retry(entry, role, std::move(results), run(), retry + 1);
    }
    for (TestEvidence& result : results) {
        if (may_pass_on_a_retry(result)) {
            result.waiver = waiver_for(entry, role, result);
        }
    }
    return results;
}

} // namespace usbox
