#pragma once

// When two spellings are one id, one person's name or one team's name.

#include <string>
#include <string_view>

namespace usbox {

// What spellings of one id have in common: letter case and Brightspace's # do not count, nor do the
// leading zeros that spreadsheets drop and the .0 that they add.
std::string id_key(std::string_view id);
// The same for a group in a roster, which people type: nor do spaces count, or a closing full stop.
std::string group_key(std::string_view name);

// What spellings of one name have in common: case, accents, punctuation and the order of words do not count.
std::string name_key(std::string_view name);
// The same where spaces do not count either, as in Canvas's "lovelaceada". Anagrams share a key.
std::string letters_key(std::string_view name);
// False only if the names can be compared, and have no word in common.
bool could_be_one_person(std::string_view left, std::string_view right);
// The same for a name that is `run_together`, as in Canvas's "lovelaceada".
bool could_be_run_together(std::string_view run_together, std::string_view name);
// Whether visible text has lost letters to an encoding other than UTF-8: as bytes spelled out, or as "?".
bool is_garbled(std::string_view text);

// What a team's name has in common with the name of the folder that Moodle makes for it.
std::string team_key(std::string_view name);

} // namespace usbox
