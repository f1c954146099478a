#include "harness/workflow/starter.hpp"

#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/requests.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace usbox {

// The files of suites/starter, and the schema.
extern const std::string_view suite_yaml, sum_sh, large_in, large_ans, negative_in, negative_ans,
    suite_schema_json;
// Those of suites/languages/solutions.
extern const std::string_view sum_c, sum_cpp, sum_cs, sum_go, sum_hs, sum_java, sum_js, sum_kt, sum_ipynb,
    sum_ml, sum_py, sum_r, sum_rb, sum_rs;

namespace {

namespace fs = std::filesystem;

struct Solution {
    std::string_view language;
    std::string_view file;
    const std::string_view* text;
};

constexpr std::array<Solution, 15> solutions{{
    {"c", "sum.c", &sum_c},
    {"cpp", "sum.cpp", &sum_cpp},
    {"csharp", "Sum.cs", &sum_cs},
    {"go", "sum.go", &sum_go},
    {"haskell", "sum.hs", &sum_hs},
    {"java", "Sum.java", &sum_java},
    {"javascript", "sum.js", &sum_js},
    {"kotlin", "sum.kt", &sum_kt},
    {"notebook", "sum.ipynb", &sum_ipynb},
    {"ocaml", "sum.ml", &sum_ml},
    {"python", "sum.py", &sum_py},
    {"r", "sum.R", &sum_r},
    {"ruby", "sum.rb", &sum_rb},
    {"rust", "sum.rs", &sum_rs},
    {"shell", "sum.sh", &sum_sh},
}};

// A language is known by its name or its extension, and C++ and C# as they are written.
const Solution& solution_in(std::string_view language) {
    std::string name = ascii_lower(language);
    if (name == "c++") {
        name = "cpp";
    } else if (name == "c#") {
        name = "csharp";
    }
    for (const Solution& solution : solutions) {
        if (solution.language == name || solution.file.ends_with("." + name)) {
            return solution;
        }
    }
    throw UsageError("--language cannot be " + quote(language) + advice(name, starter_languages()));
}

std::string suite_for(const Solution& solution) {
    constexpr std::string_view written_for = "sum.sh";
    std::string suite(suite_yaml);
    suite.replace(suite.find(written_for), written_for.size(), solution.file);
    return suite;
}

} // namespace

std::vector<std::string_view> starter_languages() {
    std::vector<std::string_view> languages(solutions.size());
    std::ranges::transform(solutions, languages.begin(), &Solution::language);
    return languages;
}

std::vector<fs::path> write_starter_suite(const fs::path& folder, std::string_view language) {
    const Solution& solution = solution_in(language);
    const std::string suite = suite_for(solution);
    const std::vector<std::pair<fs::path, std::string_view>> files{
        {"suite.yaml", suite},
        {fs::path("solution") / solution.file, *solution.text},
        {"cases/large.in", large_in},
        {"cases/large.ans", large_ans},
        {"cases/negative.in", negative_in},
        {"cases/negative.ans", negative_ans},
        {"suite.schema.json", suite_schema_json}};
    // Not even a folder may be there already, since the suite would take in whatever else it held.
    for (const auto& [name, text] : files) {
        const fs::path top = folder / *name.begin();
        if (std::error_code missing; fs::exists(fs::symlink_status(top, missing))) {
            throw UsageError(fmt::format("{} is already there, so nothing was written; name a new folder",
                                         top.lexically_normal().native()));
        }
    }
    std::vector<fs::path> written;
    for (const auto& [name, text] : files) {
        const fs::path path = folder / name;
        std::error_code error;
        fs::create_directories(path.parent_path(), error);
        if (error) {
            throw UsageError(
                fmt::format("cannot create {}: {}", path.parent_path().native(), error.message()));
        }
        os::replace_file(path, text);
        written.push_back(path);
    }
    return written;
}

} // namespace usbox
