#include "harness/suite/generator.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <random>
#include <tuple>
#include <unordered_set>

namespace usbox {

std::vector<Draw> draws_of(std::uint32_t seed, std::uint32_t count) {
    // The standard fixes this engine's numbers, so every host draws the same.
    std::mt19937 engine(seed);
    const std::uint32_t steps = std::max(count, 2U) - 1;
    std::vector<Draw> draws;
    draws.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        draws.push_back({.seed = 1 + static_cast<std::uint32_t>(engine() % largest_seed),
                         .size = 1 + (index * (largest_size - 1) + steps / 2) / steps});
    }
    return draws;
}

std::vector<GeneratedInput> smallest_first(std::vector<GeneratedInput> inputs) {
    std::ranges::sort(inputs, {}, [](const GeneratedInput& input) {
        return std::tuple(input.texts->input.size(), input.draw.size, input.draw.seed);
    });
    std::unordered_set<std::string_view> seen;
    std::vector<GeneratedInput> distinct;
    for (GeneratedInput& input : inputs) {
        if (seen.insert(input.texts->input).second) {
            distinct.push_back(std::move(input));
        }
    }
    return distinct;
}

std::optional<Call> call_printed_as(std::string_view text) {
    text = trim(text);
    if (text.empty() || text.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    const std::size_t last_line = text.rfind('\n') + 1;
    return Call{.setup = std::string(text.substr(0, last_line)),
                .expression = std::string(trim(text.substr(last_line)))};
}

Test with_input(const Generator& generator, Test test, std::size_t place) {
    if (generator.gives == Gives::call) {
        test.call = place;
    } else {
        test.data = Case{.texts = generator.inputs.at(place).texts};
    }
    return test;
}

bool is_advisory(const Suite& suite, std::size_t entry) {
    const Entry& own = suite.entries[entry];
    const bool is_worth_nothing = own.points && own.points->numerator == 0;
    const auto needs_it = [&](const Entry& other) { return std::ranges::count(other.needs, entry) > 0; };
    return own.generator && is_worth_nothing && std::ranges::none_of(suite.entries, needs_it);
}

} // namespace usbox
