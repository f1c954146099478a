#include "harness/suite/selection.hpp"

#include "harness/suite/gates.hpp"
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

bool names_test(const std::string& glob, const Entry& entry, const Test& test) {
    return names_case(glob, test.name) || names_case(glob, entry.name);
}

bool tags_a_reported_case(const std::string& tag, const Entry& entry) {
    return entry.report && entry.gates && entry.gates->tags.contains(tag);
}

bool is_chosen(const Suite& suite, const Test& test, const Selection& selection) {
    const Entry& entry = suite.entries[test.entry];
    const auto names_it = [&](const std::string& glob) { return names_test(glob, entry, test); };
    const auto tags_it = [&](const std::string& tag) { return has_tag(entry, test.name, tag); };
    if (std::ranges::any_of(selection.excluded, names_it) ||
        std::ranges::any_of(selection.excluded_tags, tags_it)) {
        return false;
    }
    const auto filters_it_in = [&](const std::string& glob) {
        return names_it(glob) || names_a_reported_case(glob, entry);
    };
    const auto tags_it_in = [&](const std::string& tag) {
        return tags_it(tag) || tags_a_reported_case(tag, entry);
    };
    return (selection.filters.empty() || std::ranges::any_of(selection.filters, filters_it_in)) &&
           (selection.tags.empty() || std::ranges::any_of(selection.tags, tags_it_in));
}

void exclude_reported_cases(Entry& entry, const Selection& selection) {
    Gates gates = entry.gates ? *entry.gates : Gates{};
    gates.excluded_globs.assign(selection.excluded.begin(), selection.excluded.end());
    gates.excluded_tags.assign(selection.excluded_tags.begin(), selection.excluded_tags.end());
    entry.gates = std::make_shared<const Gates>(std::move(gates));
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

Suite select_tests(Suite suite, const Selection& selection) {
    if (selection.is_everything()) {
        return suite;
    }
    std::set<std::size_t> chosen;
    for (const Test& test : suite.tests) {
        if (is_chosen(suite, test, selection)) {
            chosen.insert(test.entry);
        }
    }
    const std::set<std::size_t> needed = entries_needed_by(suite, chosen);
    std::erase_if(suite.tests, [&](const Test& test) {
        return !needed.contains(test.entry) && !is_chosen(suite, test, selection);
    });
    const bool excludes = !selection.excluded.empty() || !selection.excluded_tags.empty();
    for (const std::size_t index : chosen) {
        if (excludes && suite.entries[index].report && !needed.contains(index)) {
            exclude_reported_cases(suite.entries[index], selection);
        }
    }
    return suite;
}

Suite select_tests(Suite suite, std::span<const std::string> filters) {
    return select_tests(std::move(suite), Selection{.filters = filters});
}

} // namespace usbox
