#include "harness/course/apply_overrides.hpp"

#include "harness/course/directory.hpp"
#include "harness/course/identity.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

class Applier {
public:
    Applier(const Gradebook* gradebook, Enrolment& enrolment, Diagnostics& diagnostics)
        : gradebook_(gradebook), class_(enrolment), diagnostics_(diagnostics) {
        for (std::size_t index = 0; index < class_.students.size(); ++index) {
            const Student& student = class_.students[index];
            for (const std::string& key : student.keys) {
                students_.add_id(key, index);
            }
            for (const std::string& key : student.gradebook_keys) {
                students_.add_id(key, index);
            }
            students_.add_name(student.name, index);
            known_ids_.push_back(student.id);
        }
        for (std::size_t index = 0; index < class_.groups.size(); ++index) {
            groups_.add_id(class_.groups[index].name, index);
            groups_.add_id("group " + class_.groups[index].name, index);
            known_ids_.push_back(class_.groups[index].name);
        }
    }

    void apply(const Override& ruling) {
        Directory::Places students = students_.with_id(ruling.id);
        const std::optional<std::size_t> group = only_one(groups_.with_id(ruling.id));
        if (group) {
            std::erase_if(students,
                          [&](std::size_t student) { return is_only_a_row(class_.students[student]); });
        }
        if (students.size() > 1 && !ruling.name.empty()) {
            const Directory::Places& called = students_.called(ruling.name);
            const auto named = std::ranges::find_first_of(students, called);
            if (named != students.end()) {
                students = {*named};
            }
        }

        if (students.size() > 1) {
            refuse(
                ruling,
                fmt::format("the id {} is both {}'s and {}'s; use another of their ids, or add a name column",
                            quote(ruling.id), label(*students.begin()), label(*students.rbegin())));
        } else if (students.size() == 1) {
            apply_to_student(ruling, *students.begin());
            if (group) {
                class_.notes.push_back(fmt::format(
                    R"(the override for {0} is the student's; the group is "group {0}")", ruling.id));
            }
        } else if (group) {
            apply_to_group(ruling, class_.groups[*group]);
        } else {
            refuse_unknown(ruling);
        }
    }

private:
    static bool is_only_a_row(const Student& student) { return student.keys.empty() && !student.group; }

    [[nodiscard]] std::string label(std::size_t index) const {
        const Student& student = class_.students[index];
        return quote(student.name.empty() ? student.id : student.name);
    }

    void refuse(const Override& ruling, std::string reason) {
        diagnostics_.error(ruling.mark, std::move(reason));
    }

    void refuse_unknown(const Override& ruling) {
        refuse(ruling, fmt::format("no submission, roster line or gradebook row has the id {}{}",
                                   quote(ruling.id), suggestion(ruling.id, known_ids_)));
    }

    void keep(const Override& ruling, std::optional<Override>& place) {
        if (place) {
            refuse(ruling, fmt::format("the id {} is repeated; it is first on line {}, as {}",
                                       quote(ruling.id), place->mark.line + 1, quote(place->id)));
        }
        place = ruling;
    }

    void apply_to_student(const Override& ruling, std::size_t index) {
        Student& student = class_.students[index];
        keep(ruling, student.ruling);
        check_name(ruling, index);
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

    void check_name(const Override& ruling, std::size_t index) {
        const Student& student = class_.students[index];
        std::string name = student.name;
        if (student.gradebook_row && !gradebook_->rows()[*student.gradebook_row].name.empty()) {
            name = gradebook_->rows()[*student.gradebook_row].name;
        }
        if (name.empty() || letters_key(name) == letters_key(ruling.name)) {
            return;
        }
        if (students_.is_anothers(ruling.name, index) || !could_be_one_person(ruling.name, name)) {
            refuse(ruling, fmt::format("the id {} is {}'s, not {}'s; correct it, or empty the name",
                                       quote(ruling.id), quote(name), quote(ruling.name)));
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
            handin.origin.time = ruling.submitted;
            handin.origin.time_is_utc = false;
            handin.origin.unread_time.clear();
        }
    }

    void note_if_idle(const Override& ruling) {
        if (!ruling.score && (ruling.due || !ruling.note.empty())) {
            class_.notes.push_back(
                fmt::format("{} has handed in nothing yet, so line {} of the overrides waits for it",
                            ruling.id, ruling.mark.line + 1));
        }
    }

    const Gradebook* gradebook_;
    Enrolment& class_;
    Diagnostics& diagnostics_;
    Directory students_;
    Directory groups_;
    std::vector<std::string_view> known_ids_;
};

} // namespace

void apply_overrides(std::span<const Override> overrides, const Gradebook* gradebook, Enrolment& enrolment,
                     Diagnostics& diagnostics) {
    Applier applier(gradebook, enrolment, diagnostics);
    for (const Override& ruling : overrides) {
        applier.apply(ruling);
    }
}

} // namespace usbox
