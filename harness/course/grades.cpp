#include "harness/course/grades.hpp"

#include "harness/course/group_work.hpp"
#include "harness/course/lateness.hpp"
#include "harness/course/marks.hpp"
#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// What a submission earned, before any policy.
struct Work {
    const Origin* origin = nullptr;
    Sum sum; // Of its tests.
    Findings holds;
    const MarksRow* authors_marks = nullptr;
};

// What staff have ruled that bears on one grade.
struct Adjustment {
    int late_days = 0;
    std::optional<Points> score;
    Exact points; // To add.
    std::optional<LocalTime> due;
    std::vector<std::string> notes;
    std::vector<const MarksRow*> marks; // The most personal first.
    bool may_lack_marks = false;        // It is a group's, whose members each have their own.

    // What is added later wins, except that points add up.
    void add(const std::optional<MarksRow>& row) {
        if (row) {
            marks.insert(marks.begin(), &*row);
        }
    }
    void add(const std::optional<Override>& ruling) {
        if (!ruling) {
            return;
        }
        if (ruling->score) {
            score = ruling->score;
            points = 0;
        }
        if (ruling->adjust) {
            points += exact(ruling->adjust->size) * (ruling->adjust->is_negative ? -1 : 1);
        }
        if (ruling->due) {
            due = ruling->due;
        }
        if (!ruling->note.empty()) {
            notes.push_back(ruling->note);
        }
    }
};

Adjustment adjustment_for(const Group& group) {
    Adjustment adjustment;
    adjustment.add(group.ruling);
    adjustment.add(group.marks);
    return adjustment;
}

Adjustment adjustment_for(const Enrolment& enrolment, const Student& student) {
    Adjustment adjustment;
    if (student.group) {
        adjustment = adjustment_for(enrolment.groups[*student.group]);
    }
    adjustment.add(student.ruling);
    adjustment.add(student.marks);
    return adjustment;
}

Deadline deadline_for(const GradingPolicy& policy, const Adjustment& adjustment) {
    const bool is_extended = policy.due && adjustment.due;
    LatePolicy late = policy.late;
    // A score that staff set still spends late days, but nothing is taken off it.
    if (adjustment.score) {
        late.penalty = {};
    }
    return {.due = is_extended ? adjustment.due : policy.due,
            .policy = late,
            .is_extended = is_extended,
            .late_days = adjustment.late_days};
}

// Also says on the sheet why its tests give no grade, if they do not.
Work work_on(Sheet& sheet, const Enrolment& enrolment, const Handin& handin) {
    const auto error = std::ranges::find(sheet.tests, Status::error, &TestResult::status);
    if (error != sheet.tests.end()) {
        sheet.findings.hold(
            Finding::Kind::harness,
            fmt::format("the harness could not judge {}; staff must mend the cause and grade again",
                        quote(error->name)));
    }
    if (!sheet.complete) {
        sheet.findings.hold(
            Finding::Kind::harness,
            "the run stopped before all of its tests had finished; staff can resume it with --reuse");
    }
    Work work{.origin = &handin.origin, .sum = sum_of(sheet.tests)};
    if (handin.student) {
        const std::optional<MarksRow>& marks = enrolment.students[*handin.student].marks;
        work.authors_marks = marks ? &*marks : nullptr;
    }
    for (const Finding& finding : sheet.findings.all()) {
        if (finding.holds_grade) {
            work.holds.add(finding);
        }
    }
    return work;
}

Exact maximum_of(const Sheet& sheet) {
    return sum_of(sheet.tests).most + sum_of(sheet.marks).most;
}

// Returns the hold on the grade, if a mark is missing.
Findings give_marks(const Work* work, const Adjustment& adjustment, const GradingPolicy& policy,
                    Sheet& sheet) {
    std::vector<const MarksRow*> rows = adjustment.marks;
    const bool is_anothers_work = work != nullptr && sheet.shared_from;
    if (is_anothers_work && work->authors_marks != nullptr) {
        rows.push_back(work->authors_marks);
    }
    Findings missing = fill_marks(policy.manual_entries, rows, sheet.marks);
    if (missing.holds_grade() && adjustment.may_lack_marks) {
        missing.release();
        missing.tell(Finding::Kind::marks,
                     "the members are marked one by one, and this score leaves their marks out");
    }
    return missing;
}

