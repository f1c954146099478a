#pragma once

// What a class's generated tests say of its fixed ones. A submission is missed if it passes every fixed test
// and fails a generated one.

#include "harness/model/result.hpp"

#include <map>

namespace usbox {

// A generated input that some missed submission fails.
struct CatchingInput {
    std::size_t entry = 0; // In Report::entries.
    std::size_t place = 0; // Among that entry's inputs.
    Draw draw;
    // The files that make it a fixed test, byte for byte, by their names in suggested/.
    std::map<std::string, std::string> files;
    std::size_t length = 0; // Of the input, in bytes.
    // Visible text. The answer is empty if only a checker has one.
    std::string input;
    std::string answer;
    std::vector<std::string> catches; // The submissions' ids.
};

struct Audit {
    std::vector<std::size_t> entries; // Those that are generated.
    // Until the audit is concluded, every such input. Then a few that catch all who are missed.
    std::vector<CatchingInput> inputs;

    // These are empty until it is concluded.
    std::vector<std::string> missed;          // Ids.
    std::vector<std::string> redundant_tests; // Fixed tests that never fail unless another does.
};

// The audit of two parts of one class.
Audit joined(Audit audit, const Audit& other);

// Takes the input that catches the most who are not caught yet, or the shortest of several, until all are
// caught. Then it drops each that the others make needless. The smallest such set is NP-hard to find.
std::vector<CatchingInput> few_that_catch_all(std::vector<CatchingInput> inputs);

// `sheets` are the class's, in order.
Audit concluded(Audit audit, std::span<const Sheet> sheets);

} // namespace usbox
