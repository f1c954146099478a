#pragma once

// Drives the real program, in a workspace where bin/ holds the target programs.

#include "tests/workspace.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace usbox::testing {

using Words = std::vector<std::string>;
Words operator+(Words left, const Words& right);

// One test of results.json.
struct Row {
    std::string name;
    std::string status;
    std::string verdict; // Empty for null, as is `signal`.
    std::string signal;
    std::string message;
    std::string details;
    std::string output;
    std::string errors;
    int exit_code = -1;
    double wall_s = 0;
    double cpu_s = 0;
    double memory_mib = 0;
    double points = 0;
    double max_points = 0;
};

struct Student {
    std::string id;
    std::optional<double> score;
    std::string notes; // As JSON text.
};

struct Finished {
    int code = -1; // 128 plus the signal, if it died of one.
    std::string out;
    std::string err;
    std::string json; // results.json
    std::vector<Row> rows;
    std::vector<Student> students;
    double peak_mib = 0;

    // Throws if there is no such test.
    const Row& operator[](const std::string& name) const;
    [[nodiscard]] Words names() const;
    // The JSON text of what `pointer` names in results.json.
    [[nodiscard]] std::string at(const std::string& pointer) const;
};
std::string json_at(const std::string& json, const std::string& pointer);

// Checks the exit code, and shows all that was printed if it is another.
::testing::AssertionResult exits(const Finished& finished, int code);

// A host and a mode to test in.
struct Setting {
    const char* name = "default";
    const char* isolation = ""; // As it must be reported. Empty for any.
    Words options;              // For the harness.
    Words restrictions;         // For the restrict tool.

    [[nodiscard]] bool is_nobody() const;
    [[nodiscard]] bool is(std::string_view mode) const { return isolation == mode; }
};
// Those of `namespaces` and `landlock` isolation, and those with `basic` too.
std::vector<Setting> isolating_settings();
std::vector<Setting> all_settings();

// A child of the test. It is killed if it is dropped before its end.
class Process {
public:
    Process(const Workspace& workspace, const Words& command, std::string_view input, std::string out_folder);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t pid() const { return pid_; }
    Finished wait();

private:
    const Workspace& workspace_;
    std::string out_folder_;
    std::string earlier_; // The results.json that was there already.
    os::Fd out_;
    os::Fd err_;
    pid_t pid_;
};

// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);
// The processes that have `word` as one of their arguments.
std::vector<pid_t> processes_with(const std::string& word);

class HarnessTest : public ::testing::Test {
protected:
    HarnessTest();
    // Skips the test if the host cannot give the setting, unless USBOX_TEST_ALL_MODES is set.
    void SetUp() override;

    // As the setting's user and host, in the workspace.
    [[nodiscard]] Process start(const Words& command, std::string_view input = {},
                                const std::string& out = "out") const;
    [[nodiscard]] Finished harness(const Words& arguments, std::string_view input = {}) const;
    // Writes suite.yaml, and runs it with its reports in out/.
    [[nodiscard]] Process start_suite(const std::string& yaml, const Words& options = {}) const;
    [[nodiscard]] Finished run(const std::string& yaml, const Words& options = {}) const {
        return start_suite(yaml, options).wait();
    }
    [[nodiscard]] Finished run_file(const std::string& file, const Words& options = {}) const;
    // Copies a file or folder of suites/ into the workspace.
    void copy_example(const std::string& name) const;
    // Occurs in no other test's arguments.
    [[nodiscard]] std::string marker() const { return files.path().filename(); }

    Workspace files;
    Setting setting;
};

class InEachSetting : public HarnessTest, public ::testing::WithParamInterface<Setting> {
protected:
    InEachSetting() { setting = GetParam(); }
};
inline std::string name_of_setting(const ::testing::TestParamInfo<Setting>& info) {
    return info.param.name;
}
inline void PrintTo(const Setting& setting, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << setting.name;
}

// The first of `paths` that is missing from this host.
std::optional<std::string> first_missing(const Words& paths);
#define SKIP_WITHOUT(...)                                                                                    \
    if (const auto missing = first_missing({__VA_ARGS__}))                                                   \
    GTEST_SKIP() << "needs " << *missing

} // namespace usbox::testing