// Whether no member's grade waits for one of the `marks` of the group's upload.
bool members_are_marked(const Enrolment& enrolment, const Group& group, const GradingPolicy& policy,
                        std::vector<TestResult> marks) {
    for (const std::size_t member : group.members) {
        const Adjustment adjustment = adjustment_for(enrolment, enrolment.students[member]);
        if (!adjustment.score && fill_marks(policy.manual_entries, adjustment.marks, marks).holds_grade()) {
            return false;
        }
    }
    return !group.members.empty();
}

// The score that follows from the work and the sheet's marks, unless something holds it.
std::optional<Exact> earned_score(const Work& work, const Findings& missing_marks,
                                  const Adjustment& adjustment, const GradingPolicy& policy, Sheet& sheet) {
    Sum sum = work.sum;
    sum.add(sheet.marks);
    const Exact raw = sum.raw();
    const Lateness lateness = lateness_of(*work.origin, deadline_for(policy, adjustment));
    const bool lateness_is_moot = raw == 0 && !missing_marks.holds_grade() && lateness.findings.holds_grade();
    if (!lateness_is_moot) {
        sheet.findings.add(lateness.findings);
    }
    for (Finding hold : work.holds.all()) {
        if (sheet.shared_from && hold.kind == Finding::Kind::files) {
            hold.text = fmt::format("in the upload of {}: {}", work.origin->id, hold.text);
        }
        sheet.findings.add(std::move(hold));
    }
    sheet.findings.add(missing_marks);

    Grade& grade = sheet.grade;
    if (!work.holds.holds_grade()) {
        grade.extra = rounded(sum.extra);
        grade.deductions = rounded(sum.deductions);
        grade.awaits_marks = missing_marks.holds_grade();
        if (!grade.awaits_marks) {
            grade.raw_score = rounded(raw);
        }
    }
    if (sheet.findings.holds_grade()) {
        return std::nullopt;
    }
    grade.penalty = rounded(raw * lateness.share);
    return final_score(raw, lateness.share, adjustment.points);
}

// `work` is null if there is none to go by.
void give_grade(const Work* work, const Adjustment& adjustment, const GradingPolicy& policy,
                const Exact& most, Sheet& sheet) {
    sheet.grade = {.max_score = rounded(most), .adjustment = rounded_with_sign(adjustment.points)};
    const Findings missing_marks = give_marks(work, adjustment, policy, sheet);
    std::optional<Exact> score;
    if (work != nullptr) {
        score = earned_score(*work, missing_marks, adjustment, policy, sheet);
    }
    if (adjustment.score) {
        score = final_score(exact(*adjustment.score), 0, adjustment.points);
        sheet.grade.penalty = 0;
        sheet.grade.is_set_by_staff = true;
        sheet.findings.release();
        sheet.findings.tell(Finding::Kind::ruling,
                            fmt::format("staff set the score to {}", rounded(*adjustment.score)));
    }
    for (const std::string& note : adjustment.notes) {
        sheet.findings.tell(Finding::Kind::ruling, note);
    }
    if (!score) {
        return;
    }
    sheet.grade.score = rounded(*score);
    sheet.grade.scaled_score = sheet.grade.score;
    if (policy.scale_to && most > 0) {
        sheet.grade.scaled_score = rounded(*score * exact(*policy.scale_to) / most);
    }
}

void grade_student(const Student& student, const Work* work, Adjustment adjustment,
                   const GradingPolicy& policy, const Exact& most, Sheet& sheet) {
    if (!student.name.empty()) {
        sheet.name = student.name;
    }
    adjustment.late_days = student.late_days.value_or(0);
    give_grade(work, adjustment, policy, most, sheet);
    if (student.late_days) {
        const int used =
            work != nullptr ? lateness_of(*work->origin, deadline_for(policy, adjustment)).days_spent : 0;
        sheet.grade.late_days = {.used = used, .left = *student.late_days - used};
    }
    // No score settles who someone is, and until that is known it could not reach the gradebook.
    sheet.findings.add(student.findings);
    if (student.findings.holds_grade()) {
        sheet.grade.score.reset();
        sheet.grade.scaled_score.reset();
    }
}

