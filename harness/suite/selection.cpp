#include "harness/suite/selection.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool names_a_reported_case(const std::string& filter, const Entry& entry) {
    if (!entry.report) {
        return false;
    }
    // Unless they are listed, a framework's cases have no names until it has run.
    if (entry.report->cases.empty()) {
        return filter.starts_with(entry.name + "/");
    }
    return std::ranges::any_of(entry.report->cases, [&](const std::string& name) {
        return names_case(filter, entry.name + "/" + name);
    });
}

bool is_chosen(const Suite& suite, const Test& test, std::span<const std::string> filters) {
    const Entry& entry = suite.entries[test.entry];
    return std::ranges::any_of(filters, [&](const std::string& filter) {
        return names_case(filter, test.name) || names_case(filter, entry.name) ||
               names_a_reported_case(filter, entry);
    });
}

// Directly or through others.
std::set<std::size_t> entries_needed_by(const Suite& suite, const std::set<std::size_t>& entries) {
    std::set<std::size_t> needed;
    std::vector<std::size_t> pending(entries.begin(), entries.end());
    while (!pending.empty()) {
        const Entry& entry = suite.entries[pending.back()];
        pending.pop_back();
        for (const std::size_t need : entry.needs) {
            if (needed.insert(need).second) {
                pending.push_back(need);
            }
        }
    }
    return needed;
}

} // namespace

Suite select_tests(Suite suite, std::span<const std::string> filters) {
    if (filters.empty()) {
        return suite;
    }
    std::set<std::size_t> chosen;
    for (const Test& test : suite.tests) {
        if (is_chosen(suite, test, filters)) {
            chosen.insert(test.entry);
        }
    }
    const std::set<std::size_t> needed = entries_needed_by(suite, chosen);
    std::erase_if(suite.tests, [&](const Test& test) {
        return !needed.contains(test.entry) && !is_chosen(suite, test, filters);
    });
    return suite;
}

} // namespace usbox
