#include "harness/course/enrol.hpp"

#include "harness/course/identity.hpp"
#include "harness/course/lateness.hpp"
#include "harness/model/lms_time.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

using Naming = Origin::Naming;

void check_ids_differ(std::span<const Origin> submissions) {
    std::map<std::string, std::string> spellings;
    for (const Origin& origin : submissions) {
        const auto [other, is_new] = spellings.emplace(id_key(origin.id), origin.id);
        if (!is_new) {
            throw InputError(
                fmt::format("error: the submissions {} and {} could be one student's; rename or remove one",
                            other->second, origin.id));
        }
    }
}

// Moodle writes "-" for no time.
bool has_time(const GradebookRow& row) {
    return !squeezed(row.submitted).empty();
}

bool is_said_to_be_late(const GradebookRow& row) {
    return row.status.find(" late") != std::string::npos;
}

// Work without a time is not taken to be on time if others have times, or if its status says that it is late.
void take_time(const GradebookRow& row, bool worksheet_has_times, Origin& origin) {
    // A student can set a commit's date, but not what the LMS says.
    const bool beats_a_commit = origin.is_timed_by_commit && (has_time(row) || is_said_to_be_late(row));
    if (origin.time && !beats_a_commit) {
        return;
    }
    if (has_time(row)) {
        replace_time(origin, parse_lms_time(row.submitted));
        origin.unread_time = origin.time ? "" : row.submitted;
    } else if (is_said_to_be_late(row)) {
        replace_time(origin, std::nullopt);
        origin.unread_time = row.status;
    } else if (worksheet_has_times && origin.unread_time.empty()) {
        origin.unread_time = "-";
    }
}

class Enroller {
public:
    Enroller(std::span<const Origin> submissions, const ClassTables& tables)
        : submissions_(submissions), tables_(tables), people_(tables, submissions, class_.students) {}

    Enrolment finish() && {
        add_late_days();
        add_roster_groups();
        add_worksheet_teams();
        for (const Origin& origin : submissions_) {
            add_submission(origin);
        }
        people_.finish(class_.notes);
        note_names("teams that were graded, but that nobody in the worksheet is in", unlisted_teams_,
                   class_.notes);
        if (tables_.gradebook != nullptr) {
            add_gradebook_rows();
        }
        name_team_submissions();
        return std::move(class_);
    }

private:
    std::size_t add_group(const std::string& name) {
        class_.groups.push_back({.name = name});
        return class_.groups.size() - 1;
    }

    void join(std::size_t student, std::size_t group) {
        if (!class_.students[student].group) {
            class_.students[student].group = group;
            class_.groups[group].members.push_back(student);
        }
    }

    void add_late_days() {
        for (std::size_t student = 0; student < tables_.roster.size(); ++student) {
            class_.students[student].late_days = tables_.roster[student].late_days;
        }
    }

    void add_roster_groups() {
        for (std::size_t student = 0; student < tables_.roster.size(); ++student) {
            const std::string& name = tables_.roster[student].group;
            if (name.empty()) {
                continue;
            }
            const auto [known, is_new] = roster_groups_.emplace(group_key(name), class_.groups.size());
            if (is_new) {
                teams_[team_key(name)].insert(add_group(name));
            }
            join(student, known->second);
        }
    }

    // Makes one group of students whom the LMS has in one team. If the roster has them in a group, it is
    // that.
    std::size_t add_team(const std::string& name, const std::vector<std::size_t>& members) {
        std::optional<std::size_t> group;
        for (const std::size_t member : members) {
            const std::optional<std::size_t> own = class_.students[member].group;
            if (own && group && own != group) {
                refuse_split_team(name, member, *group);
            }
            if (own) {
                group = own;
            }
        }
        if (!group) {
            group = add_group(name);
        }
        for (const std::size_t member : members) {
            join(member, *group);
        }
        return *group;
    }

    [[noreturn]] void refuse_split_team(const std::string& team, std::size_t member,
                                        std::size_t other_group) const {
        const std::string problem = fmt::format(
            "the LMS has {} in the team {} with someone of the group {}; make the groups agree",
            quote(class_.students[member].id), quote(team), quote(class_.groups[other_group].name));
        if (member < tables_.roster.size()) {
            tables_.roster_table->diagnostics().fail(tables_.roster[member].mark, problem);
        }
        throw InputError("error: " + problem);
    }

