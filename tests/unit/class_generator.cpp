#include "tests/unit/class_generator.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

constexpr int due_day = 15;
constexpr auto first_names = name_list("Ann", "Bo", "Chloé", "Dev", "Eli-Jo", "Fay", "Gus", "Hui");
constexpr auto last_names = name_list("Lee", "O'Neil", "de la Cruz", "Lee", "Ngata", "Öz");

std::size_t below(std::mt19937& random, std::size_t limit) {
    return random() % limit;
}

// The students who share one grade.
struct Team {
    std::string name; // Empty for a student alone.
    std::size_t number = 0;
    std::vector<std::size_t> members;
};

class Generator {
public:
    Generator(unsigned seed, const WorkMaker& make_work) : random_(seed), make_work_(make_work) {
        class_.layout = static_cast<Layout>(seed % names<Layout>.size());
        has_groups_ = one_in(2);
        has_own_teams_ = has_groups_ && (is(Layout::moodle) || is(Layout::gradescope));
        has_roster_ = (has_groups_ && !has_own_teams_) || one_in(3);
        wrapper_ = one_in(3) ? "submissions/" : "";
    }

    GeneratedClass finish() && {
        add_students();
        const std::vector<Team> teams = make_teams();
        for (const Team& team : teams) {
            // The first two always hand in, so that the download is a class's.
            if (&team - teams.data() < 2 || !one_in(5)) {
                hand_in(team);
            }
        }
        add_personal_overrides();
        if (is(Layout::gradescope)) {
            class_.download[wrapper_ + "submission_metadata.yml"] = metadata_;
        }
        class_.terms = {.due = parse_local_time("2027-01-15 23:59"),
                        .late = LatePolicy{.penalty = {.numerator = 1, .denominator = 5}},
                        .overrides = TableFile{.name = "overrides.csv", .bytes = overrides()},
                        .gradebook = TableFile{.name = "gradebook.csv", .bytes = gradebook()}};
        if (has_roster_) {
            class_.terms.roster = {.name = "roster.csv", .bytes = roster()};
        }
        return std::move(class_);
    }

private:
    struct Ruling {
        std::string score;
        std::string extension;
        std::string files;
    };

    bool one_in(std::size_t odds) { return below(random_, odds) == 0; }
    [[nodiscard]] bool is(Layout layout) const { return class_.layout == layout; }

    void add_students() {
        std::vector<std::size_t> order(first_names.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random_);
        order.resize(4 + below(random_, order.size() - 3));
        maps_ids_ = has_roster_ && (is(Layout::plain) || is(Layout::brightspace)) && one_in(2);
        for (const std::size_t index : order) {
            // Moodle's participants are numbered as its teams are.
            const std::string id = std::to_string(is(Layout::moodle) ? index + 1 : 101 + index);
            GeneratedStudent student{.name = fmt::format("{} {}", first_names[index],
                                                         last_names[below(random_, last_names.size())]),
                                     .gradebook_id = is(Layout::blackboard) ? fmt::format("u{}_x", id) : id};
            student.download_id = student.gradebook_id;
            if (maps_ids_ || is(Layout::brightspace)) {
                student.download_id = std::to_string(9001 + index);
            }
            if (one_in(4)) {
                student.cell = one_in(2) ? "EX" : "3.5";
            }
            class_.students.push_back(std::move(student));
        }
        times_.resize(order.size(), "-");
    }

    std::vector<Team> make_teams() {
        std::vector<Team> teams;
        for (std::size_t student = 0; student < class_.students.size(); ++student) {
            const bool joins_the_last = has_groups_ && student % 2 == 1 && !one_in(4);
            if (!joins_the_last) {
                teams.push_back({.number = teams.size() + 1});
            }
            teams.back().members.push_back(student);
        }
        for (Team& team : teams) {
            if (team.members.size() > 1 || (has_own_teams_ && is(Layout::moodle))) {
                team.name = is(Layout::gradescope) ? fmt::format("800{}", team.number)
                                                   : fmt::format("team_{}", team.number);
            }
            for (const std::size_t member : team.members) {
                class_.students[member].group = team.name;
            }
        }
        return teams;
    }

