#include "harness/course/class_times.hpp"

#include "harness/course/gradebook.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

namespace usbox {
namespace {

bool is_timed(const Handin& handin) {
    return handin.origin.time || handin.origin.marked_late || !handin.origin.unread_time.empty();
}

bool could_be_found_late(const Handin& handin) {
    return is_timed(handin) || handin.origin.would_be_marked_late;
}

bool lateness_has_a_cost(const Terms& terms, const Enrolment& enrolment) {
    const auto has_late_days = [](const Student& student) { return student.late_days > 0; };
    return terms.late || std::ranges::any_of(enrolment.students, has_late_days);
}

// Whether a time that stayed on its own clock is past `due` on any clock in the world.
bool may_be_late_in_another_zone(const Origin& origin, LocalTime due) {
    constexpr std::chrono::hours furthest_ahead_of_utc(14);
    constexpr std::chrono::hours widest_gap_between_clocks(26);
    if (!origin.time || !origin.time_elsewhere) {
        return false;
    }
    return *origin.time + (origin.time_is_utc ? furthest_ahead_of_utc : widest_gap_between_clocks) > due;
}

template <typename Condition>
std::vector<std::string> ids_where(const Enrolment& enrolment, Condition condition) {
    std::vector<std::string> ids;
    for (const Handin& handin : enrolment.handins) {
        if (condition(handin)) {
            ids.push_back(handin.origin.id);
        }
    }
    return ids;
}

} // namespace

bool late_policy_reaches_nobody(const Terms& terms, const Enrolment& enrolment) {
    if (!terms.due || terms.is_all_on_time) {
        return false;
    }
    return lateness_has_a_cost(terms, enrolment) &&
           std::ranges::none_of(enrolment.handins, could_be_found_late);
}

std::vector<std::string> notes_on_times(const Terms& terms, const Enrolment& enrolment) {
    std::vector<std::string> notes;
    if (!terms.due) {
        return notes;
    }
    if (terms.is_all_on_time) {
        const auto is_late = [&](const Handin& handin) {
            return handin.origin.marked_late || handin.origin.time > terms.due;
        };
        note_names("after the due date, but taken to be on time as --all-on-time says",
                   ids_where(enrolment, is_late), notes);
        return notes;
    }
    if (terms.late && std::ranges::none_of(enrolment.handins, is_timed)) {
        notes.emplace_back("no submission has a time or a late mark, so nobody was penalised");
    }
    const auto is_by_commit = [](const Handin& handin) { return handin.origin.is_timed_by_commit; };
    if (std::ranges::any_of(enrolment.handins, is_by_commit)) {
        notes.emplace_back("times are those of each repository's last commit, and a student can set that "
                           "date; the overrides' column submitted replaces it");
        note_names("not repositories, and with no other time, so taken to be on time",
                   ids_where(enrolment, std::not_fn(could_be_found_late)), notes);
    }
    const auto depends_on_zone = [&](const Handin& handin) {
        return may_be_late_in_another_zone(handin.origin, *terms.due);
    };
    note_names("the course's time zone is not known; set it, as in TZ=America/Chicago or TZ=UTC, and grade "
               "again, since the lateness of these may depend on it",
               ids_where(enrolment, depends_on_zone), notes);
    return notes;
}

} // namespace usbox
