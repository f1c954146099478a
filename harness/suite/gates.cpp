#include "harness/suite/gates.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>

namespace usbox {

void CaseReasons::add(const std::string& pattern, const std::string& reason) {
    by_name_.emplace(pattern, reason);
    if (is_glob(pattern)) {
        by_glob_.emplace_back(pattern, reason);
    }
}

const std::string* CaseReasons::find(const Entry& entry, std::string_view name) const {
    if (name.size() > entry.name.size()) {
        const std::string_view case_name = name.substr(entry.name.size() + 1);
        if (const auto found = by_name_.find(case_name); found != by_name_.end()) {
            return &found->second;
        }
        for (const auto& [glob, reason] : by_glob_) {
            if (name_matches(glob, case_name)) {
                return &reason;
            }
        }
    }
    return for_all_ ? &*for_all_ : nullptr;
}

std::optional<std::vector<std::string_view>> case_names_of(const Entry& entry, std::span<const Test> tests) {
    std::vector<std::string_view> names;
    if (entry.report) {
        if (entry.report->cases.empty()) {
            return std::nullopt;
        }
        names.assign(entry.report->cases.begin(), entry.report->cases.end());
    }
    for (const Test& test : tests) {
        if (test.name.size() > entry.name.size()) {
            names.push_back(std::string_view(test.name).substr(entry.name.size() + 1));
        }
    }
    std::ranges::sort(names);
    return names;
}

bool names_any_case(const std::string& pattern, std::span<const std::string_view> sorted_names) {
    const auto matches = [&](std::string_view name) { return name_matches(pattern, name); };
    return std::ranges::binary_search(sorted_names, std::string_view(pattern)) ||
           (is_glob(pattern) && std::ranges::any_of(sorted_names, matches));
}

const std::string* reason_for_skip(const Entry& entry, std::string_view name) {
    return entry.gates ? entry.gates->skips.find(entry, name) : nullptr;
}

const std::string* reason_for_known_failure(const Entry& entry, std::string_view name) {
    return entry.gates ? entry.gates->known_failures.find(entry, name) : nullptr;
}

bool has_tag(const Entry& entry, std::string_view name, const std::string& tag) {
    if (!entry.gates) {
        return false;
    }
    const auto tagged = entry.gates->tags.find(tag);
    return tagged != entry.gates->tags.end() && tagged->second.find(entry, name) != nullptr;
}

bool is_excluded_case(const Entry& entry, const std::string& name) {
    // A result under the entry's own name is no case: it stands for a report that is missing.
    if (!entry.gates || name == entry.name) {
        return false;
    }
    const auto names_it = [&](const std::string& glob) { return names_case(glob, name); };
    const auto tags_it = [&](const std::string& tag) { return has_tag(entry, name, tag); };
    return std::ranges::any_of(entry.gates->excluded_globs, names_it) ||
           std::ranges::any_of(entry.gates->excluded_tags, tags_it);
}

std::set<std::string_view> tags_of(const Suite& suite) {
    std::set<std::string_view> tags;
    for (const Entry& entry : suite.entries) {
        if (!entry.gates) {
            continue;
        }
        for (const auto& [tag, tests] : entry.gates->tags) {
            tags.insert(tag);
        }
    }
    return tags;
}

} // namespace usbox
