#include "harness/course/lateness.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// Hawaii's. A submission that is on time anywhere on the American continents is on time there.
constexpr std::chrono::hours furthest_behind_utc = 10h;

std::string describe(std::chrono::seconds delay) {
    const auto minutes = std::chrono::ceil<std::chrono::minutes>(delay).count();
    constexpr long day = 24L * 60;
    const std::string within_day = fmt::format("{}h {}m", minutes % day / 60, minutes % 60);
    return minutes < day ? within_day : fmt::format("{}d {}", minutes / day, within_day);
}

long periods_begun(std::chrono::seconds delay, const LatePolicy& policy) {
    if (delay <= policy.grace) {
        return 0;
    }
    if (!policy.period) {
        return 1;
    }
    return (delay + *policy.period - 1s) / *policy.period;
}

Exact share_for(long periods, const LatePolicy& policy) {
    return std::min<Exact>(exact(policy.penalty) * periods, exact(policy.at_most));
}

Lateness late_by(long periods, std::string words, const LatePolicy& policy) {
    Lateness lateness{.share = share_for(periods, policy)};
    if (lateness.share > 0) {
        words += fmt::format(": {}% off", rounded(lateness.share * 100));
    }
    lateness.findings.tell(Finding::Kind::lateness, std::move(words));
    return lateness;
}

Lateness in_doubt(std::string words) {
    Lateness lateness;
    lateness.findings.hold(Finding::Kind::lateness, std::move(words), Finding::Audience::staff);
    return lateness;
}

} // namespace

Lateness lateness_of(const Origin& submission, const Deadline& deadline) {
    if (!deadline.due) {
        return {};
    }
    const LatePolicy& policy = deadline.policy;
    if (submission.time) {
        const std::chrono::seconds delay = *submission.time - *deadline.due;
        const long periods = periods_begun(delay, policy);
        if (periods == 0) {
            return {};
        }
        const long fewest_periods = periods_begun(delay - furthest_behind_utc, policy);
        if (submission.time_is_utc && share_for(fewest_periods, policy) != share_for(periods, policy)) {
            return in_doubt(
                fmt::format("it came at {} UTC, so its penalty depends on the course's time zone; set "
                            "that, as in TZ=America/Chicago, and grade again",
                            to_string(*submission.time)));
        }
        return late_by(periods, "late by " + describe(delay), policy);
    }
    if (!submission.unread_time.empty() && share_for(1, policy) > 0) {
        return in_doubt(fmt::format("its time, {}, cannot be read, so it may be late; put the time in the "
                                    "overrides' column submitted",
                                    quote(submission.unread_time)));
    }
    if (submission.marked_late && !deadline.is_extended) {
        return late_by(
            1, policy.period ? "marked late, with no time, so counted as one period" : "marked late", policy);
    }
    return {};
}

} // namespace usbox
