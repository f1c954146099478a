#pragma once

#include "harness/judge/plan.hpp"

namespace usbox {

// Digests of all that can change a test's result, and of nothing else: not its points, nor what it needs.
// Thread-safe.
class ResultKeys {
public:
    ResultKeys(const Suite& suite, const FixedFiles& fixed, Modes modes)
        : suite_(suite), fixed_(fixed), modes_(modes), entries_(suite.entries.size()),
          tests_(suite.tests.size()) {}

    // Each is empty if there is nothing worth storing, or if a file cannot be read.
    std::string for_plan(const Plan& plan);
    std::string for_test(const std::string& plan_key, const Test& test);

private:
    // What the suite alone decides is worked out once, for all submissions.
    struct Memo {
        std::once_flag once;
        std::optional<std::array<char, 32>> digest; // The first half, in hexadecimal.
    };

    const Suite& suite_;
    const FixedFiles& fixed_;
    Modes modes_;
    std::vector<Memo> entries_;
    std::vector<Memo> tests_;
};

// Of how the suite runs its entries. Two hosts with the same files get the same.
std::string rules_digest(const Suite& suite);
// Of a test's input, answers and own files, as they are now.
std::string data_digest(const Suite& suite, const Test& test);

} // namespace usbox
