#pragma once

// An earlier run's results.json.

#include "harness/model/result.hpp"

#include <filesystem>
#include <map>
#include <string_view>

namespace usbox {

// In the message of a test that fails for its growth. Its verdict, ok, does not tell it from a test that was
// meant to get another verdict.
inline constexpr std::string_view growth_phrase = "stayed past the threshold";

struct EarlierRun {
    struct Result {
        Status status{};
        double points = 0;
        double max_points = 0;
        Duration cpu{};
        Bytes memory;
        Verdict verdict = Verdict::ok; // Also if it has none.
        bool was_signalled = false;
        bool is_known_failure = false;
        bool only_grew = false; // It failed for nothing but the growth of its CPU time or memory.
        Counting counting = Counting::regular;
        double stake = 0; // The most that it could earn or cost, unless it is regular.
        // A checker's own score. At most one is there.
        std::optional<double> credit_share;
        std::optional<double> credit_points;
    };
    using Results = std::map<std::string, Result>; // By visible name.

    std::string suite;
    bool is_whole_class = false; // Graded in full.
    std::map<std::string, std::optional<double>> scores;
    std::map<std::string, Results> results; // By submission. Those of a plain run are under "".

    // Throws InputError.
    static EarlierRun read(const std::filesystem::path& file);
};

} // namespace usbox