    void add_worksheet_teams() {
        if (tables_.gradebook == nullptr) {
            return;
        }
        std::map<std::string, std::vector<std::size_t>> teams;
        const std::vector<GradebookRow>& rows = tables_.gradebook->rows();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (!team_key(rows[row].team).empty() && rows[row].team != "-") {
                teams[rows[row].team].push_back(people_.from_gradebook(row));
            }
        }
        for (const auto& [name, members] : teams) {
            teams_[team_key(name)].insert(add_team(name, members));
        }
        worksheet_has_teams_ = !teams.empty();
    }

    // Its members may have left the course. It is graded, and its grade reaches no row.
    std::size_t add_unlisted_team(const std::string& name) {
        for (const GradebookRow& row : tables_.gradebook->rows()) {
            if (row.team.find("\\x") != std::string::npos) {
                tables_.gradebook->table().diagnostics().fail(
                    row.mark, fmt::format("the team \"{}\" cannot be matched, since the file is not in "
                                          "UTF-8; export it again, or save it as CSV UTF-8",
                                          row.team));
            }
        }
        unlisted_teams_.push_back(name);
        return add_group(name);
    }

    std::optional<std::size_t> group_that_handed_in(const Origin& origin) {
        if (origin.naming == Naming::person_or_team) {
            const auto found = teams_.find(team_key(origin.name));
            const bool is_named = found != teams_.end() && found->second.size() == 1;
            if (is_named && (worksheet_has_teams_ || !people_.is_on_roster(origin.id, origin.name))) {
                return *found->second.begin();
            }
            if (worksheet_has_teams_ && found == teams_.end()) {
                return add_unlisted_team(origin.name);
            }
            if (worksheet_has_teams_) {
                tables_.gradebook->table().diagnostics().fail(
                    tables_.gradebook->table().header().front().mark,
                    fmt::format("the download has a team {}, and more than one here is called that; rename "
                                "one, and export both again",
                                quote(origin.name)));
            }
        }
        const auto found = roster_groups_.find(group_key(origin.id));
        const bool may_name_a_group =
            origin.naming == Naming::person || origin.naming == Naming::person_or_team;
        if (found == roster_groups_.end() || !may_name_a_group || people_.is_on_roster(origin.id)) {
            return std::nullopt;
        }
        return found->second;
    }

    void add_submission(const Origin& origin) {
        const std::size_t index = class_.handins.size();
        if (const std::optional<std::size_t> group = group_that_handed_in(origin)) {
            if (const std::optional<std::size_t> other = class_.groups[*group].submission) {
                throw InputError(
                    fmt::format("error: the submissions {} and {} are both the group {}'s; remove one",
                                submissions_[*other].id, origin.id, quote(class_.groups[*group].name)));
            }
            class_.groups[*group].submission = index;
            class_.handins.push_back({.origin = origin, .group = group});
            return;
        }
        const Partner author{.id = origin.id, .name = origin.name, .other_ids = origin.other_ids};
        std::vector<std::size_t> authors{people_.from_download(author, origin.naming, origin.team)};
        class_.students[authors.front()].submission = index;
        class_.handins.push_back({.origin = origin, .student = authors.front()});
        for (const Partner& partner : origin.partners) {
            authors.push_back(people_.from_download(partner, origin.naming));
        }
        if (authors.size() > 1) {
            add_team(origin.team, authors);
        }
    }

    void add_gradebook_rows() {
        const std::vector<GradebookRow>& rows = tables_.gradebook->rows();
        const bool has_times = std::ranges::any_of(rows, has_time);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const Student& student = class_.students[people_.from_gradebook(row)];
            std::optional<std::size_t> submission = student.submission;
            if (!submission && student.group) {
                submission = class_.groups[*student.group].submission;
            }
            if (submission) {
                take_time(rows[row], has_times, class_.handins[*submission].origin);
            }
        }
    }

    // A Moodle team's number may be a participant's too, so its submission goes by the team's name.
    void name_team_submissions() {
        std::set<std::string> taken;
        for (const Student& student : class_.students) {
            taken.insert(id_key(student.id));
        }
        for (Handin& handin : class_.handins) {
            if (!handin.group || handin.origin.naming != Naming::person_or_team) {
                continue;
            }
            handin.origin.id = class_.groups[*handin.group].name;
            handin.origin.name.clear();
            while (!taken.insert(id_key(handin.origin.id)).second) {
                handin.origin.id.insert(0, "group ");
            }
        }
    }

    std::span<const Origin> submissions_;
    const ClassTables& tables_;
    Enrolment class_;
    People people_;
    std::map<std::string, std::size_t> roster_groups_;   // By group key.
    std::map<std::string, std::set<std::size_t>> teams_; // All the named groups, by team key.
    std::vector<std::string> unlisted_teams_;
    bool worksheet_has_teams_ = false;
};

} // namespace

Enrolment enrol(std::span<const Origin> submissions, const ClassTables& tables) {
    check_ids_differ(submissions);
    return Enroller(submissions, tables).finish();
}

} // namespace usbox
