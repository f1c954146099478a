#pragma once

// Steers pytest, unittest, GoogleTest and JUnit through the environment alone, so that it does not matter
// which script or makefile starts them. hook_sources.hpp has the code that runs inside them.

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"
#include "harness/os/lease.hpp"

namespace usbox {

// What one more run of a framework is to do.
struct CaseSelection {
    std::vector<std::string> cases;
    std::set<std::string> groups; // Whose modules it needs to load. Empty if that is not known.
};

// Where Python's hooks leave what gradescope-utils' decorators say, in the working folder.
inline constexpr const char* marks_file = ".usbox-marks.xml";
// What they make there to show that they chose a run's cases.
inline constexpr const char* steered_file = ".usbox-steered";

// Makes GoogleTest run only these cases, if the step runs it.
void select_googletest_cases(Step& step, std::span<const std::string> cases);

// For the runs of one test.
class FrameworkHooks {
public:
    FrameworkHooks(const Plan& plan, Executor& executor, EventLog& log);

    // Whether the tests use gradescope-utils. Only then does a run of all the cases need hooks.
    [[nodiscard]] bool reads_marks() const { return reads_marks_; }
    // Whether the tests' files have the words that hide a case. A case that crashes never says so itself.
    [[nodiscard]] bool may_hide_cases() const;

    // The working folder's files for a run of `selection`, or of all the cases if that is null. They last
    // until the next call. It may use the executor, so it is not for within a fresh folder.
    std::vector<Placement> files_for(const CaseSelection* selection);
    // The framework's step for that run. This is for within its fresh folder.
    [[nodiscard]] Step step_for(const CaseSelection* selection) const;

private:
    [[nodiscard]] std::filesystem::path write(const std::string& name, std::string_view bytes);
    std::string java_agent();
    [[nodiscard]] std::optional<Template> value_of(std::string_view variable) const;
    void extend(Step& step, const std::string& variable, const std::string& value, char separator) const;
    void hook_python(Step& step, const CaseSelection* selection) const;

    const Plan& plan_;
    Executor& executor_;
    EventLog& log_;
    bool has_python_ = false;
    bool has_java_ = false;
    bool reads_marks_ = false;
    std::optional<os::LeasedDirectory> folder_;
};

} // namespace usbox
