#pragma once

#include "harness/runner/session.hpp"

namespace usbox {

// One call of Session::run: performs the job graph's tasks on worker threads.
std::vector<Evidence> run_batch(Session::Resources& resources, const Suite& suite,
                                std::span<const Submission> submissions, const RunOptions& options,
                                const EventSink& events);

} // namespace usbox
