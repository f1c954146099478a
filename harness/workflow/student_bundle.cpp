#include "harness/workflow/student_bundle.hpp"

#include "harness/load/excerpt_suite.hpp"
#include "harness/load/load.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/lease.hpp"
#include "harness/suite/open_entries.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/calibration.hpp"
#include "harness/workflow/packing.hpp"
#include "harness/workflow/zip.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <sys/utsname.h>

namespace usbox {

// The file of this name beside this one.
extern const std::string_view student_run_sh;

namespace {

namespace fs = std::filesystem;

constexpr const char* suite_name = "suite.yaml";
constexpr std::string_view readme = R"(These are the open tests of {}. To run them on your work:

    sh run-tests FOLDER

It prints the feedback that grading would give for these tests, and changes nothing in FOLDER. Grading may
have more tests. You need Linux, or WSL 2 on Windows, and the compiler or interpreter that the course uses.
Time limits were set for the grading machine, and yours may be slower.
)";

bool learns_from_the_reference(const Entry& entry) {
    return !entry.generator && (!entry.calls.empty() || entry.report || entry.has_relative_limits());
}

Suite calibrated(Suite suite, const fs::path& scratch, Observer& observer, const std::stop_token& interrupt) {
    // No generated test is handed out.
    std::erase_if(suite.tests,
                  [&](const Test& test) { return suite.entries[test.entry].generator != nullptr; });
    if (!suite.has_reference || std::ranges::none_of(suite.entries, learns_from_the_reference)) {
        return suite;
    }
    const SuiteRequest request;
    Sandboxes sandboxes(request.modes);
    sandboxes.require();
    OutputFolder folder(scratch / "out");
    const Context context{
        .folder = folder, .sandboxes = sandboxes, .observer = observer, .interrupt = interrupt};
    SuiteRunner runner(request, suite, context, suite.secrets);
    return calibrate(suite, runner).suite;
}

std::set<fs::path> shared_files(const BundleRequest& request, const Suite& suite) {
    std::set<fs::path> files;
    for (const std::string& name : request.shared) {
        if (!fs::is_regular_file(suite.folder / name)) {
            throw UsageError(fmt::format("--share: the suite's folder has no file {}", quote(name)));
        }
        files.insert(fs::canonical(suite.folder / name));
    }
    return files;
}

// A folder that holds no file of the open entries would otherwise be missing.
std::set<fs::path> folders_of(const Suite& suite, const OpenEntries& open) {
    std::set<fs::path> placed;
    for (const std::size_t entry : open.entries) {
        std::ranges::transform(suite.entries[entry].files, std::inserter(placed, placed.end()),
                               [](const Placement& file) { return file.name.filename(); });
    }
    std::set<fs::path> folders;
    for (const fs::path& path : suite.other_files) {
        if (placed.contains(path.filename()) && fs::is_directory(path)) {
            folders.insert(path);
        }
    }
    for (const Test& test : suite.tests) {
        if (open.entries.contains(test.entry) && test.data && test.data->folder) {
            folders.insert(test.data->folder->path);
        }
    }
    return folders;
}

void lay_out(const Suite& suite, const OpenEntries& open, const fs::path& folder) {
    for (const fs::path& mount : suite.mounts) {
        require_system_mount(suite, mount);
    }
    fs::create_directories(folder);
    for (const fs::path& path : folders_of(suite, open)) {
        if (const std::optional<fs::path> name = packed_name(suite, path)) {
            fs::create_directories(folder / *name);
        }
    }
    for (const auto* files : {&open.data, &open.files}) {
        for (const fs::path& file : *files) {
            if (const std::optional<fs::path> name = packed_name(suite, file)) {
                fs::create_directories((folder / *name).parent_path());
                fs::copy_file(file, folder / *name, fs::copy_options::skip_existing);
            }
        }
    }
    os::replace_file(folder / suite_name, excerpt_of_suite(suite, open.entries));
}

std::vector<std::string> names_of_tests(const Suite& suite, const std::set<std::size_t>* entries) {
    std::vector<std::string> names;
    for (const Test& test : suite.tests) {
        if (entries == nullptr || entries->contains(test.entry)) {
            names.push_back(test.name);
        }
    }
    return names;
}

// Returns the number of its tests.
std::size_t check_bundle(const Suite& suite, const OpenEntries& open, const fs::path& folder) {
    const std::string refusal = fmt::format("{}: error: the open tests cannot stand by themselves",
                                            visible_line(suite.file.native()));
    std::vector<std::string> names;
    try {
        names = names_of_tests(load_suite(folder / suite_name, {.for_grading = true}), nullptr);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}:\n{}", refusal, error.what()));
    }
    if (names != names_of_tests(suite, &open.entries)) {
        throw InputError(refusal + ", as their globs would match other files");
    }
    return names.size();
}

