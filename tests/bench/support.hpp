#pragma once

#include "harness/model/units.hpp"

#include <filesystem>
#include <functional>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json_fwd.hpp>

namespace usbox::bench {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

inline constexpr int workers = 2;

// Our programs are beside this one.
std::string built(const char* name);
void write(const fs::path& path, std::string_view text);
// Writes 0.in, 0.ans... and a suite.yaml and CTest file that run `add` on them.
void write_cases(const fs::path& folder, int count);

// Throws unless it exits 0. Returns the peak memory of its largest process.
Bytes run(const Words& command);
// The commands that run the folder's suite.yaml, and that grade its class/.
Words harness(const fs::path& folder, const Words& options = {});
Words grader(const fs::path& folder, const Words& options = {});
nlohmann::json results_in(const fs::path& folder);
// Throws unless there are so many results, and each has passed.
void check_all_passed(const fs::path& folder, int count);
std::string modes_in(const fs::path& folder);

double seconds_for(const std::function<void()>& work);
// The median seconds of each. They take turns, so that a slow moment of the host's falls on both.
std::pair<double, double> race(int rounds, const std::function<void()>& one,
                               const std::function<void()>& other);
double median(std::vector<double> values);

} // namespace usbox::bench
