#pragma once

// Each works in an empty folder, and prints a Markdown table. Times are compared only within one run.

#include "tests/bench/support.hpp"

namespace usbox::bench {

void time_cases(const fs::path& folder, int count);
void time_kinds(const fs::path& folder, int count);
void time_growth(const fs::path& folder, int count);
void time_start(const fs::path& folder, int count);
void time_scope(const fs::path& folder, int count);
void time_cpp_class(const fs::path& folder, int students);
void time_python_class(const fs::path& folder, int students);
void time_calls_class(const fs::path& folder, int students);
void time_pytest_class(const fs::path& folder, int students);
void time_numpy_class(const fs::path& folder, int students);
void time_java_class(const fs::path& folder, int students);
void time_c_class(const fs::path& folder, int students);
void time_sleepers(const fs::path& folder, int wall_seconds);
void time_intake(const fs::path& folder, int students);
void time_merge(const fs::path& folder, int count);
void time_reports(const fs::path& folder, int students);
void measure_accuracy(const fs::path& folder, int count);
void time_class(const fs::path& folder, int students);
void time_generated(const fs::path& folder, int students);
void time_stragglers(const fs::path& folder, int students);
void time_comparison(const fs::path& folder, int rounds);
void time_enforcement(const fs::path& folder, int count);
void run_under_load(const fs::path& folder, int count);
void grade_repeatedly(const fs::path& folder, int count);
void soak(const fs::path& folder, int count, const Words& options);

} // namespace usbox::bench
