#include "reports/github.hpp"

#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

// GitHub shows only the first few annotations, and refuses a summary of more than 1 MiB.
constexpr std::size_t most_shown = 50;

std::string escaped(std::string_view text, std::string_view special, const char* format) {
    std::string result;
    for (const char character : text) {
        result += special.find(character) != std::string_view::npos
                      ? fmt::format(fmt::runtime(format), static_cast<int>(character))
                      : std::string(1, character);
    }
    return result;
}

std::string as_markdown(std::string_view text) {
    return escaped(text, "&<>|`*_[]\\~#!$@:", "&#{};");
}

template <typename Show>
std::string for_each_failure(const Report& report, Show show) {
    std::string text;
    std::size_t count = 0;
    for (const Sheet& sheet : report.sheets) {
        for (const TestResult& result : sheet.tests) {
            const bool is_ours = result.status == Status::error ||
                                 (result.status == Status::failed && report.kind != Report::Kind::grade);
            if (is_ours && ++count <= most_shown) {
                text += show(
                    result,
                    fmt::format("{}{}{}", sheet.id, sheet.id.empty() ? "" : ": ", visible_line(result.name)),
                    name_of(result.verdict.value_or(Verdict::harness_error)));
            }
        }
    }
    return text;
}

} // namespace

std::string github_annotations(const Report& report) {
    return for_each_failure(
        report, [&](const TestResult& result, const std::string& name, std::string_view verdict) {
            const auto property = [](std::string_view text) { return escaped(text, "%:,", "%{:02X}"); };
            return fmt::format("::error file={},line={},title={}::{}: {}\n", property(report.file),
                               std::max<std::size_t>(report.entry_lines.at(result.entry), 1), property(name),
                               verdict, escaped(result.summary(), "%", "%{:02X}"));
        });
}

std::string github_summary(const Report& report) {
    std::string text =
        fmt::format("### {}\n\n{} passed, {} failed, {} could not be judged, {} skipped.\n\n",
                    as_markdown(visible_line(report.suite)), report.count(Status::passed),
                    report.count(Status::failed), report.count(Status::error), report.count(Status::skipped));
    const std::string rows = for_each_failure(report, [](const TestResult& result, const std::string& name,
                                                         std::string_view verdict) {
        return fmt::format("| {} | `{}` | {} |\n", as_markdown(name), verdict, as_markdown(result.summary()));
    });
    text += rows.empty() ? "" : "| Test | Verdict | Message |\n|---|---|---|\n" + rows + "\n";
    for (const std::string& note : std::span(report.notes).first(std::min(report.notes.size(), most_shown))) {
        text += fmt::format("- {}\n", as_markdown(note));
    }
    return text + "\n";
}

} // namespace usbox
