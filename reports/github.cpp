#include "reports/github.hpp"

#include "harness/text/strings.hpp"
#include "reports/gate_status.hpp"

#include <algorithm>
#include <vector>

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

// A test that someone should look at.
struct Remark {
    bool is_error = true; // Or else a warning.
    std::size_t line = 1; // In the suite.
    std::string name;
    std::string_view verdict;
    std::string message;
};

// The errors come first.
std::vector<Remark> remarks_of(const Report& report) {
    std::vector<Remark> errors;
    std::vector<Remark> warnings;
    const bool is_class = report.kind == Report::Kind::grade;
    for (const Sheet& sheet : report.sheets) {
        for (const TestResult& result : sheet.tests) {
            const Status status = gate_status(result);
            const bool is_error = status == Status::error || (status == Status::failed && !is_class);
            const bool is_warning = status == Status::passed && result.flaky && !is_class;
            std::vector<Remark>& remarks = is_error ? errors : warnings;
            if ((is_error || is_warning) && remarks.size() < most_shown) {
                remarks.push_back({.is_error = is_error,
                                   .line = std::max<std::size_t>(report.entry_lines.at(result.entry), 1),
                                   .name = fmt::format("{}{}{}", sheet.id, sheet.id.empty() ? "" : ": ",
                                                       visible_line(result.name)),
                                   .verdict = gate_verdict(result),
                                   .message = gate_message(result)});
            }
        }
    }
    for (const std::string& name : report.vanished) {
        errors.push_back({.name = name, .verdict = "vanished", .message = vanished_message});
    }
    errors.insert(errors.end(), warnings.begin(), warnings.end());
    errors.resize(std::min(errors.size(), most_shown));
    return errors;
}

} // namespace

std::string github_annotations(const Report& report) {
    const auto property = [](std::string_view text) { return escaped(text, "%:,", "%{:02X}"); };
    std::string text;
    for (const Remark& remark : remarks_of(report)) {
        const std::string words =
            remark.is_error ? fmt::format("{}: {}", remark.verdict, remark.message) : remark.message;
        text += fmt::format("::{} file={},line={},title={}::{}\n", remark.is_error ? "error" : "warning",
                            property(report.file), remark.line, property(remark.name),
                            escaped(words, "%", "%{:02X}"));
    }
    return text;
}

std::string github_summary(const Report& report) {
    std::string text =
        fmt::format("### {}\n\n{} passed, {} failed, {} could not be judged, {} skipped.\n\n",
                    as_markdown(visible_line(report.suite)), report.count(Status::passed),
                    report.count(Status::failed), report.count(Status::error), report.count(Status::skipped));
    std::string rows;
    for (const Remark& remark : remarks_of(report)) {
        rows += fmt::format("| {} | `{}` | {} |\n", as_markdown(remark.name), remark.verdict,
                            as_markdown(remark.message));
    }
    text += rows.empty() ? "" : "| Test | Verdict | Message |\n|---|---|---|\n" + rows + "\n";
    for (const std::string& note : std::span(report.notes).first(std::min(report.notes.size(), most_shown))) {
        text += fmt::format("- {}\n", as_markdown(note));
    }
    return text + "\n";
}

} // namespace usbox
