#include "harness/suite/sent_lines.hpp"

namespace usbox {

std::string sent_lines(std::span<const DialogueStep> dialogue) {
    std::string lines;
    for (const DialogueStep& step : dialogue) {
        if (const auto* sent = std::get_if<SendLine>(&step)) {
            lines += sent->line + '\n';
        }
    }
    return lines;
}

} // namespace usbox
