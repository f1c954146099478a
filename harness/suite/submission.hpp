#pragma once

#include "harness/model/finding.hpp"
#include "harness/model/origin.hpp"
#include "harness/model/placement.hpp"
#include "harness/model/submitted_file.hpp"
#include "harness/suite/repair.hpp"

#include <set>
#include <span>

namespace usbox {

// A file that was handed in, as one reading takes it.
struct TakenFile {
    std::string name; // In the working folder.
    std::filesystem::path source;
    std::size_t index = 0; // In Submission::files.
    bool is_renamed = false;
    std::set<Repair> repairs;

    bool operator==(const TakenFile&) const = default;
};

// One way to make a program's files out of what was handed in.
struct Reading {
    std::vector<TakenFile> files;
    std::vector<std::string> entry_points; // The sources that may start it, the likeliest first.
    std::vector<std::string> rivals;     // Each could be the program, so to start at one of them is a guess.
    std::set<std::string> only_included; // Sources that another includes, which are not compiled apart.
    Findings findings;                   // Its repairs, and what it leaves unexplained.
};

// What one program takes from a submission.
struct Materials {
    enum class State : std::uint8_t {
        found,
        absent,  // Nothing could be a wanted file, which is a build error.
        unclear, // Staff must look.
    };

    State state = State::found;
    std::vector<Placement> files;
    std::string reason; // Visible text, unless they were found.
    // These win over the program's own.
    std::optional<std::string> language;
    std::optional<std::string> main;
    std::vector<std::string> entry_points; // As in a Reading. Empty if the files must settle it.
    std::set<std::string> only_included;   // As in a Reading.
    // A student's, in the order in which to try them. `files` are those of the first.
    std::vector<Reading> readings;
};

// Without their repairs.
std::vector<Placement> placements_of(const Reading& reading);
// Marks the files that a reading takes as used or renamed.
void record_fates(const Reading& reading, std::span<SubmittedFile> files);

struct Submission {
    enum class Role : std::uint8_t {
        reference, // The suite's own solution. It is all that `run` tests.
        student,
        example,    // One of a problem package's.
        do_nothing, // Has no files. Each of its runs is a program that ends at once, printing nothing.
    };

    Role role = Role::reference;
    Origin origin;
    std::vector<SubmittedFile> files; // Every file that was handed in.
    Findings findings;
    std::vector<Materials> programs; // In the order of Suite::programs.

    [[nodiscard]] bool is_one_of_many() const { return role == Role::student || role == Role::example; }
};

} // namespace usbox
