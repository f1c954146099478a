#include "harness/workflow/autograder.hpp"

#include "harness/intake/gradescope_metadata.hpp"
#include "harness/load/load.hpp"
#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/durations.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/packing.hpp"
#include "harness/workflow/requests.hpp"
#include "harness/workflow/zip.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {

// The files of these names beside this one.
extern const std::string_view gradescope_setup_sh;
extern const std::string_view gradescope_run_sh;

namespace {

namespace fs = std::filesystem;

// All that the suite names, and nothing else that lies beside it, such as last year's class.
std::set<fs::path> files_of(const Suite& suite) {
    for (const fs::path& mount : suite.mounts) {
        require_system_mount(suite, mount);
    }
    std::set<fs::path> files;
    for (const auto& [folder, names] : suite.secrets.folders()) {
        for (const std::string& name : names) {
            files.insert(folder + name);
        }
    }
    files.insert(suite.other_files.begin(), suite.other_files.end());
    files.insert(suite.folder / suite.file.filename());
    std::set<fs::path> inner;
    for (const fs::path& file : files) {
        if (const std::optional<fs::path> name = packed_name(suite, file)) {
            inner.insert(*name);
        }
    }
    return inner;
}

std::string packages_for(const Suite& suite) {
    std::set<std::string> tools;
    const auto add = [&](const CommandLine& command) {
        tools.insert(command.tools.begin(), command.tools.end());
        tools.insert(command.words.empty() ? "" : command.words.front().fill());
    };
    for (std::size_t index = 0; index < suite.programs.size(); ++index) {
        const Program& program = suite.programs[index];
        add(program.build.value_or(CommandLine{}));
        std::string names;
        for (const auto* files : {&program.sources, &program.files, &suite.reference.programs[index].files}) {
            std::ranges::for_each(*files, [&](const Placement& file) { names += file.name.native() + "\n"; });
        }
        names += fmt::format("{}\n{}\n", fmt::join(program.wanted.required, "\n"),
                             fmt::join(program.wanted.one_of, "\n"));
        for (const Language& language : suite.languages) {
            if (program.language == language.name ||
                std::ranges::any_of(language.extensions, [&](const std::string& end) {
                    return names.find(end + "\n") != std::string::npos;
                })) {
                tools.insert(language.tools.begin(), language.tools.end());
            }
        }
    }
    std::map<std::string, std::string> packages;
    for (const Language& language : suite.languages) {
        packages.insert(language.debian_packages.begin(), language.debian_packages.end());
    }
    std::string lines;
    for (const auto& [tool, package] : packages) {
        if (tools.contains(tool)) {
            lines += fmt::format("{} {}\n", tool, package);
        }
    }
    return lines;
}

// The seconds after which the harness is told to stop, and then those after which it is killed.
std::string schedule_for(std::chrono::seconds timeout) {
    const std::chrono::seconds margin = std::min<std::chrono::seconds>(timeout / 4, std::chrono::minutes(1));
    return fmt::format("{} {}\n", (timeout - margin).count(), (margin / 2).count());
}

// A value for TZ with the course's offset at the due date, since the platform's image may know no zone by
// name. Empty if this host does not know the offset.
std::string zone_for(const Suite& suite) {
    if (!suite.due) {
        return {};
    }
    const std::chrono::sys_seconds roughly(suite.due->time_since_epoch());
    const std::optional<std::chrono::seconds> rough_offset = host_time_zone(roughly);
    if (!rough_offset) {
        return {};
    }
    const std::chrono::seconds offset = host_time_zone(roughly - *rough_offset).value_or(*rough_offset);
    const std::chrono::hh_mm_ss<std::chrono::seconds> parts(offset);
    // POSIX counts westwards.
    return fmt::format("COURSE{}{}:{:02}", parts.is_negative() ? '+' : '-', parts.hours().count(),
                       parts.minutes().count());
}

std::string pack_autograder(const Suite& suite, const std::optional<fs::path>& setup,
                            std::chrono::seconds timeout) {
    constexpr mode_t program = S_IFREG | S_IRWXU;
    constexpr mode_t data = S_IFREG | S_IRUSR | S_IWUSR;
    Zip zip;
    zip.add("setup.sh", gradescope_setup_sh, program);
    zip.add("run_autograder", gradescope_run_sh, program);
    zip.add("suite-name", suite.file.filename().native(), data);
    zip.add("packages", packages_for(suite), data);
    zip.add("schedule", schedule_for(timeout), data);
    zip.add("time-zone", zone_for(suite), data);
    if (setup) {
        zip.add("instructor-setup.sh", os::Contents::of(*setup).bytes(), data);
    }
    std::string executables;
    for (const fs::path& name : files_of(suite)) {
        const fs::path file = suite.folder / name;
        const std::string packed = ("suite" / name).lexically_normal();
        if (fs::is_directory(file)) {
            zip.add(packed, {}, S_IFDIR | S_IRWXU);
            continue;
        }
        const bool runs = is_executable(file);
        zip.add(packed, os::Contents::of(file).bytes(), runs ? program : data);
        executables += runs ? packed + '\0' : "";
    }
    zip.add("executables", executables, data);
    for (const auto& [name, file] : own_programs()) {
        zip.add("harness/" + name, os::Contents::of(file).bytes(), program);
    }
    return zip.finish();
}

} // namespace

void write_autograder(const fs::path& suite_file, const std::optional<fs::path>& setup,
                      std::string_view timeout, const fs::path& zip_file) {
    const std::optional<std::chrono::seconds> period = parse_period(timeout);
    if (!period || *period < std::chrono::seconds(10)) {
        throw UsageError(fmt::format(
            "--timeout takes a time of 10s or more with its unit, such as 20m, not {}", quote(timeout)));
    }
    if (setup && !fs::is_regular_file(*setup)) {
        throw UsageError(fmt::format("--setup: {} is not a file", setup->native()));
    }
    os::replace_file(zip_file,
                     pack_autograder(load_suite(suite_file, {.for_grading = true}), setup, *period));
}

} // namespace usbox
