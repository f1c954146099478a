#include "harness/workflow/selection_checks.hpp"

#include "harness/suite/gates.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/requests.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <fmt/core.h>

namespace usbox {
namespace {

// A complaint about each of the `tags` that no test has.
std::vector<std::string> unknown_tags(std::string_view option, std::span<const std::string> tags,
                                      std::span<const Suite> suites) {
    if (tags.empty()) {
        return {};
    }
    std::set<std::string_view> known;
    for (const Suite& suite : suites) {
        known.merge(tags_of(suite));
    }
    const std::vector<std::string_view> choices(known.begin(), known.end());
    std::vector<std::string> complaints;
    for (const std::string& tag : tags) {
        if (!known.contains(tag)) {
            complaints.push_back(fmt::format("{}: no test has the tag {}{}", option, quote(tag),
                                             choices.empty() ? "" : advice(tag, choices)));
        }
    }
    return complaints;
}

bool may_name_a_reported_case(const std::string& glob, const Entry& entry) {
    if (!entry.report) {
        return false;
    }
    // Unless they are listed, a framework's cases have no names until it has run.
    if (entry.report->cases.empty()) {
        return is_glob(glob) || glob.starts_with(entry.name + "/");
    }
    return std::ranges::any_of(entry.report->cases, [&](const std::string& name) {
        return names_case(glob, entry.name + "/" + name);
    });
}

bool may_name_a_test(const std::string& glob, const Suite& suite) {
    const auto names_entry = [&](const Entry& entry) {
        return names_case(glob, entry.name) || may_name_a_reported_case(glob, entry);
    };
    const auto names_test = [&](const Test& test) { return names_case(glob, test.name); };
    return std::ranges::any_of(suite.entries, names_entry) || std::ranges::any_of(suite.tests, names_test);
}

} // namespace

void check_tags(const Selection& selection, std::span<const Suite> suites) {
    const std::vector<std::string> complaints = unknown_tags("--tag", selection.tags, suites);
    if (!complaints.empty()) {
        throw UsageError(complaints.front());
    }
}

std::vector<std::string> notes_on_unused_exclusions(const Selection& selection,
                                                    std::span<const Suite> suites) {
    std::vector<std::string> notes = unknown_tags("--exclude-tag", selection.excluded_tags, suites);
    for (const std::string& glob : selection.excluded) {
        if (std::ranges::none_of(suites, [&](const Suite& suite) { return may_name_a_test(glob, suite); })) {
            notes.push_back(
                fmt::format("--exclude: no test matches {}; --list shows their names", quote(glob)));
        }
    }
    return notes;
}

} // namespace usbox
