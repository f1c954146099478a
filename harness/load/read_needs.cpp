#include "harness/load/read_needs.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

// For each entry, how many of its needs can never be met, because they are in a cycle or wait on one.
std::vector<std::size_t> count_unmet_needs(std::span<const Entry> entries) {
    std::vector<std::size_t> unmet(entries.size());
    std::vector<std::vector<std::size_t>> followers(entries.size());
    std::vector<std::size_t> ready;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        unmet[index] = entries[index].needs.size();
        for (const std::size_t need : entries[index].needs) {
            followers[need].push_back(index);
        }
        if (unmet[index] == 0) {
            ready.push_back(index);
        }
    }
    for (std::size_t next = 0; next < ready.size(); ++next) {
        for (const std::size_t follower : followers[ready[next]]) {
            --unmet[follower];
            if (unmet[follower] == 0) {
                ready.push_back(follower);
            }
        }
    }
    return unmet;
}

// The entries of one cycle, each of which needs the next. Empty if there is no cycle.
std::vector<std::size_t> find_cycle(std::span<const Entry> entries) {
    const std::vector<std::size_t> unmet = count_unmet_needs(entries);
    const auto most = std::ranges::max_element(unmet);
    if (most == unmet.end() || *most == 0) {
        return {};
    }
    // Following unmet needs leads into a cycle, and then round it.
    std::vector<std::size_t> path;
    std::set<std::size_t> seen;
    auto index = static_cast<std::size_t>(most - unmet.begin());
    while (seen.insert(index).second) {
        path.push_back(index);
        index =
            *std::ranges::find_if(entries[index].needs, [&](std::size_t need) { return unmet[need] > 0; });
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
