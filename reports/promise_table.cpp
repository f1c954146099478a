#include "reports/promise_table.hpp"

#include "harness/text/strings.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

int urgency_of(const Sheet* sheet) {
    switch (sheet->promise.value().status) {
    case Status::failed:
        return 0;
    case Status::error:
        return 1;
    case Status::passed:
        return 2;
    case Status::skipped:
        break;
    }
    return 3;
}

std::string slowest_in_words(const PromiseKept& kept) {
    if (kept.slowest) {
        return fmt::format("{}, {:.0f}% of the limit", to_string(*kept.slowest),
                           100 * to_seconds(*kept.slowest) / to_seconds(kept.time_limit));
    }
    return kept.actual.find("TLE") != std::string::npos ? "ended, well past the limit" : "";
}

// Each broken term with what broke it, and then the other notes.
std::string remarks_of(const Sheet& sheet) {
    std::vector<std::string> lines;
    for (const PromiseTerm& term : sheet.promise.value().terms) {
        if (!term.is_kept()) {
            lines.push_back(fmt::format("Promised: {}.\nBut {}", term.words, term.breach));
        }
    }
    const bool has_broken_terms = !lines.empty();
    for (const std::string& note : sheet.findings.notes()) {
        const bool sums_them_up = has_broken_terms && note == sheet.tests.back().message;
        if (!sums_them_up) {
            lines.push_back(note);
        }
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

} // namespace

std::vector<const Sheet*> broken_promises_first(const Report& report) {
    std::vector<const Sheet*> sheets;
    sheets.reserve(report.sheets.size());
    for (const Sheet& sheet : report.sheets) {
        sheets.push_back(&sheet);
    }
    std::ranges::sort(sheets, {}, [](const Sheet* sheet) { return std::pair(urgency_of(sheet), sheet); });
    return sheets;
}

std::string promise_table(const Report& report, const TerminalStyle& style) {
    std::size_t width = 0;
    Duration limit{};
    bool all_kept = true;
    for (const Sheet& sheet : report.sheets) {
        const PromiseKept& kept = sheet.promise.value();
        width = std::max(width, fit(sheet.id).columns);
        limit = std::max(limit, kept.time_limit);
        all_kept = all_kept && kept.status != Status::failed && kept.status != Status::error;
    }
    std::string text = item(style, Colour::green, "Package",
                            fmt::format("{}: time limit {}", visible_line(report.suite), to_string(limit)));
    const auto row = [&](std::string_view id, std::string_view promised, std::string_view actual,
                         std::string_view slowest) {
        return wrapped(
            style, trim(fmt::format("{}  {:<8}  {:<10}  {}", padded(id, width), promised, actual, slowest)));
    };
    text.append(margin).append(row("submission", "promised", "actual", "slowest case"));
    std::string last_error;
    for (const Sheet* sheet : broken_promises_first(report)) {
        const PromiseKept& kept = sheet->promise.value();
        const std::string remarks = remarks_of(*sheet);
        text += heading(style, kept.status);
        if (kept.status == Status::skipped) {
            text += row(sheet->id, kept.promised, kept.actual, remarks);
        } else if (kept.status == Status::error && remarks == last_error) {
            text += row(sheet->id, kept.promised, kept.actual, "for the same reason");
        } else {
            text += row(sheet->id, kept.promised, kept.actual, slowest_in_words(kept)) +
                    block(style, "", remarks);
        }
        if (kept.status == Status::error) {
            last_error = remarks;
        }
    }
    for (const std::vector<std::string>& notes : {report.notes, report.sheets.front().findings.reviews()}) {
        for (const std::string& note : notes) {
            text += item(style, Colour::yellow, "Note", note);
        }
    }
    return text + item(style, all_kept ? Colour::green : Colour::red, "Summary",
                       fmt::format("[{:7.3f}s] {}", to_seconds(report.elapsed), totals_of(report)));
}

} // namespace usbox
