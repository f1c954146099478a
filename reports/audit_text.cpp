#include "reports/audit_text.hpp"

#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

std::string finding_of(const Audit& audit) {
    if (audit.missed.empty()) {
        return "nobody passes every fixed test and fails a generated one";
    }
    if (audit.missed.size() == 1) {
        return "1 student passes every fixed test and fails a generated one; this input catches them";
    }
    const std::string inputs = audit.inputs.size() == 1
                                   ? "this input catches"
                                   : fmt::format("these {} inputs catch", audit.inputs.size());
    return fmt::format("{} students pass every fixed test and fail a generated one; {} them all",
                       audit.missed.size(), inputs);
}

std::string redundancy_of(const Audit& audit) {
    if (audit.redundant_tests.empty()) {
        return {};
    }
    return counted(audit.redundant_tests.size(), "fixed test never fails", "fixed tests never fail") +
           " unless another does";
}

std::string to_string(Draw draw) {
    return fmt::format("seed {}, size {}", draw.seed, draw.size);
}

std::string audit_text(const TerminalStyle& style, const Report& report) {
    constexpr std::size_t most_listed = 5;
    constexpr std::size_t input_shown = 60;
    if (!report.audit) {
        return {};
    }
    const Audit& audit = *report.audit;
    std::string text =
        item(style, audit.missed.empty() ? Colour::green : Colour::yellow, "Audit", finding_of(audit));
    for (const CatchingInput& input :
         std::span(audit.inputs).first(std::min(audit.inputs.size(), most_listed))) {
        const auto named =
            std::ranges::find_if(input.files, [](const auto& file) { return !file.first.ends_with(".ans"); });
        text +=
            item(style, Colour::cyan, "",
                 fmt::format("suggested/{} catches {}: {}", visible_line(named->first), input.catches.size(),
                             input.length == 0 ? "(empty)" : clipped(headline(input.input), input_shown)));
    }
    if (audit.inputs.size() > most_listed) {
        text += item(style, Colour::cyan, "", fmt::format("and {} more", audit.inputs.size() - most_listed));
    }
    if (!audit.redundant_tests.empty()) {
        std::vector<std::string> names;
        std::ranges::transform(audit.redundant_tests, std::back_inserter(names), visible_line);
        text +=
            item(style, Colour::cyan, "Audit", fmt::format("{}: {}", redundancy_of(audit), first_few(names)));
    }
    return text;
}

std::string counterexample_text(const TerminalStyle& style, const TestEvidence& result) {
    const Explanation& why = result.why();
    if (!why.counterexample || !why.question) {
        return {};
    }
    const std::string input = why.question->input.value_or("");
    const std::string title =
        fmt::format("{} ({})", input.empty() ? "command" : "input", to_string(why.counterexample->draw));
    return block(style, title, input.empty() ? why.question->command : input);
}

} // namespace usbox
