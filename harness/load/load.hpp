#pragma once

#include "harness/suite/suite.hpp"
#include "harness/text/diagnostics.hpp"

namespace usbox {

struct LoadOptions {
    std::map<std::string, std::string> variables;    // These win over the suite's own.
    bool answers_may_be_missing = false;             // They are about to be written.
    bool for_grading = false;                        // Submissions are coming, so there need be no reference.
    std::optional<std::filesystem::path> submission; // A folder whose files make Suite::candidate.
};

// The text of a YAML file, with UTF-16 turned into UTF-8. Throws InputError if it is no file, or too large.
std::string read_source(const std::filesystem::path& file);

// Throws an InputError that lists every error in the file.
Suite load_suite(const std::filesystem::path& file, const LoadOptions& options = {});

} // namespace usbox
