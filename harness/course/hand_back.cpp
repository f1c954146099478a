#include "harness/course/hand_back.hpp"

#include "harness/text/digits.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Naming = Origin::Naming;

bool has_naming(const Enrolment& enrolment, Naming naming) {
    return std::ranges::any_of(enrolment.handins,
                               [&](const Handin& handin) { return handin.origin.naming == naming; });
}

// Whether anything suggests that a Moodle download's folders are teams'.
bool may_be_of_teams(const Enrolment& enrolment) {
    return std::ranges::any_of(enrolment.handins, [](const Handin& handin) {
        const Origin& origin = handin.origin;
        const bool is_a_persons = !handin.group && is_digits(origin.id) && reads_as_a_person(origin.name);
        return origin.naming == Naming::person_or_team && !is_a_persons;
    });
}

// Moodle before 4.1 needs a closing underscore, which later releases accept and no longer write.
std::string_view moodle_suffix(const Enrolment& enrolment) {
    constexpr std::string_view newer = "_assignsubmission_file";
    const auto is_newer = [&](const Handin& handin) { return handin.origin.folder.ends_with(newer); };
    return std::ranges::any_of(enrolment.handins, is_newer) ? newer : "_assignsubmission_file_";
}

class Addresser {
public:
    Addresser(const Enrolment& enrolment, const Gradebook* gradebook)
        : class_(enrolment), suffix_(moodle_suffix(enrolment)), may_be_of_teams_(may_be_of_teams(enrolment)),
          is_brightspace_(has_naming(enrolment, Naming::name_only)) {
        if (gradebook != nullptr && gradebook->is_moodle_worksheet()) {
            worksheet_ = gradebook;
        }
    }

    [[nodiscard]] bool lms_takes_feedback() const {
        return worksheet_ != nullptr || is_brightspace_ || has_naming(class_, Naming::person_or_team);
    }

    // Empty if the student has none that is surely theirs.
    [[nodiscard]] std::string folder_of(const Student& student) const {
        if (worksheet_ != nullptr) {
            return folder_by_worksheet(student);
        }
        if (!student.submission) {
            return {};
        }
        const Origin& origin = class_.handins[*student.submission].origin;
        if (origin.naming == Naming::name_only) {
            const bool has_own_terms = student.ruling || student.marks || student.late_days.value_or(0) > 0;
            return student.group && has_own_terms ? "" : origin.folder;
        }
        if (origin.naming == Naming::person_or_team && !may_be_of_teams_) {
            return moodle_folder(origin.name, origin.id);
        }
        return {};
    }

    [[nodiscard]] bool goes_by_moodles_download() const {
        return worksheet_ == nullptr && !is_brightspace_ && !may_be_of_teams_;
    }

    [[nodiscard]] std::string_view why_left_out() const {
        if (worksheet_ != nullptr) {
            return "not in feedback.zip, since they are not in the worksheet";
        }
        if (is_brightspace_) {
            return "not in feedback.zip, since the download has no folder that is theirs alone";
        }
        return "not in feedback.zip, since only Moodle's worksheet, as --gradebook, tells their number "
               "from a team's";
    }

private:
    [[nodiscard]] std::string folder_by_worksheet(const Student& student) const {
        if (!student.gradebook_row) {
            return {};
        }
        const GradebookRow& row = worksheet_->rows()[*student.gradebook_row];
        if (!is_digits(row.id)) {
            return {};
        }
        return moodle_folder(student.name.empty() ? "Participant" : student.name, row.id);
    }

    // Moodle splits the name at underscores, so one within the student's would move the number.
    [[nodiscard]] std::string moodle_folder(std::string name, const std::string& number) const {
        constexpr std::size_t longest_name = 150;
        name.resize(character_start(name, std::min(name.size(), longest_name)));
        const auto is_special = [](char byte) { return byte == '_' || byte == '/' || byte == '\\'; };
        std::ranges::replace_if(name, is_special, ' ');
        return fmt::format("{}_{}{}", name, number, suffix_);
    }

    const Enrolment& class_;
    const Gradebook* worksheet_ = nullptr;
    std::string_view suffix_;
    bool may_be_of_teams_;
    bool is_brightspace_;
};

} // namespace

bool reads_as_a_person(std::string_view name) {
    static const BytePattern of_a_team(
        R"((?i).*\d.*|(?:.* )?(?:the|team|teams|group|groupe|gruppe|groep|grupo|gruppo|grupp|grupa|equipo|)"
        R"(equipe|équipe|pair|lab|project|section)(?: .*)?)");
    const bool is_marked_blind = name == "Participant";
    const bool has_two_words = trim(name).find(' ') != std::string_view::npos;
    return is_marked_blind || (has_two_words && !of_a_team.match(name));
}

void address_feedback(const Enrolment& enrolment, const Gradebook* gradebook,
                      const std::map<std::size_t, std::size_t>& student_sheets, Report& report) {
    const Addresser addresser(enrolment, gradebook);
    if (report.partial || !addresser.lms_takes_feedback()) {
        return;
    }
    std::vector<std::string> held;
    std::vector<std::string> left_out;
    for (const auto& [student, place] : student_sheets) {
        Sheet& sheet = report.sheets[place];
        if (!sheet.grade.score) {
            held.push_back(sheet.id);
            continue;
        }
        sheet.lms_folder = addresser.folder_of(enrolment.students[student]);
        if (sheet.lms_folder.empty()) {
            left_out.push_back(sheet.id);
        }
    }
    if (addresser.goes_by_moodles_download()) {
        report.notes.emplace_back(
            "feedback.zip takes the download's folders for single students'; if they are "
            "teams', grade again with Moodle's worksheet as --gradebook");
    }
    note_names("waiting for review, so not in feedback.zip", held, report.notes);
    note_names(addresser.why_left_out(), left_out, report.notes);
}

std::string worksheet_comment(const Sheet& sheet) {
    std::string comment = fmt::format("Score: {}", sheet.grade.score.value());
    if (sheet.grade.max_score > 0) {
        comment += fmt::format(" out of {}", sheet.grade.max_score);
    }
    // Of the findings, only those about lateness hold no text of a student's or an instructor's.
    const Findings told = sheet.findings.for_student();
    for (const Finding& finding : told.all()) {
        if (finding.kind == Finding::Kind::lateness) {
            comment += fmt::format(" ({})", finding.text);
        }
    }
    return comment + ". The feedback files have the details.";
}

bool is_worksheet_comment(std::string_view text) {
    static const BytePattern own(
        R"(Score: [\d.]+(?: out of [\d.]+)?(?: \([^()]*\))*\. The feedback files have the details\.)");
    return own.match(text).has_value();
}

} // namespace usbox
