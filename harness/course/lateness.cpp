#include "harness/course/lateness.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

constexpr seconds one_day = 24h;
// Hawaii's. A submission that is on time anywhere on the American continents is on time there.
constexpr seconds furthest_behind_utc = 10h;

std::string describe(seconds delay) {
    const auto minutes = std::chrono::ceil<std::chrono::minutes>(delay).count();
    constexpr long day = 24L * 60;
    const std::string within_day = fmt::format("{}h {}m", minutes % day / 60, minutes % 60);
    return minutes < day ? within_day : fmt::format("{}d {}", minutes / day, within_day);
}

long periods_begun(seconds length, seconds period) {
    return (length + period - 1s) / period;
}

Exact share_for(seconds delay, const LatePolicy& policy) {
    if (delay <= policy.grace) {
        return 0;
    }
    const long periods = policy.period ? periods_begun(delay, *policy.period) : 1;
    return std::min<Exact>(exact(policy.penalty) * periods, exact(policy.at_most));
}

struct Cost {
    Exact share;
    int days = 0;

    bool operator==(const Cost&) const = default;
};

Cost cost_of(seconds delay, const Deadline& deadline) {
    if (delay <= deadline.policy.grace) {
        return {};
    }
    const long needed = periods_begun(delay - deadline.policy.grace, one_day);
    const auto days = static_cast<int>(std::min<long>(needed, deadline.late_days));
    return {.share = share_for(delay - days * one_day, deadline.policy), .days = days};
}

// A late mark says that the work missed the deadline, so no grace excuses it.
Cost cost_of_late_mark(Deadline deadline) {
    deadline.policy.grace = {};
    return cost_of(deadline.policy.period.value_or(one_day), deadline);
}

Lateness late_by(const Cost& cost, std::string words, const Deadline& deadline) {
    if (cost.days > 0) {
        words += fmt::format(", which used {} and leaves {}",
                             counted(static_cast<std::uint64_t>(cost.days), "late day"),
                             deadline.late_days - cost.days);
    }
    if (cost.share > 0) {
        words += fmt::format(": {}% off", rounded(cost.share * 100));
    }
    Lateness lateness{.share = cost.share, .days_spent = cost.days};
    lateness.findings.tell(Finding::Kind::lateness, std::move(words));
    return lateness;
}

Lateness in_doubt(std::string words) {
    Lateness lateness;
    lateness.findings.hold(Finding::Kind::lateness, std::move(words), Finding::Audience::staff);
    return lateness;
}

Lateness depends_on_zone(std::string_view when) {
    return in_doubt(fmt::format("it came at {}, so its penalty depends on the course's time zone; set that, "
                                "as in TZ=America/Chicago, and grade again",
                                when));
}

Lateness lateness_at(LocalTime time, LocalTime due, const Origin& submission, const Deadline& deadline) {
    const seconds delay = time - due;
    const Cost cost = cost_of(delay, deadline);
    if (submission.time_is_utc && cost != cost_of(delay - furthest_behind_utc, deadline)) {
        return depends_on_zone(to_string(time) + " UTC");
    }
    if (submission.time_elsewhere && cost != cost_of(*submission.time_elsewhere - due, deadline)) {
        return depends_on_zone(fmt::format("{} by its own clock and {} by most of the class's",
                                           to_string(time), to_string(*submission.time_elsewhere)));
    }
    if (delay <= deadline.policy.grace) {
        return {};
    }
    const std::string_view subject = submission.is_timed_by_commit ? "the last commit is late" : "late";
    return late_by(cost, fmt::format("{} by {}", subject, describe(delay)), deadline);
}

Lateness time_is_unread(const Origin& submission) {
    std::string problem = fmt::format("its time, {}, cannot be read", quote(submission.unread_time));
    if (submission.is_timed_by_commit) {
        problem = fmt::format("its last commit cannot be read ({})", submission.unread_time);
    }
    return in_doubt(problem + ", so it may be late; put the time in the overrides' column submitted");
}

} // namespace

Lateness lateness_of(const Origin& submission, const Deadline& deadline) {
    if (!deadline.due) {
        return {};
    }
    if (submission.time) {
        return lateness_at(*submission.time, *deadline.due, submission, deadline);
    }
    const Cost of_a_mark = cost_of_late_mark(deadline);
    if (!submission.unread_time.empty() && of_a_mark != Cost{}) {
        return time_is_unread(submission);
    }
    if (!submission.marked_late || deadline.is_extended) {
        return {};
    }
    if (deadline.policy.period) {
        return late_by(of_a_mark, "marked late, with no time, so counted as one period", deadline);
    }
    return late_by(of_a_mark, "marked late", deadline);
}

void replace_time(Origin& submission, std::optional<LocalTime> time) {
    submission.time = time;
    submission.time_is_utc = false;
    submission.is_timed_by_commit = false;
    submission.time_elsewhere.reset();
    submission.unread_time.clear();
}

} // namespace usbox
