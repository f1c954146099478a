#include "harness/course/marks.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

bool has_work(const Enrolment& enrolment, const Subject& subject) {
    std::optional<std::size_t> group = subject.group;
    if (subject.student) {
        const Student& student = enrolment.students[*subject.student];
        if (student.submission) {
            return true;
        }
        group = student.group;
    }
    return group && !enrolment.submissions_of(enrolment.groups[*group]).empty();
}

// Nothing of the run that stood in for it stays.
TestResult unmarked(const TestResult& stand_in) {
    TestResult result;
    result.name = stand_in.name;
    result.entry = stand_in.entry;
    result.test = stand_in.test;
    result.stake = stand_in.stake;
    result.counting = stand_in.counting;
    result.is_manual = true;
    if (result.counting == Counting::regular) {
        result.max_points = result.stake;
    }
    return result;
}

HandMark mark_from(std::span<const MarksRow* const> rows, std::size_t entry) {
    HandMark chosen;
    for (const MarksRow* row : rows) {
        const HandMark& mark = row->marks[entry];
        if (!mark.comment.empty() && !chosen.comment.empty()) {
            chosen.comment.insert(0, "\n");
        }
        chosen.comment.insert(0, mark.comment);
        if (mark.points) {
            chosen.points = mark.points;
            break;
        }
    }
    return chosen;
}

} // namespace

void apply_marks(std::span<const MarksRow> rows, const Subjects& subjects, Enrolment& enrolment,
                 Diagnostics& diagnostics) {
    std::vector<std::string> waiting;
    for (const MarksRow& row : rows) {
        const Subject subject = subjects.find(row.id, row.name);
        if (!subject.fault.empty()) {
            diagnostics.error(row.mark, subject.fault);
            continue;
        }
        std::optional<MarksRow>& place = subject.student ? enrolment.students[*subject.student].marks
                                                         : enrolment.groups[subject.group.value()].marks;
        if (place) {
            diagnostics.error(row.mark, repeated_id(row.id, place->id, place->mark));
        }
        place = row;
        if (subject.hides_a_group) {
            enrolment.notes.push_back(
                fmt::format(R"(the marks for {0} are the student's; the group is "group {0}")", row.id));
        }
        if (!has_work(enrolment, subject)) {
            waiting.push_back(row.id);
        }
    }
    note_names("marked, but without a grade until they hand something in or the overrides give them a score",
               waiting, enrolment.notes);
}

void set_manual_results_aside(Sheet& sheet) {
    for (const TestResult& result : sheet.tests) {
        if (result.is_manual) {
            sheet.marks.push_back(unmarked(result));
        }
    }
    std::erase_if(sheet.tests, [](const TestResult& result) { return result.is_manual; });
}

Findings fill_marks(std::span<const ManualEntry> entries, std::span<const MarksRow* const> rows,
                    std::span<TestResult> results) {
    std::vector<std::string> missing;
    for (TestResult& result : results) {
        const auto entry = std::ranges::find(entries, result.name, &ManualEntry::name);
        HandMark mark = mark_from(rows, static_cast<std::size_t>(entry - entries.begin()));
        result = unmarked(result);
        result.message = std::move(mark.comment);
        if (mark.points || result.stake.numerator == 0) {
            result.status = Status::passed;
            result.verdict = Verdict::ok;
            result.points = mark.points.value_or(Points{});
        } else {
            missing.push_back(quote(result.name));
        }
    }
    Findings findings;
    if (!missing.empty()) {
        findings.hold(Finding::Kind::marks,
                      fmt::format("staff have yet to mark {}", fmt::join(missing, ", ")),
                      Finding::Audience::student);
    }
    return findings;
}

} // namespace usbox
