#include "tests/e2e/harness.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <csignal>
#include <thread>

#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/wait.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

bool anyone_can_reach(const fs::path& folder) {
    return (fs::status(folder).permissions() & fs::perms::others_exec) != fs::perms::none &&
           (folder == "/" || anyone_can_reach(folder.parent_path()));
}

// The programs beside this one, or copies of them where other users could not reach those.
fs::path programs_folder() {
    static const fs::path built = fs::read_symlink("/proc/self/exe").parent_path();
    if (anyone_can_reach(built)) {
        return built;
    }
    static const Workspace copies;
    for (const fs::directory_entry& entry : fs::directory_iterator(built)) {
        const fs::path copy = copies.path() / entry.path().filename();
        if (entry.is_regular_file() && ::access(entry.path().c_str(), X_OK) == 0 &&
            !copy.native().ends_with("-tests") && !fs::exists(copy)) {
            os::copy_file(os::open(entry.path(), O_RDONLY), AT_FDCWD, copy);
        }
    }
    return copies.path();
}

template <typename Value>
Value field(const Json& test, const char* key, Value otherwise) {
    return test.contains(key) && !test.at(key).is_null() ? test.at(key).get<Value>() : std::move(otherwise);
}

std::vector<Student> read_students(const Json& results) {
    std::vector<Student> students;
    for (const Json& student : results.at("submissions")) {
        const Json& score = student.at("score");
        students.push_back({.id = student.at("id"),
                            .score = score.is_null() ? std::nullopt : std::optional(score.get<double>()),
                            .notes = student.at("notes").dump()});
    }
    return students;
}

std::vector<Row> read_rows(const Json& results) {
    std::vector<Row> rows;
    for (const Json& test : results.at("tests")) {
        const auto text = [&](const char* key) { return field<std::string>(test, key, ""); };
        rows.push_back({.name = text("name"),
                        .status = text("status"),
                        .verdict = text("verdict"),
                        .signal = text("signal"),
                        .message = text("message"),
                        .details = text("details"),
                        .output = text("stdout"),
                        .errors = text("stderr"),
                        .exit_code = field(test, "exit_code", -1),
                        .wall_s = field(test, "wall_s", 0.0),
                        .cpu_s = field(test, "cpu_s", 0.0),
                        .memory_mib = field(test, "memory_bytes", 0.0) / (1 << 20),
                        .points = field(test, "points", 0.0),
                        .max_points = field(test, "max_points", 0.0)});
    }
    return rows;
}

} // namespace

