#pragma once

#include "harness/box/host.hpp"
#include "harness/workflow/observer.hpp"

#include <future>

namespace usbox {

// The host's sandboxes, or else why it has none. They are set up in the background, since most of that is
// waiting for the first box.
class Sandboxes {
public:
    // Without `modes` it sets up nothing, and must not be asked.
    explicit Sandboxes(const std::optional<ModeChoice>& modes);

    // Throws Unavailable.
    Host& require();
    // Null if there are none, which `observer` is told once.
    Host* find(Observer& observer);
    // Why there are none, as visible text.
    [[nodiscard]] const std::string& refusal() const { return refusal_; }

private:
    std::shared_future<std::unique_ptr<Host>> host_;
    std::string refusal_;
};

} // namespace usbox
