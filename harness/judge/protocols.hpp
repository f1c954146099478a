#pragma once

// How a checker or an interactor gives its decision, in Kattis's protocol and in testlib's.

#include "harness/suite/suite.hpp"

namespace usbox {

struct JudgeDecision {
    bool accepted = false;
    std::optional<Credit> credit;
    std::string message; // For the student too.
    std::string details; // The same with its lines and spaces, if one line cannot hold it.
    std::string staff_message;
};

// All that a checker or an interactor left.
struct JudgeOutput {
    std::string_view role; // "checker" or "interactor", for messages.
    Outcome outcome;
    std::string errors;                          // Visible text.
    std::map<std::string, std::string> feedback; // The files of Kattis's feedback folder.
};

// Whether a judge that ends so has not rejected the program, nor failed.
bool accepts(Protocol protocol, const Exit& exit, std::string_view errors);
// Why the judge's ending is no decision, or nothing if it is one. `languages` tell a crash from a rejection.
std::optional<std::string> failure_of(Protocol protocol, const JudgeOutput& output,
                                      std::span<const Language> languages);
// For a judge that has not failed. Throws std::runtime_error if what it wrote makes no sense.
JudgeDecision read_decision(Protocol protocol, const JudgeOutput& output);

} // namespace usbox
