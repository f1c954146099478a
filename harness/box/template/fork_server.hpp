#pragma once

#include <span>

namespace usbox::warm {

// Makes a template of this process, and serves the harness until it hangs up. Each fork runs one command and
// exits. Throws if the process will not do as a template.
void serve(std::span<char*> arguments);

} // namespace usbox::warm
