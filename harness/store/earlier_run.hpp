#pragma once

// An earlier run's results.json.

#include "harness/model/result.hpp"

#include <filesystem>
#include <map>

namespace usbox {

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
