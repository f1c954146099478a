#pragma once

#include "harness/build/builder.hpp"
#include "harness/judge/fixed_files.hpp"
#include "harness/judge/step_verdict.hpp"
#include "harness/suite/suite.hpp"

#include <functional>

namespace usbox {

// What all the tests of one entry share, once its programs are built.
struct Plan {
    struct BuiltJudge {
        const Build* build = nullptr;
        std::shared_ptr<const Stage> stage;
    };

    const Suite& suite;
    const Entry& entry;
    const FixedFiles& fixed;
    std::vector<const Build*> builds; // In the order of Entry::programs.
    bool does_nothing = false;        // Each step runs a program that does nothing, in place of its own.
    std::shared_ptr<const Stage> stage;
    std::vector<Placement> files;
    std::map<std::size_t, BuiltJudge> judges; // By program.
    std::optional<StepVerdict> obstacle;      // Stands for every run: a build failed, or a mount is refused.

    // The same for a variant of the entry, which must outlive it.
    [[nodiscard]] Plan with_entry(const Entry& variant) const {
        return {suite, variant, fixed, builds, does_nothing, stage, files, judges, obstacle};
    }
};

// Throws std::runtime_error for a request that cannot be met.
using StageSource = std::function<std::shared_ptr<const Stage>(const StageRequest&)>;

// `own_builds` are those of the programs that take nothing from a submission, by index.
Plan make_plan(const Suite& suite, const Entry& entry, const FixedFiles& fixed,
               std::vector<const Build*> builds, std::span<const std::unique_ptr<Build>> own_builds,
               const StageSource& stage_for);

} // namespace usbox
