#pragma once

// An earlier run's results.json, and what has changed since.

#include "harness/model/result.hpp"

#include <filesystem>
#include <functional>
#include <map>

namespace usbox {

struct EarlierRun {
    struct Result {
        Status status{};
        double points = 0;
        double max_points = 0;
        Duration cpu{};
        Bytes memory;
    };
    using Results = std::map<std::string, Result>; // By visible name.

    std::string suite;
    bool is_whole_class = false; // Graded in full.
    std::map<std::string, std::optional<double>> scores;
    std::map<std::string, Results> results; // By submission. Those of a plain run are under "".

    // Throws InputError.
    static EarlierRun read(const std::filesystem::path& file);
};

// A note for each student whose grade has moved, with the tests that moved it.
std::vector<std::string> describe_regrade(const EarlierRun& earlier, const Report& report);

struct Changes {
    std::vector<std::string> worse;
    std::vector<std::string> fixed;
    std::size_t known_failures = 0;
};
// `is_expected` says whether a test of the baseline's belongs in this run, which may be of only some.
Changes compare_with_baseline(const EarlierRun::Results& baseline, const Sheet& sheet,
                              const std::function<bool(const std::string&)>& is_expected);

} // namespace usbox
