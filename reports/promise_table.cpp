#include "reports/promise_table.hpp"

#include "harness/model/text.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace usbox {

std::string promise_table(const Report& report, const TerminalStyle& style) {
    std::size_t width = 0;
    Duration limit{};
    std::map<Status, std::size_t> counts;
    for (const Sheet& sheet : report.sheets) {
        width = std::max(width, sheet.id.size());
        limit = std::max(limit, sheet.promise.value().time_limit);
        ++counts[sheet.promise->status];
    }
    std::string text = heading(style, Colour::green, "Package") +
                       fmt::format("{}: time limit {}\n", visible_line(report.suite), to_string(limit));
    const auto row = [&](std::string_view id, std::string_view promised, std::string_view actual,
                         std::string_view margin) {
        return fmt::format(
            "{}\n", trim(fmt::format("{:<{}}  {:<8}  {:<10}  {}", id, width, promised, actual, margin)));
    };
    text += "         " + row("submission", "promised", "actual", "slowest case");
    for (const Sheet& sheet : report.sheets) {
        const PromiseKept& kept = *sheet.promise;
        std::string margin = kept.actual.find("TLE") != std::string::npos ? "ended, well past the limit" : "";
        if (kept.slowest) {
            margin = fmt::format("{}, {:.0f}% of the limit", to_string(*kept.slowest),
                                 100 * to_seconds(*kept.slowest) / to_seconds(limit));
        }
        const bool is_skipped = kept.status == Status::skipped;
        const std::string notes = fmt::format("{}", fmt::join(sheet.notes, "\n"));
        text += heading(style, kept.status) +
                row(sheet.id, kept.promised, kept.actual, is_skipped ? notes : margin) +
                block("", is_skipped ? "" : notes);
    }
    for (const std::vector<std::string>* notes : {&report.notes, &report.sheets.front().reviews}) {
        std::ranges::for_each(*notes, [&](const std::string& note) {
            text += heading(style, Colour::yellow, "Note") + note + "\n";
        });
    }
    return text +
           heading(style, counts[Status::failed] + counts[Status::error] == 0 ? Colour::green : Colour::red,
                   "Summary") +
           fmt::format("[{:7.3f}s] {}: {} as promised, {} not, {} could not be judged, {} skipped\n",
                       to_seconds(report.elapsed), counted(report.sheets.size(), "submission"),
                       counts[Status::passed], counts[Status::failed], counts[Status::error],
                       counts[Status::skipped]);
}

} // namespace usbox
