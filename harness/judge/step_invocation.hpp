#pragma once

// How one step of a test is started.

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"

namespace usbox {

// The programs whose languages govern a step: the one that it runs, or else all that its entry uses.
std::span<const Build* const> builds_of(const Plan& plan, const Step& step);
std::vector<const Language*> languages_of(const Plan& plan, const Step& step);
// The step's own in that test, with its times stretched for the slowest of those programs' languages and
// sanitizers.
Limits limits_of(const Plan& plan, const Step& step, const Test& test);

// Holds what an Invocation refers to.
class StepInvocation {
public:
    // `files` are in the working folder of `executor`'s program.
    StepInvocation(const Plan& plan, const Step& step, const Test& test, std::span<const Placement> files,
                   const Executor& executor);
    StepInvocation(const StepInvocation&) = delete;
    StepInvocation& operator=(const StepInvocation&) = delete;
    ~StepInvocation() = default;

    [[nodiscard]] const Invocation& get() const { return invocation_; }
    // The command as a person would type it in the working folder.
    [[nodiscard]] std::string as_typed() const;

private:
    Bindings bindings_;
    CommandLine own_line_; // For a step that names no command, but a file.
    Invocation invocation_;
};

} // namespace usbox
