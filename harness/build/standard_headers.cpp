#include "harness/build/standard_headers.hpp"

#include "harness/os/file.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <functional>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Not <cassert>, which is meant to differ each time that it is included.
bool is_standard(std::string_view header) {
    static const Pattern names(
        R"(\A(bits/stdc\+\+\.h|algorithm|any|array|atomic|bit|bitset|charconv|chrono|complex|concepts|)"
        R"(condition_variable|deque|exception|filesystem|format|forward_list|fstream|functional|future|)"
        R"(initializer_list|iomanip|ios|iostream|istream|iterator|limits|list|map|memory|mutex|numbers|numeric|)"
        R"(optional|ostream|queue|random|ranges|regex|set|span|sstream|stack|stdexcept|string|string_view|thread|)"
        R"(tuple|type_traits|unordered_map|unordered_set|utility|valarray|variant|vector|)"
        R"(c(ctype|float|limits|math|stddef|stdint|stdio|stdlib|string|time))\z)");
    return names.found_in(header);
}

// These neither change the others, nor are changed by them.
bool is_bystander(std::string_view header) {
    static const Pattern names(
        R"(\A(cassert|(assert|ctype|float|limits|math|stdint|stdio|stdlib|string|time)\.h)\z)");
    return names.found_in(header);
}

// Under tight limits, what a precompiled header saves could decide the verdict.
bool has_room_to_spare(const Limits& limits) {
    return (!limits.memory || limits.memory >= build_limits.memory) &&
           (!limits.wall || limits.wall >= build_limits.wall) && !limits.cpu && !limits.address_space;
}

bool has_plain_flags(const CommandLine& build) {
    static const Pattern plain(
        R"(\A(c\+\+|g\+\+|-std=\S+|-O\w?|-W[\w=+-]+|-g|-pthread|-pedantic\S*|-static|-lm|-o|main)\z)");
    return build.environment.empty() &&
           std::ranges::count(build.words, Template(Slot::sources).pieces(), &Template::pieces) == 1 &&
           std::ranges::all_of(build.words, [](const Template& word) {
               return word.is_fixed() ? plain.found_in(word.fill())
                                      : word.pieces() == Template(Slot::sources).pieces();
           });
}

} // namespace

HeaderSet leading_headers(std::string_view source) {
    // A backslash could continue a line, and a lone carriage return could end one.
    static const BytePattern opening(
        R"((?:\xef\xbb\xbf)?(?:\s|//[^\\\r\n]*\r?\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*)"
        R"(#[ \t]*include[ \t]*<(?P<name>[\w./+]+)>[ \t]*(?://[^\\\r\n]*)?\r?\n(?P<rest>.*))");
    constexpr std::size_t most_read = 4096;
    HeaderSet headers;
    std::string rest(source.substr(0, most_read));
    while (auto found = opening.match(rest)) {
        if (const std::string& name = found->at("name"); is_standard(name)) {
            headers.insert(name);
        } else if (!is_bystander(name)) {
            break;
        }
        rest = std::move(found->at("rest"));
    }
    return headers;
}

HeaderSet leading_headers(const Recipe& recipe) {
    if (recipe.language == nullptr || !recipe.language->mechanisms.contains(Mechanism::precompiled_headers) ||
        recipe.build == nullptr || !has_plain_flags(*recipe.build) ||
        !has_room_to_spare(recipe.program->limits) || !recipe.environment.empty() ||
        !recipe.program->sanitizers.empty()) {
        return {};
    }
    std::optional<HeaderSet> shared;
    for (const fs::path name : recipe.bindings.at(Slot::sources)) {
        const auto file = std::ranges::find(recipe.files, name.lexically_normal(), &Placement::name);
        const HeaderSet own =
            leading_headers(file != recipe.files.end() ? os::try_read(file->source).value_or("") : "");
        shared = shared.value_or(own);
        std::erase_if(*shared, [&](const std::string& header) { return !own.contains(header); });
    }
    return shared.value_or(HeaderSet());
}

int weight_of(const HeaderSet& headers) {
    if (headers.contains("bits/stdc++.h")) {
        return 30;
    }
    // The streams share most of what they include, and that takes in much of the rest.
    const auto is_stream = [](const std::string& name) {
        return name.ends_with("stream") || name == "iomanip";
    };
    const auto is_small = [](const std::string& name) {
        return name.starts_with('c') && name != "cmath" && name != "chrono";
    };
    return (std::ranges::any_of(headers, is_stream) ? 7 : 0) +
           static_cast<int>(std::ranges::count_if(headers, std::not_fn(is_small)));
}

std::vector<HeaderSet> worth_precompiling(std::span<const HeaderSet> builds) {
    constexpr std::size_t most_sets = 6;
    constexpr int cost_in_builds = 3;
    // What one build has in common with the next is likely to be what many have.
    std::set<HeaderSet> candidates(builds.begin(), builds.end());
    for (std::size_t index = 1; index < builds.size(); ++index) {
        HeaderSet shared;
        std::ranges::set_intersection(builds[index - 1], builds[index], std::inserter(shared, shared.end()));
        candidates.insert(shared);
    }
    std::vector<int> saved(builds.size());
    const auto gain_of = [&](const HeaderSet& set) {
        const int weight = weight_of(set);
        int gain = -cost_in_builds * weight;
        for (std::size_t index = 0; index < builds.size(); ++index) {
            gain += std::ranges::includes(builds[index], set) ? std::max(weight - saved[index], 0) : 0;
        }
        return gain;
    };
    std::vector<HeaderSet> chosen;
    while (chosen.size() < most_sets && !candidates.empty()) {
        const HeaderSet& best = *std::ranges::max_element(candidates, {}, gain_of);
        if (gain_of(best) <= 0) {
            break;
        }
        for (std::size_t index = 0; index < builds.size(); ++index) {
            saved[index] =
                std::max(saved[index], std::ranges::includes(builds[index], best) ? weight_of(best) : 0);
        }
        chosen.push_back(best);
    }
    return chosen;
}

} // namespace usbox
