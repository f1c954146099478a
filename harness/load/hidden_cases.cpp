#include "harness/load/hidden_cases.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

bool runs_alike(const Entry& left, const Entry& right) {
    const auto are_alike = [](const Step& one, const Step& other) {
        const auto* command = std::get_if<CommandLine>(&one.launch);
        const auto* other_command = std::get_if<CommandLine>(&other.launch);
        const bool differ_in_command = command != nullptr && other_command != nullptr &&
                                       !std::ranges::equal(command->words, other_command->words, {},
                                                           &Template::pieces, &Template::pieces);
        return one.launch.index() == other.launch.index() && !differ_in_command &&
               std::ranges::equal(one.arguments, other.arguments, {}, &Template::pieces, &Template::pieces);
    };
    return left.programs == right.programs && std::ranges::equal(left.steps, right.steps, are_alike);
}

// The same for a folder whether or not its name ends in a slash.
std::string normal(const std::filesystem::path& path) {
    return (path / "").lexically_normal().parent_path();
}

// Those that the test lists with no wildcard.
std::set<std::string> cases_named_by(Reader& reader, const Node& test) {
    std::set<std::string> named;
    for (const Node* glob : reader.one_or_list(test.find("cases"))) {
        if (const std::string pattern = reader.word(*glob).fill(); !is_glob(pattern)) {
            named.insert(normal(reader.folder() / pattern));
        }
    }
    return named;
}

using CasesByEntry = std::map<std::size_t, std::set<std::string>>;

CasesByEntry cases_of(const Suite& suite) {
    CasesByEntry cases;
    for (const Test& test : suite.tests) {
        if (test.data) {
            cases[test.entry].insert(normal(test.data->path()));
        }
    }
    return cases;
}

// By each case that their wildcards take in. `nodes` has each entry's.
std::multimap<std::string, std::size_t> open_entries_by_case(Reader& reader,
                                                             std::span<const Node* const> nodes,
                                                             const Suite& suite, const CasesByEntry& cases) {
    std::multimap<std::string, std::size_t> open_entries;
    for (const auto& [index, own] : cases) {
        if (suite.entries[index].is_secret()) {
            continue;
        }
        const std::set<std::string> named = cases_named_by(reader, *nodes[index]);
        for (const std::string& path : own) {
            if (!named.contains(path)) {
                open_entries.emplace(path, index);
            }
        }
    }
    return open_entries;
}

} // namespace

void check_hidden_cases(Reader& reader, const Node& root, const Suite& suite) {
    if (std::ranges::none_of(suite.entries, &Entry::is_secret)) {
        return;
    }
    const std::vector<const Node*>& nodes = root.find("tests")->items;
    const CasesByEntry cases = cases_of(suite);
    const auto open_entries = open_entries_by_case(reader, nodes, suite, cases);
    for (const auto& [index, own] : cases) {
        const Entry& secret = suite.entries[index];
        if (!secret.is_secret()) {
            continue;
        }
        std::map<std::size_t, std::string> first_shared; // By open entry.
        for (const std::string& path : own) {
            for (auto [found, end] = open_entries.equal_range(path); found != end; ++found) {
                first_shared.try_emplace(found->second, path);
            }
        }
        for (const auto& [open, path] : first_shared) {
            if (!std::ranges::includes(own, cases.at(open)) && runs_alike(secret, suite.entries[open])) {
                reader.error(
                    *nodes[open],
                    fmt::format("this open test has {}, a case of {}, and would show it to students; "
                                "narrow one of the globs, or list the case here by name if it is no secret",
                                quote(std::filesystem::path(path).filename().native()), quote(secret.name)));
            }
        }
    }
}

} // namespace usbox
