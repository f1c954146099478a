#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/model/text.hpp"
#include "harness/os/file.hpp"

#include <fmt/core.h>

namespace usbox {

// The files of suites/starter, and the schema.
extern const std::string_view suite_yaml, sum_sh, large_in, large_ans, negative_in, negative_ans,
    suite_schema_json;

ExitCode perform(const InitCommand& command) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::path(".") / command.folder;
    const std::vector<std::pair<fs::path, std::string_view>> files{
        {folder / "suite.yaml", suite_yaml},
        {folder / "solution/sum.sh", sum_sh},
        {folder / "cases/large.in", large_in},
        {folder / "cases/large.ans", large_ans},
        {folder / "cases/negative.in", negative_in},
        {folder / "cases/negative.ans", negative_ans},
        {folder / "suite.schema.json", suite_schema_json}};
    // The suite would take in whatever else its folders held.
    for (const auto& [path, text] : files) {
        const fs::path top = folder / *path.lexically_relative(folder).begin();
        if (std::error_code missing; fs::exists(fs::symlink_status(top, missing))) {
            throw UsageError(fmt::format("{} is already there, so nothing was written; name a new folder",
                                         top.lexically_normal().native()));
        }
    }
    const TerminalStyle style = style_of_stdout();
    for (const auto& [path, text] : files) {
        if (std::error_code error; !fs::create_directories(path.parent_path(), error) && error) {
            throw UsageError(
                fmt::format("cannot create {}: {}", path.parent_path().native(), error.message()));
        }
        os::replace_file(path, text);
        print(heading(style, Colour::green, "Created") + visible_line(path.lexically_normal().native()) +
              "\n");
    }
    const fs::path& suite = files.front().first;
    print(fmt::format(
        "{}{} {}\n", heading(style, Colour::cyan, "Next"), shell_word(command.program),
        shell_word((command.folder.starts_with('-') ? suite : suite.lexically_normal()).native())));
    return ExitCode::success;
}

} // namespace usbox
