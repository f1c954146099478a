#pragma once

// What --update-expected would make of the expected texts that stand in the suite. They are gathered while
// the tests run, because the suite is written once, and because several tests may share one text.

#include "harness/judge/output_check.hpp"

#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <string>

namespace usbox {

struct SuiteEdit {
    std::string old_text;
    std::string new_text;
    bool is_disputed = false;           // Some test matches the old text, or does not match the new one.
    std::set<std::size_t> asked_for_by; // The places of the tests that do not match the old text.
    std::set<std::size_t> heard_from;   // Those, and the ones that do.
};

class SuiteEdits {
public:
    // Thread-safe.
    void add(const Proposal& proposal, const Test& test);
    // By where each text stands. One that no test asks to change has no new text.
    [[nodiscard]] const std::map<Mark, SuiteEdit>& all() const { return edits_; }

private:
    std::mutex mutex_;
    std::map<Mark, SuiteEdit> edits_;
};

} // namespace usbox
