#pragma once

// The rules for forking a run from a template, and for when its outcome may stand.

#include "harness/box/protocol.hpp"
#include "harness/model/outcome.hpp"

#include <set>

namespace usbox {

// What a template must be to stand for a command.
struct WarmStart {
    std::vector<std::string> interpreter; // The command's words before the script or its like.
    std::set<std::string> imports; // What the command begins by loading. A template may have any of it.
};

// Whether a run under `limits` may be forked from any template.
bool allows_warm_start(const Limits& limits);
// The same for one template. A run that is likely to need a cold start had better have that at once.
bool allows_warm_start(const Limits& limits, const protocol::HeadStart& head_start);

// What a warm run would have used had it started cold.
Usage with_head_start(const Outcome& outcome, const protocol::HeadStart& head_start);

// Whether a cold start might have ended otherwise than this warm one, whose usage has the head start in it.
//
// A cold start only adds to a run's time, so a run that was stopped at a time limit stands, unless the fork
// aborted to say that it had done more than a cold start would. That keeps an endless loop from being run
// twice.
bool needs_cold_run(const Outcome& outcome, const Limits& limits, const protocol::HeadStart& head_start);

} // namespace usbox
