#include "harness/load/read_needs.hpp"

#include "harness/suite/needs.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

// The entries of one cycle, each of which needs the next. Empty if there is no cycle.
std::vector<std::size_t> find_cycle(std::span<const Entry> entries) {
    std::vector<bool> is_unmet(entries.size(), true);
    for (const std::size_t index : in_order_of_need(entries)) {
        is_unmet[index] = false;
    }
    const auto first = std::ranges::find(is_unmet, true);
    if (first == is_unmet.end()) {
        return {};
    }
    // Following unmet needs leads into a cycle, and then round it.
    std::vector<std::size_t> path;
    std::set<std::size_t> seen;
    auto index = static_cast<std::size_t>(first - is_unmet.begin());
    while (seen.insert(index).second) {
        path.push_back(index);
        index = *std::ranges::find_if(entries[index].needs,
                                      [&](std::size_t need) { return bool{is_unmet[need]}; });
    }
    path.erase(path.begin(), std::ranges::find(path, index));
    return path;
}

} // namespace

void link_needs(Reader& reader, std::span<const WrittenNeeds> written, std::span<Entry> entries) {
    std::unordered_map<std::string_view, std::size_t> indexes;
    std::vector<std::string_view> known;
    for (const Entry& entry : entries) {
        indexes.emplace(entry.name, known.size());
        known.emplace_back(entry.name);
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
        for (const Node* need : reader.one_or_list(written[index].node)) {
            const std::string name = reader.text(*need);
            const auto found = indexes.find(name);
            if (found == indexes.end()) {
                reader.error(*need, fmt::format("no item of tests is called {}{}", quote(name),
                                                suggestion(name, known)));
            } else if (found->second == index && written[index].is_default) {
                // The default needs are for the other entries, not for those that they name.
                entries[index].needs.clear();
                break;
            } else if (entries[found->second].release > entries[index].release) {
                reader.error(*need, fmt::format("{} is released later, so skipping this test would give its "
                                                "result away",
                                                quote(name)));
            } else {
                entries[index].needs.push_back(found->second);
            }
        }
    }
    const std::vector<std::size_t> cycle = find_cycle(entries);
    if (cycle.empty()) {
        return;
    }
    std::string chain;
    for (const std::size_t index : cycle) {
        chain += entries[index].name + " -> ";
    }
    reader.error(*written[cycle.front()].node,
                 fmt::format("needs forms a cycle: {}{}", chain, entries[cycle.front()].name));
}

} // namespace usbox
