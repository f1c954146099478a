#pragma once

// The sandbox command: one program under limits, on the harness's own standard streams.

#include "harness/box/host.hpp"
#include "harness/model/outcome.hpp"

#include <stop_token>

namespace usbox {

struct SandboxRequest {
    ModeChoice modes;
    Limits limits;
    std::vector<std::string> words;
    std::vector<std::string> mounts;
    std::vector<std::string> files;
    std::map<std::string, std::string> environment;
    Network network = Network::none;
};

// Writes the event log to stderr, with the verdict last. Throws UsageError or Unavailable.
Outcome run_single_program(const SandboxRequest& request, const std::stop_token& interrupt);

} // namespace usbox
