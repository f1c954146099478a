#pragma once

#include "harness/model/finding.hpp"
#include "harness/model/origin.hpp"
#include "harness/model/placement.hpp"
#include "harness/model/submitted_file.hpp"

#include <span>

namespace usbox {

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
};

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

std::vector<Origin> origins_of(std::span<const Submission> submissions);

} // namespace usbox
