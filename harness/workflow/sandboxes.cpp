#include "harness/workflow/sandboxes.hpp"

#include "harness/text/strings.hpp"

namespace usbox {

Sandboxes::Sandboxes(const std::optional<ModeChoice>& modes) {
    if (modes) {
        host_ = std::async(std::launch::async, [choice = *modes] { return std::make_unique<Host>(choice); });
    }
}

Host& Sandboxes::require() {
    return *host_.get();
}

Host* Sandboxes::find(Observer& observer) {
    try {
        return &require();
    } catch (const Unavailable& unavailable) {
        if (refusal_.empty()) {
            refusal_ = "no sandbox: " + visible_line(unavailable.what());
            observer.on_no_sandbox(unavailable);
        }
        return nullptr;
    }
}

} // namespace usbox