// Nothing if the group handed in nothing. The choice is of a submission of the class.
std::optional<GroupChoice> choose_for(const Enrolment& enrolment, const Group& group,
                                      const GradingPolicy& policy, std::span<const Work> works,
                                      std::span<const Sheet> sheets) {
    const std::vector<std::size_t> submissions = enrolment.submissions_of(group);
    if (submissions.empty()) {
        return std::nullopt;
    }
    const Adjustment adjustment = adjustment_for(group);
    std::vector<GroupUpload> uploads;
    for (const std::size_t submission : submissions) {
        const Work& work = works[submission];
        GroupUpload upload{.sheet = &sheets[submission], .time = work.origin->time};
        if (const std::optional<Override>& ruling = enrolment.handins[submission].ruling) {
            upload.has_ruled_files = !ruling->files.empty();
            upload.has_ruled_time = ruling->submitted.has_value();
        }
        if (!work.holds.holds_grade()) {
            const Lateness lateness = lateness_of(*work.origin, deadline_for(policy, adjustment));
            upload.score = final_score(work.sum.raw(), lateness.share, 0);
        }
        uploads.push_back(std::move(upload));
    }
    GroupChoice choice = choose_group_work(uploads);
    if (choice.upload) {
        choice.upload = submissions[*choice.upload];
    }
    return choice;
}

// Says on a member's sheet where their grade comes from.
void explain_choice(const Group& group, const GroupChoice& choice, std::size_t index,
                    std::span<Sheet> sheets) {
    Sheet& sheet = sheets[index];
    sheet.group = group.id;
    if (!choice.upload) {
        sheet.findings.hold(Finding::Kind::group,
                            fmt::format("members of the group {} {}", group.name, choice.doubt),
                            Finding::Audience::student);
    } else if (*choice.upload != index) {
        sheet.shared_from = choice.upload;
        sheet.findings = {};
        sheet.findings.tell(Finding::Kind::group, fmt::format("shares the grade of {}, in the group {}",
                                                              sheets[*choice.upload].id, group.name));
    }
}

} // namespace

void settle_alone(const Enrolment& enrolment, const GradingPolicy& policy, std::size_t submission,
                  Sheet& sheet) {
    const Handin& handin = enrolment.handins[submission];
    const Work work = work_on(sheet, enrolment, handin);
    const Exact most = maximum_of(sheet);
    if (handin.student) {
        const Student& student = enrolment.students[*handin.student];
        grade_student(student, &work, adjustment_for(enrolment, student), policy, most, sheet);
    } else {
        const Group& group = enrolment.groups[handin.group.value()];
        sheet.group = group.id;
        Adjustment adjustment = adjustment_for(group);
        adjustment.may_lack_marks =
            !adjustment.score && members_are_marked(enrolment, group, policy, sheet.marks);
        give_grade(&work, adjustment, policy, most, sheet);
    }
}

std::map<std::size_t, std::size_t> settle_grades(const Enrolment& enrolment, const GradingPolicy& policy,
                                                 std::vector<Sheet>& sheets) {
    const Exact most = maximum_of(sheets.front());
    std::vector<Work> works;
    works.reserve(enrolment.handins.size());
    for (std::size_t index = 0; index < enrolment.handins.size(); ++index) {
        works.push_back(work_on(sheets[index], enrolment, enrolment.handins[index]));
    }
    std::vector<std::optional<GroupChoice>> choices;
    for (const Group& group : enrolment.groups) {
        choices.push_back(choose_for(enrolment, group, policy, works, sheets));
        if (group.submission) {
            settle_alone(enrolment, policy, *group.submission, sheets[*group.submission]);
        }
    }

    std::map<std::size_t, std::size_t> student_sheets;
    for (std::size_t index = 0; index < enrolment.students.size(); ++index) {
        const Student& student = enrolment.students[index];
        const Adjustment adjustment = adjustment_for(enrolment, student);
        const std::optional<GroupChoice> choice = student.group ? choices[*student.group] : std::nullopt;
        if (!student.submission && !choice && !adjustment.score) {
            continue;
        }
        const std::size_t own = student.submission.value_or(sheets.size());
        if (!student.submission) {
            sheets.push_back({.id = student.id, .marks = sheets.front().marks});
        }
        std::optional<std::size_t> source = student.submission;
        if (choice) {
            explain_choice(enrolment.groups[*student.group], *choice, own, sheets);
            source = choice->upload;
        }
        grade_student(student, source ? &works[*source] : nullptr, adjustment, policy, most, sheets[own]);
        student_sheets[index] = own;
    }
    return student_sheets;
}

} // namespace usbox