    std::string prefix_for(const Team& team, const GeneratedStudent& author, int day) {
        const std::string& id = author.download_id;
        switch (class_.layout) {
        case Layout::moodle:
            if (has_own_teams_) {
                return fmt::format("team {0}_{0}_assignsubmission_file/", team.number);
            }
            return fmt::format("{}_{}_assignsubmission_file/", author.name, id);
        case Layout::blackboard:
            return fmt::format("HW_1_{}_Versuch_2027-01-{}-10-00-00_", id, day);
        case Layout::brightspace:
            return fmt::format("{}-77 - {} - Jan {}, 2027 905 AM/", id, author.name, day);
        case Layout::canvas: {
            std::string name = ascii_lower(team.name.empty() ? author.name : team.name);
            std::erase_if(name, [](char byte) { return byte == ' ' || byte == '\'' || byte == '-'; });
            return fmt::format("{}_{}{}_{}_", name, day > due_day ? "LATE_" : "", id, ++serial_);
        }
        case Layout::gradescope:
            return fmt::format("submission_800{}/", team.number);
        default:
            return id + "/";
        }
    }

    void upload(const Team& team, std::size_t author, int day, const Files& files) {
        for (const auto& [name, text] : files) {
            class_.download[wrapper_ + prefix_for(team, class_.students[author], day) + name] = text;
        }
    }

    void describe_to_gradescope(const Team& team, std::size_t author, int day) {
        std::vector<std::size_t> members = team.members;
        std::iter_swap(members.begin(), std::ranges::find(members, author));
        metadata_ += fmt::format("submission_800{}:\n  :submitters:\n", team.number);
        for (const std::size_t member : members) {
            const GeneratedStudent& student = class_.students[member];
            metadata_ += fmt::format("  - :name: {0}\n    :sid: '{1}'\n    :email: s{1}@example.invalid\n",
                                     student.name, student.download_id);
        }
        metadata_ += fmt::format("  :created_at: 2027-01-{} 12:00:00.000000000 Z\n", day);
    }

    void hand_in(const Team& team) {
        const bool is_flat = is(Layout::canvas) || is(Layout::blackboard);
        const std::size_t author = team.members[below(random_, team.members.size())];
        const int day = one_in(3) && !is(Layout::plain) ? due_day + 2 : due_day - 1;
        const GeneratedWork work = make_work_(random_, is_flat);
        upload(team, author, day, work.files);
        describe_to_gradescope(team, author, day);
        if ((is(Layout::blackboard) || is(Layout::brightspace)) && one_in(3)) {
            upload(team, author, day - 3, make_work_(random_, is_flat).files);
        }
        const std::size_t partner = team.members.front() + team.members.back() - author;
        if (partner != author && !has_own_teams_ && one_in(2)) {
            upload(team, partner, day + 1, {{"report.pdf", ""}});
        }
        if (!work.ruling.empty()) {
            const bool is_the_teams = has_own_teams_ && is(Layout::moodle);
            rulings_[is_the_teams ? team.name : class_.students[author].download_id].files = work.ruling;
        }

        const bool group_is_extended = !team.name.empty() && one_in(5);
        const bool group_is_scored = !team.name.empty() && one_in(6);
        if (group_is_extended) {
            rulings_[team.name].extension = "3d";
        }
        if (group_is_scored) {
            rulings_[team.name].score = "6.25";
        }
        for (const std::size_t member : team.members) {
            GeneratedStudent& student = class_.students[member];
            const bool is_extended = one_in(5);
            if (is_extended) {
                rulings_[student.download_id].extension = "2027-01-19";
            }
            const bool is_late = day > due_day && !is_extended && !group_is_extended;
            student.grade = is_late ? work.points * 4 / 5 : work.points;
            if (group_is_scored) {
                student.grade = 6.25;
            }
            student.is_misnamed = work.is_misnamed;
            times_[member] = fmt::format("\"Friday, {} January 2027, 9:05 AM\"", day);
        }
    }

