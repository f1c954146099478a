#include "reports/promise_table.hpp"

#include "harness/text/strings.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {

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
    for (const Sheet& sheet : report.sheets) {
        const PromiseKept& kept = *sheet.promise;
        std::string slowest =
            kept.actual.find("TLE") != std::string::npos ? "ended, well past the limit" : "";
        if (kept.slowest) {
            slowest = fmt::format("{}, {:.0f}% of the limit", to_string(*kept.slowest),
                                  100 * to_seconds(*kept.slowest) / to_seconds(limit));
        }
        const bool is_skipped = kept.status == Status::skipped;
        const std::string notes = fmt::format("{}", fmt::join(sheet.findings.notes(), "\n"));
        text += heading(style, kept.status) +
                row(sheet.id, kept.promised, kept.actual, is_skipped ? notes : slowest) +
                block(style, "", is_skipped ? "" : notes);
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
