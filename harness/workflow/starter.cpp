#include "harness/workflow/starter.hpp"

#include "harness/os/file.hpp"
#include "harness/workflow/requests.hpp"

#include <fmt/core.h>

namespace usbox {

// The files of suites/starter, and the schema.
extern const std::string_view suite_yaml, sum_sh, large_in, large_ans, negative_in, negative_ans,
    suite_schema_json;

std::vector<std::filesystem::path> write_starter_suite(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    const std::vector<std::pair<fs::path, std::string_view>> files{{"suite.yaml", suite_yaml},
                                                                   {"solution/sum.sh", sum_sh},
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