    void add_personal_overrides() {
        for (GeneratedStudent& student : class_.students) {
            if (student.cell != "EX" && one_in(6)) {
                const bool has_a_row = rulings_.contains(student.download_id);
                rulings_[has_a_row ? student.download_id : student.gradebook_id].score = "1.5";
                student.grade = 1.5;
            }
        }
    }

    std::string overrides() {
        std::string text = "id,score,extension,files\n";
        for (const auto& [id, ruling] : rulings_) {
            text += fmt::format("{},{},{},{}\n", id, ruling.score, ruling.extension, ruling.files);
        }
        if (one_in(8)) {
            constexpr auto mistakes =
                name_list("nobody,5,,", "{},85,,", "{},,3,", "{},,2026-01-20,", "{},,,hw3.c");
            text += fmt::format(fmt::runtime(mistakes[below(random_, mistakes.size())]),
                                class_.students.back().gradebook_id);
            class_.bad_override = rulings_.size() + 2;
        }
        return text;
    }

    std::string roster() {
        std::string text = "email,id,name,gradebook_id,group\n";
        for (const GeneratedStudent& student : class_.students) {
            const bool names_the_group = !student.group.empty() && !has_own_teams_;
            text += fmt::format("x@example.invalid,{},{},{},{}\n", student.download_id, student.name,
                                maps_ids_ ? student.gradebook_id : "", names_the_group ? student.group : "-");
        }
        return text;
    }

    std::string gradebook() {
        // The header, and a row with the id, first name, last name, cell, group and time.
        std::string text = "Student,ID,Midterm (9),hw (77)\n    Points Possible,,50.00,10.00\n";
        std::string row = "\"{2}, {1}\",{0},41.50,{3}\n";
        class_.grade_column = 3;
        if (is(Layout::moodle)) {
            text = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)\n";
            row = "Participant {0},{1} {2},{4},{3},10.00,{5}\n";
        } else if (is(Layout::blackboard)) {
            text = "Last Name\tFirst Name\tUsername\thw [Total Pts: 10 Score] |7\tMidterm [Total Pts: 50 "
                   "Score] |8\n";
            row = "{2}\t{1}\t{0}\t{3}\t41.50\n";
        } else if (is(Layout::brightspace)) {
            text = "OrgDefinedId,Last Name,First Name,hw Points Grade <Numeric MaxPoints:10>,End-of-Line "
                   "Indicator\n";
            row = "#{0},{2},{1},{3},#\n";
        }
        for (std::size_t index = 0; index < class_.students.size(); ++index) {
            const GeneratedStudent& student = class_.students[index];
            const std::size_t space = student.name.find(' ');
            text += fmt::format(fmt::runtime(row), student.gradebook_id, student.name.substr(0, space),
                                student.name.substr(space + 1), student.cell,
                                has_own_teams_ ? student.group : "", times_[index]);
        }
        return text;
    }

    std::mt19937 random_;
    const WorkMaker& make_work_;
    GeneratedClass class_;
    bool has_groups_ = false;
    bool has_own_teams_ = false; // The LMS knows the groups, and no roster is needed for them.
    bool has_roster_ = false;
    bool maps_ids_ = false;
    std::string wrapper_;
    std::string metadata_;
    std::vector<std::string> times_;
    std::map<std::string, Ruling> rulings_;
    unsigned serial_ = 50'000;
};

} // namespace

GeneratedWork make_plain_work(std::mt19937& random, bool /*is_flat*/) {
    const std::size_t points = 5 * below(random, 3);
    GeneratedWork work{.points = static_cast<double>(points)};
    if (below(random, 6) == 0) {
        work.files["hw3.sh"] = std::to_string(points);
        work.ruling = "take hw3.sh as main.sh";
    } else {
        work.files["main.sh"] = std::to_string(points);
    }
    if (below(random, 4) == 0) {
        work.files["notes.txt"] = "";
    }
    return work;
}

GeneratedClass generate_class(unsigned seed, const WorkMaker& make_work) {
    return Generator(seed, make_work).finish();
}

} // namespace usbox::testing