// Empty if there is none.
std::string caveat_of(const OpenEntries& open) {
    if (open.conditional.empty()) {
        return {};
    }
    return fmt::format("In grading, these count only if tests pass that are not in the bundle: {}\n",
                       fmt::join(open.conditional, ", "));
}

std::string zip_of(const Suite& suite, const std::string& caveat, const fs::path& folder) {
    const std::string top = "open-tests/";
    constexpr mode_t program = S_IFREG | 0755;
    constexpr mode_t data = S_IFREG | 0644;
    Zip zip;
    zip.add(top + "README.txt", fmt::format(readme, visible_line(suite.name)), data);
    zip.add(top + "caveat.txt", caveat, data);
    zip.add(top + "run-tests", student_run_sh, program);
    std::string executables;
    const auto add_program = [&](const std::string& name, const fs::path& file) {
        zip.add(top + name, os::Contents::of(file).bytes(), program);
        executables += name + '\0';
    };
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
        const std::string name = "suite" / file.lexically_relative(folder);
        if (fs::is_directory(file)) {
            zip.add(top + name, {}, S_IFDIR | 0755);
        } else if (is_executable(file)) {
            add_program(name, file);
        } else {
            zip.add(top + name, os::Contents::of(file).bytes(), data);
        }
    }
    for (const auto& [name, file] : own_programs()) {
        add_program("harness/" + name, file);
    }
    utsname system{};
    ::uname(&system);
    zip.add(top + "processor", static_cast<const char*>(system.machine), data);
    zip.add(top + "usbox-executables", executables, data);
    return zip.finish();
}

} // namespace

BundleSummary write_student_bundle(const BundleRequest& request, Observer& observer,
                                   const std::stop_token& interrupt) {
    Suite loaded = load_suite(request.suite, {.for_grading = true});
    const std::set<fs::path> shared = shared_files(request, loaded);
    require_writable(request.zip);
    const os::LeasedDirectory scratch(fs::temp_directory_path(),
                                      [](const os::Fd& directory) { os::empty_directory(directory); });
    const Suite suite = calibrated(std::move(loaded), scratch.path(), observer, interrupt);
    const OpenEntries open = choose_open_entries(suite, shared);
    if (open.entries.empty()) {
        std::vector<std::string> lines{"the suite has no test that students may have"};
        lines.insert(lines.end(), open.left_out.begin(), open.left_out.end());
        throw InputError(fmt::format("{}: error: {}", visible_line(request.suite), fmt::join(lines, "\n  ")));
    }
    const fs::path folder = scratch.path() / "suite";
    lay_out(suite, open, folder);
    BundleSummary summary{
        .tests = check_bundle(suite, open, folder), .left_out = open.left_out, .caveat = caveat_of(open)};
    for (const fs::path& file : open.files) {
        if (const std::optional<fs::path> name = packed_name(suite, file)) {
            summary.files.push_back(visible_line(name->native()));
        }
    }
    os::replace_file(request.zip, zip_of(suite, summary.caveat, folder));
    return summary;
}

} // namespace usbox
