#pragma once

// What an entry says of when its tests are run and when they fail a run: docs/ci.md has the rules.

#include "harness/suite/suite.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usbox {

// Gives a reason to all of an entry's tests, or to those of some cases.
class CaseReasons {
public:
    void add_for_all(std::string reason) { for_all_ = std::move(reason); }
    // `pattern` is a case's name within its entry, or a glob.
    void add(const std::string& pattern, const std::string& reason);

    // For the full name of one of the entry's tests or results. Null if it has none. A case's own name wins
    // over a glob, and an earlier glob over a later one.
    [[nodiscard]] const std::string* find(const Entry& entry, std::string_view name) const;
    [[nodiscard]] bool empty() const { return !for_all_ && by_name_.empty(); }

private:
    std::optional<std::string> for_all_;
    std::map<std::string, std::string, std::less<>> by_name_;
    std::vector<std::pair<std::string, std::string>> by_glob_;
};

struct Gates {
    CaseReasons skips;
    CaseReasons known_failures;
    std::map<std::string, CaseReasons> tags; // Their reasons are empty.
    // A test framework runs all its cases together, so those that the command line excludes lose only their
    // results. These two are only for such an entry.
    std::vector<std::string> excluded_globs;
    std::vector<std::string> excluded_tags;
    unsigned retries = 0;
};

// The sorted names of the entry's cases. Nothing if only running it will tell.
std::optional<std::vector<std::string_view>> case_names_of(const Entry& entry, std::span<const Test> tests);
bool names_any_case(const std::string& pattern, std::span<const std::string_view> sorted_names);

// These take the full name of one of the entry's tests or results. The reasons are null where there is none.
const std::string* reason_for_skip(const Entry& entry, std::string_view name);
const std::string* reason_for_known_failure(const Entry& entry, std::string_view name);
bool has_tag(const Entry& entry, std::string_view name, const std::string& tag);
bool is_excluded_case(const Entry& entry, const std::string& name);

std::set<std::string_view> tags_of(const Suite& suite);

} // namespace usbox
