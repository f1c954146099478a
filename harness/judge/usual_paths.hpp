#pragma once

#include "harness/box/protocol.hpp"
#include "harness/judge/executor.hpp"

#include <list>
#include <string>
#include <string_view>

namespace usbox {

// Without a private root, the working and temporary folders have paths that differ from run to run. This puts
// those of `namespaces` isolation in their place, so that an output compares alike in every mode.
class UsualPaths {
public:
    explicit UsualPaths(const Executor& executor);

    // The result is `text` itself, or lasts as long as this object.
    std::string_view put_in(std::string_view text);

private:
    protocol::ScratchPaths own_; // Empty if they are the usual ones.
    std::list<std::string> texts_;
};

} // namespace usbox
