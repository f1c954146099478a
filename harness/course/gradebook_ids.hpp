#pragma once

// Which column of an LMS's export has the students' ids. It is the first of these:
// - the LMS's own, if the download and the export are both Canvas's or both Moodle's;
// - of the columns with a known header, the one with the most of the class's ids;
// - the first column, since small ids in any other could be marks.
// Where another column has as good a claim, and would give other rows, the export is refused.

#include "harness/course/table.hpp"
#include "harness/model/origin.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace usbox {

struct IdColumn {
    std::size_t index = 0;
    bool is_numbered = false; // As in Moodle's worksheet, where each id comes after a word: "Participant 12".
};

// The keys of the ids that the export might have.
struct ExpectedIds {
    std::set<std::string> all;
    std::set<std::string> in_any_column; // Those of them that are looked for in every known id column.
};

// Throws InputError where it is not sure.
IdColumn find_id_column(const Table& table, const ExpectedIds& expected, std::span<const Origin> submissions);
// Those whose headers are known to mean ids.
std::vector<std::size_t> known_id_columns(const Table& table);
// As visible text.
std::string id_in(const Row& row, IdColumn column);

} // namespace usbox
