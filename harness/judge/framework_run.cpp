#include "harness/judge/framework_run.hpp"

#include "harness/judge/framework_hooks.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr Bytes max_size = mebibytes(64); // Of all the files together.
constexpr std::size_t max_names = 100'000;

// Empty for anything but a folder.
std::vector<std::string> names_in(const Executor& executor, const fs::path& folder) {
    try {
        return executor.list_folder(Side::program, folder.empty() ? "." : folder.native());
    } catch (const std::system_error& error) {
        const int code = error.code().value();
        if (code != ENOTDIR && code != ELOOP && code != ENOENT && code != EACCES && code != ENAMETOOLONG) {
            throw;
        }
        return {};
    }
}

// Each folder is reached through its parent's listing, so no link is followed.
std::vector<std::string> paths_matching(const std::string& pattern, const Executor& executor) {
    if (!is_glob(pattern)) {
        return {pattern};
    }
    const fs::path root = glob_root(pattern) / "";
    std::vector<std::string> matches;
    std::vector<fs::path> paths{fs::path()};
    for (std::size_t next = 0; next < paths.size(); ++next) {
        for (const std::string& name : names_in(executor, paths[next])) {
            const std::string path = paths[next] / name;
            if (path == pattern || glob_matches(pattern, path)) {
                matches.push_back(path);
            } else if (path.starts_with(root.native()) || root.native().starts_with(path + "/")) {
                paths.emplace_back(path);
            }
        }
        if (paths.size() + matches.size() > max_names) {
            throw std::invalid_argument(fmt::format("is among more than {} files", max_names));
        }
    }
    std::ranges::sort(matches, natural_less);
    return matches;
}

// Throws std::invalid_argument, with what is wrong.
std::vector<UnitCase> cases_in(const std::string& pattern, const Executor& executor) {
    std::vector<UnitCase> cases;
    std::optional<Bytes> size;
    for (const std::string& path : paths_matching(pattern, executor)) {
        const WrittenFile file = executor.read_file(Side::program, path);
        if (file.state != WrittenFile::State::regular) {
            continue;
        }
        size = Bytes{size.value_or(Bytes{}).count + file.contents.bytes().size()};
        if (*size > max_size) {
            throw std::invalid_argument("is larger than " + to_string(max_size));
        }
        std::ranges::move(read_unit_report(file.contents.bytes()), std::back_inserter(cases));
    }
    if (!size) {
        throw std::invalid_argument("was not written");
    }
    return cases;
}

} // namespace

void read_reports(const UnitReport& report, const Executor& executor, FrameworkRun& run) {
    try {
        std::vector<UnitCase> cases = cases_in(report.file, executor);
        if (executor.read_file(Side::program, marks_file).state == WrittenFile::State::regular) {
            apply_marks(cases_in(marks_file, executor), cases);
        }
        // pytest leaves one without a name for the test that it was interrupted in.
        std::erase_if(cases, [](const UnitCase& unit) { return unit.name.empty() && !unit.went_wrong(); });
        run.cases = std::move(cases);
    } catch (const std::invalid_argument& problem) {
        run.problem = problem.what();
    }
}

void check_for_missing_framework(const Step& step, std::string_view errors,
                                 std::span<const Language> languages) {
    const auto* command = std::get_if<CommandLine>(&step.launch);
    if (command == nullptr) {
        return;
    }
    const std::string text = fmt::format("{}", fmt::join(fill_words(command->words, {}), " "));
    for (const Language& language : languages) {
        if (!language.missing_module) {
            continue;
        }
        const auto module = language.missing_module->capture(errors);
        if (module && text.find(" " + *module) != std::string::npos) {
            throw std::runtime_error(fmt::format("the sandbox's {} has no module {}; install it, or add an "
                                                 "environment that has it to `mounts:`",
                                                 language.name, *module));
        }
    }
}

} // namespace usbox
