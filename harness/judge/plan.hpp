#pragma once

#include "harness/build/builder.hpp"
#include "harness/judge/output_check.hpp"

namespace usbox {

// What all the tests of one entry share, once its programs are built.
struct Plan {
    const Suite& suite;
    const Entry& entry;
    std::vector<const Build*> builds; // In the order of Entry::programs.
    bool is_idle = false;             // Each step runs a program that does nothing instead.
    std::shared_ptr<const Stage> stage;
    std::vector<Placement> files;
    std::map<std::size_t, std::pair<const Build*, std::shared_ptr<const Stage>>> judges; // By program.
    std::optional<Judgement> obstacle; // Stands for every run: a build failed, or a mount is refused.
};

// `own_builds` are those of the programs that take nothing from a submission, by index.
Plan make_plan(const Suite& suite, const Entry& entry, std::vector<const Build*> builds,
               std::span<const std::unique_ptr<Build>> own_builds, Stages& stages);

} // namespace usbox