Words operator+(Words left, const Words& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

const Row& Finished::operator[](const std::string& name) const {
    const auto found = std::ranges::find(rows, name, &Row::name);
    if (found == rows.end()) {
        throw std::runtime_error("no result is called " + name + "\n" + out + err);
    }
    return *found;
}

Words Finished::names() const {
    Words names(rows.size());
    std::ranges::transform(rows, names.begin(), &Row::name);
    return names;
}

std::string Finished::at(const std::string& pointer) const {
    return json_at(json, pointer);
}

std::string json_at(const std::string& json, const std::string& pointer) {
    return Json::parse(json).at(Json::json_pointer(pointer)).dump();
}

::testing::AssertionResult exits(const Finished& finished, int code) {
    if (finished.code == code) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "exit code " << finished.code << "\n"
                                         << finished.out << finished.err;
}

bool Setting::is_nobody() const {
    return std::ranges::count(restrictions, "--nobody") > 0;
}

std::vector<Setting> isolating_settings() {
    return {{"namespaces", "namespaces", {"--isolation", "namespaces"}, {}},
            {"namespaces_proc", "namespaces", {"--isolation", "namespaces", "--accounting", "proc"}, {}},
            {"landlock", "landlock", {"--isolation", "landlock"}, {}},
            {"container", "landlock", {}, {"--container"}},
            {"nobody_namespaces", "namespaces", {"--isolation", "namespaces"}, {"--nobody"}},
            {"nobody_landlock", "landlock", {"--isolation", "landlock"}, {"--nobody"}},
            {"nobody_container", "landlock", {}, {"--container", "--nobody"}}};
}

std::vector<Setting> all_settings() {
    std::vector<Setting> settings = isolating_settings();
    settings.push_back({"basic", "basic", {"--isolation", "basic"}, {}});
    settings.push_back({"nobody_basic", "basic", {"--isolation", "basic"}, {"--nobody"}});
    return settings;
}

Process::Process(const Workspace& workspace, const Words& command, std::string_view input,
                 std::string out_folder)
    : workspace_(workspace), out_folder_(std::move(out_folder)),
      earlier_(workspace.read(out_folder_ + "/results.json")), out_(os::make_memory_file("out")),
      err_(os::make_memory_file("err")) {

    const Words in_place = Words{"env", "-C", workspace.path(), "HOME=" + workspace / "home"} + command;
    pid_ = os::spawn(in_place, {os::sealed_copy(input).get(), out_.get(), err_.get()}, environ);
}

Process::~Process() {
    if (pid_ != 0) {
        ::kill(pid_, SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }
}

Finished Process::wait() {
    int status = 0;
    rusage usage{};
    ::wait4(std::exchange(pid_, 0), &status, 0, &usage);
    const std::string latest = workspace_.read(out_folder_ + "/results.json");
    const std::string json = latest == earlier_ ? "" : latest;
    const Json results = Json::parse(json.empty() ? R"({"tests": [], "submissions": []})" : json);
    return {.code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .out = os::read_all(out_),
            .err = os::read_all(err_),
            .json = json,
            .rows = read_rows(results),
            .students = read_students(results),
            .peak_mib = static_cast<double>(usage.ru_maxrss) / 1024};
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

std::vector<pid_t> processes_with(const std::string& word) {
    std::vector<pid_t> found;
    for (const std::string& name : os::list_directory("/proc")) {
        const auto pid = static_cast<pid_t>(os::leading_number(name));
        if (pid > 0 && os::try_read(os::proc_path(pid, "cmdline")).value_or("").find('\0' + word + '\0') !=
                           std::string::npos) {
            found.push_back(pid);
        }
    }
    return found;
}

std::optional<std::string> first_missing(const Words& paths) {
    const auto missing =
        std::ranges::find_if(paths, [](const std::string& path) { return !fs::exists(path); });
    return missing != paths.end() ? std::optional(*missing) : std::nullopt;
}

HarnessTest::HarnessTest() {
    fs::create_directory_symlink(programs_folder(), files / "bin");
}

void HarnessTest::SetUp() {
    if (setting.is_nobody() && ::geteuid() != 0) {
        GTEST_SKIP() << "only root can become nobody";
    }
    const Finished trial = harness(Words{"sandbox"} + setting.options + Words{"0", "0", "0", "true"});
    if (trial.code == 3 && ::secure_getenv("USBOX_TEST_ALL_MODES") == nullptr) {
        GTEST_SKIP() << trial.err;
    }
    ASSERT_TRUE(exits(trial, 0));
    ASSERT_THAT(trial.err, HasSubstr(setting.isolation + std::string(" isolation")));
}

Process HarnessTest::start(const Words& command, std::string_view input, const std::string& out) const {
    return {files, Words{"bin/restrict"} + setting.restrictions + Words{"--"} + command, input, out};
}

Finished HarnessTest::harness(const Words& arguments, std::string_view input) const {
    return start(Words{"bin/usbox-harness"} + arguments, input).wait();
}

Process HarnessTest::start_suite(const std::string& yaml, const Words& options) const {
    files.write("suite.yaml", yaml);
    return start(Words{"bin/usbox-harness", "suite.yaml", "--out", "out"} + setting.options + options);
}

Finished HarnessTest::run_file(const std::string& file, const Words& options) const {
    return harness(Words{file, "--out", "out"} + setting.options + options);
}

void HarnessTest::copy_example(const std::string& name) const {
    const fs::path suites = fs::read_symlink("/proc/self/exe").replace_filename("suites");
    if (!fs::is_directory(suites / name)) {
        files.write("suites/" + name, os::Contents::of(suites / name).bytes());
        return;
    }
    for (const std::string& child : os::list_directory(suites / name)) {
        copy_example(fs::path(name) / child);
    }
}

} // namespace usbox::testing
