#include "harness/course/apply_overrides.hpp"

#include "harness/course/lateness.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

class Applier {
public:
    Applier(const Gradebook* gradebook, Enrolment& enrolment, Diagnostics& diagnostics)
        : gradebook_(gradebook), class_(enrolment), diagnostics_(diagnostics) {}

    void apply(const Override& ruling, const Subject& subject) {
        if (subject.student) {
            apply_to_student(ruling, *subject.student);
        } else if (subject.group) {
            apply_to_group(ruling, class_.groups[*subject.group]);
        } else {
            refuse(ruling, subject.fault);
        }
        if (subject.hides_a_group) {
            class_.notes.push_back(
                fmt::format(R"(the override for {0} is the student's; the group is "group {0}")", ruling.id));
        }
    }

private:
    void refuse(const Override& ruling, std::string reason) {
        diagnostics_.error(ruling.mark, std::move(reason));
    }

    void keep(const Override& ruling, std::optional<Override>& place) {
        if (place) {
            refuse(ruling, repeated_id(ruling.id, place->id, place->mark));
        }
        place = ruling;
    }

    void apply_to_student(const Override& ruling, std::size_t index) {
        Student& student = class_.students[index];
        keep(ruling, student.ruling);
        if (ruling.score && student.findings.holds_grade()) {
            refuse(ruling, "a score cannot reach the gradebook while " + student.findings.reviews().front());
        }
        if (ruling.score && student.gradebook_row) {
            if (const auto remark = gradebook_->remark_in(*student.gradebook_row)) {
                refuse(ruling,
                       fmt::format("the gradebook has {} for this student, which is never replaced; empty "
                                   "that cell or this score",
                                   quote(*remark)));
            }
        }
        std::vector<std::size_t> own;
        if (student.submission) {
            own.push_back(*student.submission);
        }
        apply_to_submission(ruling, own);
        const bool group_has_work =
            student.group && !class_.submissions_of(class_.groups[*student.group]).empty();
        if (own.empty() && !group_has_work) {
            note_if_idle(ruling);
        }
    }

    void apply_to_group(const Override& ruling, Group& group) {
        keep(ruling, group.ruling);
        const std::vector<std::size_t> submissions = class_.submissions_of(group);
        apply_to_submission(ruling, submissions);
        if (submissions.empty()) {
            note_if_idle(ruling);
        }
    }

    // Files and a time are facts about one submission, whoever shares its grade.
    void apply_to_submission(const Override& ruling, const std::vector<std::size_t>& submissions) {
        if (ruling.files.empty() && !ruling.submitted) {
            return;
        }
        if (submissions.size() != 1) {
            refuse(ruling,
                   fmt::format("files and submitted are about one submission, and {} has {}; name whoever "
                               "handed it in",
                               quote(ruling.id), submissions.size()));
            return;
        }
        Handin& handin = class_.handins[submissions.front()];
        keep(ruling, handin.ruling);
        if (ruling.submitted) {
            replace_time(handin.origin, ruling.submitted);
        }
    }

    void note_if_idle(const Override& ruling) {
        if (!ruling.score && (ruling.adjust || ruling.due || !ruling.note.empty())) {
            class_.notes.push_back(
                fmt::format("{} has handed in nothing yet, so line {} of the overrides waits for it",
                            ruling.id, ruling.mark.line + 1));
        }
    }

    const Gradebook* gradebook_;
    Enrolment& class_;
    Diagnostics& diagnostics_;
};

} // namespace

void apply_overrides(std::span<const Override> overrides, const Subjects& subjects,
                     const Gradebook* gradebook, Enrolment& enrolment, Diagnostics& diagnostics) {
    Applier applier(gradebook, enrolment, diagnostics);
    for (const Override& ruling : overrides) {
        applier.apply(ruling, subjects.find(ruling.id, ruling.name));
    }
}

} // namespace usbox
