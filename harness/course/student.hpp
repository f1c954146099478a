#pragma once

// A class, with each person resolved once from the download, the roster, the gradebook and the overrides.
// All that follows refers to a student by their place here, and compares no ids.

#include "harness/course/marks_table.hpp"
#include "harness/course/overrides.hpp"
#include "harness/model/finding.hpp"
#include "harness/model/origin.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace usbox {

struct Student {
    std::string id; // That reports show: the download's, or else the roster's, or else the gradebook's.
    std::string name;
    std::set<std::string> keys;            // Of their ids in the download and the roster's id column.
    std::set<std::string> gradebook_keys;  // Of their ids in the gradebook.
    std::optional<std::size_t> submission; // That they handed in themselves.
    std::optional<std::size_t> group;
    std::optional<std::size_t> gradebook_row;
    std::optional<Override> ruling; // Their own, and not their group's.
    std::optional<MarksRow> marks;  // The same.
    std::optional<int> late_days;   // That they have left. Empty if the roster has no such column.
    Findings findings;              // Doubts about who they are.
};

struct Group {
    std::string name;
    std::vector<std::size_t> members;
    std::optional<std::size_t> submission; // That was handed in under the group's name.
    std::optional<Override> ruling;
    std::optional<MarksRow> marks;
    std::string id; // By which the overrides and the marks can name it.
};

// What one submission is known to be, once the tables have had their say.
struct Handin {
    Origin origin;
    // Exactly one of these two is its author.
    std::optional<std::size_t> student;
    std::optional<std::size_t> group;
    std::optional<Override> ruling; // The one that says which its files are, or when it came.
};

struct Enrolment {
    std::vector<Student> students;
    std::vector<Group> groups;
    std::vector<Handin> handins; // In the order of the download's submissions.
    std::vector<std::string> notes;

    // The group's own submission, and those of its members.
    [[nodiscard]] std::vector<std::size_t> submissions_of(const Group& group) const;
};

} // namespace usbox
