#include "harness/workflow/changes.hpp"

#include "harness/model/exact.hpp"

#include <cstdint>
#include <optional>
#include <variant>

#include <fmt/core.h>

namespace usbox {
namespace {

enum class Failure : std::uint8_t { wrong_answer, wrong_exit_code, crash, broken_limit, build_error };

Failure failure_of(Verdict verdict, bool was_signalled) {
    switch (verdict) {
    case Verdict::ok:
    case Verdict::wrong_answer:
        return Failure::wrong_answer;
    case Verdict::runtime_error:
        return was_signalled ? Failure::crash : Failure::wrong_exit_code;
    case Verdict::sanitizer_error:
        return Failure::crash;
    case Verdict::build_error:
        return Failure::build_error;
    default:
        return Failure::broken_limit;
    }
}

// What a test did, whatever the suite makes of it.
enum class State : std::uint8_t { passes, fails, passes_unexpectedly, not_run };

State state_of(Status status, bool is_known_failure) {
    if (status == Status::passed) {
        return is_known_failure ? State::fails : State::passes;
    }
    if (status == Status::failed) {
        return is_known_failure ? State::passes_unexpectedly : State::fails;
    }
    return State::not_run;
}

State state_of(const EarlierRun::Result& before) {
    return before.only_grew ? State::passes : state_of(before.status, before.is_known_failure);
}

// Points are stored to two decimals.
constexpr double rounding = 0.005;

// What a test earned, of the most that it could. A penalty earns what it does not take off.
struct Earnings {
    double points = 0;
    double most = 0;
};

Earnings earnings_of(const EarlierRun::Result& before) {
    if (before.counting == Counting::regular) {
        return {.points = before.points, .most = before.max_points};
    }
    if (before.counting == Counting::extra) {
        return {.points = before.points, .most = before.stake};
    }
    // The points of a penalty that was taken are negative.
    return {.points = before.stake + before.points, .most = before.stake};
}

Earnings earnings_of(const TestResult& result) {
    return earnings_of(EarlierRun::Result{.points = rounded(result.points) - rounded(result.deduction),
                                          .max_points = rounded(result.max_points),
                                          .counting = result.counting,
                                          .stake = rounded(result.stake)});
}

bool earns_less(const TestResult& result, const EarlierRun::Result& before) {
    if (!result.credit) {
        return false;
    }
    const double credit = unrounded(result.credit->value);
    const Earnings then = earnings_of(before);
    const Earnings now = earnings_of(result);
    if (result.credit->is_fraction && before.credit_share) {
        return credit < *before.credit_share;
    }
    if (!result.credit->is_fraction && before.credit_points) {
        if (now.most == then.most) {
            return credit < *before.credit_points;
        }
        // Each as a part of its own worth, whichever way those were rounded.
        return credit * (then.most + rounding) < *before.credit_points * (now.most - rounding);
    }
    if (result.credit->is_fraction && then.points >= then.most) {
        return credit < 1;
    }
    if (then.most <= 0) {
        return false;
    }
    return now.points + rounding < then.points * (now.most / then.most);
}

TestChange worse(std::string harm) {
    return {.change = Change::worse, .harm = std::move(harm)};
}

TestChange change_of_failure(const TestResult& result, const EarlierRun::Result& before) {
    const Verdict verdict = result.verdict.value_or(Verdict::ok);
    const bool is_signalled = result.exit && std::holds_alternative<Signalled>(*result.exit);
    if (failure_of(verdict, is_signalled) <= failure_of(before.verdict, before.was_signalled)) {
        return {};
    }
    if (verdict == before.verdict) {
        return worse("now dies of a signal, where it had a wrong exit code");
    }
    return worse(
        fmt::format("now fails with {}, where it had {}", name_of(verdict), name_of(before.verdict)));
}

} // namespace

bool has_passed(const EarlierRun::Result& before) {
    return state_of(before) == State::passes;
}

TestChange change_of(const TestResult& result, const EarlierRun::Result* before, bool is_complete) {
    if (before == nullptr) {
        return {.change = Change::added, .harm = result.status == Status::failed ? "is new, and fails" : ""};
    }
    const State now = state_of(result.status, result.waiver == Waiver::known_failure);
    const State then = state_of(*before);
    if (now == State::passes_unexpectedly) {
        return worse("passes, but is still a known failure");
    }
    if (now == State::fails) {
        if (then == State::fails) {
            return change_of_failure(result, *before);
        }
        const bool is_news = result.status == Status::failed || then != State::not_run;
        return is_news ? worse("now fails") : TestChange{};
    }
    if (now == State::passes && then == State::fails) {
        return {.change = Change::fixed};
    }
    if (then != State::passes) {
        return {};
    }
    if (result.status == Status::skipped && is_complete && result.waiver != Waiver::excluded) {
        return worse("passed, and is now skipped");
    }
    return earns_less(result, *before) ? worse("earns less") : TestChange{};
}

} // namespace usbox
