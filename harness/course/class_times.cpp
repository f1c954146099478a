#include "harness/course/class_times.hpp"

#include "harness/course/gradebook.hpp"

#include <algorithm>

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

std::vector<std::string> late_by_the_download(const Terms& terms, const Enrolment& enrolment) {
    std::vector<std::string> ids;
    for (const Handin& handin : enrolment.handins) {
        if (handin.origin.marked_late || handin.origin.time > terms.due) {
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
        note_names("after the due date, but taken to be on time as --all-on-time says",
                   late_by_the_download(terms, enrolment), notes);
        return notes;
    }
    if (terms.late && std::ranges::none_of(enrolment.handins, is_timed)) {
        notes.emplace_back("no submission has a time or a late mark, so nobody was penalised");
    }
    const auto is_by_commit = [](const Handin& handin) { return handin.origin.is_timed_by_commit; };
    if (std::ranges::any_of(enrolment.handins, is_by_commit)) {
        notes.emplace_back("times are those of each repository's last commit, and a student can set that "
                           "date; the overrides' column submitted replaces it");
    }
    return notes;
}

} // namespace usbox
