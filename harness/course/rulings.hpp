#pragma once

// What an instructor says about students, beside the suite: the roster and the overrides.

#include "harness/course/table.hpp"
#include "harness/model/local_time.hpp"

#include <variant>

namespace usbox {

// What spellings of one id have in common: letter case and Brightspace's # do not count, nor do the
// leading zeros that spreadsheets drop and the .0 that they add.
std::string id_key(std::string_view id);

struct RosterLine {
    std::string id; // Visible text, as is the rest.
    std::string name;
    std::string gradebook_id;
    std::string group;
};
// Both are by `id_key`, and both readers throw InputError.
using Roster = std::map<std::string, RosterLine>;
Roster read_roster(const Table& table);

struct Override {
    std::string id;
    std::optional<Points> score;
    std::optional<std::variant<std::chrono::seconds, LocalTime>> extension;
    std::string note;
};
using Overrides = std::map<std::string, Override>;
// An id that is not among `known` is an error.
Overrides read_overrides(const Table& table, std::span<const std::string> known);

} // namespace usbox
