#pragma once

#include "harness/model/local_time.hpp"
#include "harness/model/names.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace usbox {

// Someone whom a download names as a joint author.
struct Partner {
    std::string id;
    std::string name;
    std::vector<std::string> other_ids;
};

// Whose a submission is and when it came, as far as its download tells. Its strings are visible text.
struct Origin {
    // What the id and the name can be trusted for.
    enum class Naming : std::uint8_t {
        person,         // Both are one person's.
        person_or_team, // Both may be a team's, and teams are numbered apart from people.
        id_only,        // The name is run together, and may be that of the person's group.
        name_only,      // The id is the LMS's own, and is in none of its exports.
        anonymous,      // The id is a code, which only a roster can explain.
    };
    friend constexpr auto names_of(Naming /*tag*/) -> std::array<std::string_view, 5> {
        return {"person", "person_or_team", "id_only", "name_only", "anonymous"};
    }

    std::string id;
    std::string name;
    std::optional<LocalTime> time;
    bool marked_late = false;
    bool time_is_utc = false;          // Because the course's time zone is not known.
    std::string unread_time;           // As it is written, if it is there but cannot be read.
    bool would_be_marked_late = false; // Its download marks late work, so work with no mark is on time.
    bool is_timed_by_commit = false;   // Its time, read or not, is that of its repository's last commit.
    // The same moment on most of the class's clocks. Only if its time named a zone and the course's
    // is not known.
    std::optional<LocalTime> time_elsewhere;
    Naming naming = Naming::person;
    std::vector<std::string> other_ids;
    std::vector<Partner> partners;
    std::string team;   // What the download calls the person and the partners together.
    std::string folder; // Its attempt's, byte for byte, if the LMS takes feedback back under that name.
};

} // namespace usbox
