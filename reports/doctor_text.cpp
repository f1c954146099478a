#include "reports/doctor_text.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

std::string diagnosis_text(const Diagnosis& diagnosis, const TerminalStyle& style) {
    std::string text = "Modes on this host:\n";
    const auto add = [&](const Protection& protection) {
        // A remedy's commands are never broken, so that they can be copied.
        text += item(style, protection.works ? Colour::green : Colour::red,
                     protection.works ? "works" : "MISSING",
                     fmt::format("{:<21} {}", protection.name, visible_line(protection.detail))) +
                block({}, "", visible(protection.remedy));
    };
    std::ranges::for_each(diagnosis.mechanisms, add);
    if (!diagnosis.modes && diagnosis.has_basic) {
        return text +
               "\nNo isolation works here. Programs that you trust can run with --isolation basic, which "
               "keeps only the limits.\n";
    }
    if (!diagnosis.modes) {
        return text + "\nNo mode works here, so nothing can be run.\n";
    }
    text += fmt::format("\nBy default, {} isolation with {} accounting:\n",
                        name_of(diagnosis.modes->isolation), name_of(diagnosis.modes->accounting));
    std::ranges::for_each(diagnosis.protections, add);
    return text;
}

} // namespace usbox
