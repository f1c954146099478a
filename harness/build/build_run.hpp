#pragma once

#include "harness/build/build_outcome.hpp"
#include "harness/build/precompiler.hpp"
#include "harness/build/warm_javac.hpp"

#include <functional>

namespace usbox {

// One build, in a box that is prepared with its files, and the ways to run it. Each copies what a successful
// build left into `folder`. The quick ways give nothing, and leave the box and the folder as they were, if
// they do not apply or if their outcome could differ from the plain one's.
struct BuildRun {
    const Recipe& recipe;
    const Stage& stage;
    Worker& worker;
    // It names the temporary folder of the box in hand, which preparing the box again may replace.
    std::function<Command()> make_command;
    const os::LeasedDirectory& folder;
    EventLog& log;

    [[nodiscard]] BuildOutcome plainly() const;
    [[nodiscard]] std::optional<BuildOutcome> with_precompiled_headers(Precompiler& precompiler) const;
    [[nodiscard]] std::optional<BuildOutcome> with_warm_javac(WarmJavac& javac) const;
};

} // namespace usbox
