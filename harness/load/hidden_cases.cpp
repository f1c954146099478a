#include "harness/load/hidden_cases.hpp"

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

} // namespace

void check_hidden_cases(Reader& reader, const Node& root, const Suite& suite) {
    if (std::ranges::none_of(suite.entries, &Entry::is_secret)) {
        return;
    }
    std::map<std::size_t, std::set<std::string>> cases;
    std::multimap<std::string, std::size_t> open_entries; // By each of their cases.
    for (const Test& test : suite.tests) {
        if (!test.data) {
            continue;
        }
        const std::string path = std::filesystem::path(test.data->path()).lexically_normal();
        cases[test.entry].insert(path);
        if (!suite.entries[test.entry].is_secret()) {
            open_entries.emplace(path, test.entry);
        }
    }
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
                    *root.find("tests")->items[open],
                    fmt::format("this open test has {}, a case of {}, and would show it to students; "
                                "narrow one of the globs",
                                quote(std::filesystem::path(path).filename().native()), quote(secret.name)));
            }
        }
    }
}

} // namespace usbox
