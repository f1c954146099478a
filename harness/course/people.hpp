#pragma once

// Joins the people of the roster, the gradebook and the download, so that each is one Student. The rules:
// - A roster line is the gradebook row that has its gradebook_id in any column of ids, or else its id.
// - Someone in the download is the roster line, and the gradebook row, that has their id.
// - Where the download's ids are in no export, a name stands for the id if only one person on each side has
// it.
// - A name that disagrees with its id is an error, and so are two people on one row.
// - A name that may be a group's is only noted, unless most of the class's disagree.

#include "harness/course/directory.hpp"
#include "harness/course/gradebook.hpp"
#include "harness/course/roster.hpp"
#include "harness/course/student.hpp"

#include <map>
#include <span>

namespace usbox {

// The instructor's tables about a class. Either may be missing.
struct ClassTables {
    const Table* roster_table = nullptr;
    std::span<const RosterLine> roster;
    const Gradebook* gradebook = nullptr;
};

class People {
public:
    // Adds the roster's students, each at the place of their line.
    People(const ClassTables& tables, std::span<const Origin> submissions, std::vector<Student>& students);

    // Whether the roster has this id, and under this name if `name` is given.
    [[nodiscard]] bool is_on_roster(std::string_view id, std::optional<std::string_view> name = {}) const;

    // The student whom the download means, who is added if they are new. `team` is another id for the roster.
    std::size_t from_download(const Partner& person, Origin::Naming naming, std::string_view team = {});
    // The student on a row of the gradebook, who is added if they are new.
    std::size_t from_gradebook(std::size_t row);

    // Throws InputError for the contradictions that were met, and adds the lesser doubts to `notes`.
    void finish(std::vector<std::string>& notes);

private:
    void add_roster_line(const RosterLine& line);
    [[nodiscard]] bool is_a_real_name(const std::string& name) const;
    [[nodiscard]] std::optional<std::size_t> line_with_id(const Partner& person, std::string_view team) const;
    [[nodiscard]] std::optional<std::size_t> line_by_other_means(const Partner& person,
                                                                 Origin::Naming naming) const;
    std::optional<std::size_t> row_with_id(std::string_view id);
    std::optional<std::size_t> row_with_gradebook_id(const RosterLine& line);
    std::optional<std::size_t> row_for(const Partner& person, Origin::Naming naming);
    void place_on_row(std::size_t student, std::size_t row);
    void check_name_on_roster(const Partner& person, Origin::Naming naming, std::size_t line);
    void check_name_on_row(const std::string& name, Origin::Naming naming, std::size_t row,
                           std::string_view source, std::string_view remedy);
    void check_given_row(const Partner& person, std::size_t line);
    void list_strangers(std::vector<std::string>& notes);
    void check_names_are_legible();

    // Someone whose run-together name in the download has no word of their row's name.
    struct Stranger {
        std::string name;
        std::size_t row = 0;
    };

    ClassTables tables_;
    std::vector<Student>& students_;
    Directory lines_;
    Directory lines_by_gradebook_id_;
    Directory rows_;
    Directory rows_by_other_id_;
    Directory uploaders_; // By their submissions' places.
    std::size_t upload_count_ = 0;
    bool matches_by_name_ = false;
    std::map<std::size_t, std::size_t> row_owners_;
    std::set<std::size_t> met_in_download_;
    std::vector<Stranger> strangers_;
    std::vector<std::size_t> sought_by_name_; // Students whom no id placed in the roster.
    std::optional<Diagnostics> roster_errors_;
    std::optional<Diagnostics> gradebook_errors_;
};

} // namespace usbox
