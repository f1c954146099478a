#include "harness/model/audit.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace usbox {
namespace {

bool is_shorter(const CatchingInput& left, const CatchingInput& right) {
    return std::tie(left.length, left.entry, left.place) < std::tie(right.length, right.entry, right.place);
}

// Of each submission, by how many of the chosen inputs it is caught.
using Catches = std::unordered_map<std::string, std::size_t>;

std::size_t newly_caught_by(const CatchingInput& input, const Catches& caught) {
    const auto is_new = [&](const std::string& id) { return !caught.contains(id); };
    return static_cast<std::size_t>(std::ranges::count_if(input.catches, is_new));
}

std::vector<CatchingInput> without_the_needless(std::vector<CatchingInput> chosen, Catches caught) {
    const auto is_caught_twice = [&](const std::string& id) { return caught.at(id) > 1; };
    std::vector<CatchingInput> kept;
    for (CatchingInput& input : chosen) {
        if (!std::ranges::all_of(input.catches, is_caught_twice)) {
            kept.push_back(std::move(input));
            continue;
        }
        for (const std::string& id : input.catches) {
            --caught.at(id);
        }
    }
    return kept;
}

// Those that ran a program for someone, and that are nobody's only failure.
std::vector<std::string> redundant_tests_of(std::span<const Sheet> sheets,
                                            std::span<const std::size_t> generated) {
    std::vector<std::string> names;
    std::unordered_set<std::string_view> seen;
    std::unordered_set<std::string_view> only_failures;
    for (const Sheet& sheet : sheets) {
        std::vector<std::string_view> failures;
        for (const TestResult& result : sheet.tests) {
            if (!result.counts || std::ranges::count(generated, result.entry) > 0) {
                continue;
            }
            if (result.exit && seen.insert(result.name).second) {
                names.push_back(result.name);
            }
            if (result.status == Status::failed) {
                failures.push_back(result.name);
            }
        }
        if (failures.size() == 1) {
            only_failures.insert(failures.front());
        }
    }
    std::erase_if(names, [&](const std::string& name) { return only_failures.contains(name); });
    return names;
}

} // namespace

Audit joined(Audit audit, const Audit& other) {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> known;
    for (const CatchingInput& input : audit.inputs) {
        known.emplace(std::pair(input.entry, input.place), known.size());
    }
    for (const CatchingInput& input : other.inputs) {
        const auto same = known.find({input.entry, input.place});
        if (same == known.end()) {
            audit.inputs.push_back(input);
        } else {
            std::ranges::copy(input.catches, std::back_inserter(audit.inputs[same->second].catches));
        }
    }
    return audit;
}

std::vector<CatchingInput> few_that_catch_all(std::vector<CatchingInput> inputs) {
    std::ranges::sort(inputs, is_shorter);
    Catches caught;
    const auto gain = [&](const CatchingInput& input) { return newly_caught_by(input, caught); };
    std::vector<CatchingInput> chosen;
    while (!inputs.empty()) {
        const auto best = std::ranges::max_element(inputs, {}, gain);
        if (gain(*best) == 0) {
            break;
        }
        for (const std::string& id : best->catches) {
            ++caught[id];
        }
        chosen.push_back(std::move(*best));
        inputs.erase(best);
    }
    return without_the_needless(std::move(chosen), std::move(caught));
}

Audit concluded(Audit audit, std::span<const Sheet> sheets) {
    audit.inputs = few_that_catch_all(std::move(audit.inputs));
    std::set<std::string_view> caught;
    for (CatchingInput& input : audit.inputs) {
        std::ranges::sort(input.catches);
        caught.insert(input.catches.begin(), input.catches.end());
    }
    audit.missed = {caught.begin(), caught.end()};
    audit.redundant_tests = redundant_tests_of(sheets, audit.entries);
    return audit;
}

} // namespace usbox
