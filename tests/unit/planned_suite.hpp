#pragma once

#include "harness/judge/plan.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {

// A loaded suite whose programs count as built, although nothing has been run.
class PlannedSuite {
public:
    // `files` has the suite's other files.
    PlannedSuite(const Workspace& files, std::string_view yaml);

    [[nodiscard]] Plan plan(std::size_t entry = 0) const;

    FixedFiles fixed;
    Suite suite;
    std::vector<std::unique_ptr<Build>> builds;
    std::string toolchain = "some toolchain";
};

} // namespace usbox::testing
