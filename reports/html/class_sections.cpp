#include "reports/html/class_sections.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/parts.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace usbox::html {
namespace {

std::size_t percent(std::size_t part, std::size_t whole) {
    return 100 * part / std::max<std::size_t>(whole, 1);
}

} // namespace

std::string notes(const Report& report) {
    std::string items;
    for (const std::string& note : report.notes) {
        items += element("li", "", note);
    }
    return section("notes", "Notes", items.empty() ? "" : "<ul data-fold=5>" + items + "</ul>");
}

std::string histogram(const Report& report) {
    const std::vector<ScoreBin> bins = histogram_of(report, 10);
    std::string columns;
    for (const ScoreBin& bin : bins) {
        columns += fmt::format(
            R"(<li aria-label="{0} to {1} points: {2}"><b>{3}</b><i style="--part:{4}"></i><span>{0}</span>)",
            bin.from, bin.to, counted(bin.students, "student"), bin.students,
            percent(bin.students, std::ranges::max(bins, {}, &ScoreBin::students).students));
    }
    return section("scores", "Scores", bins.empty() ? "" : "<ol class=histogram>" + columns + "</ol>");
}

std::string pass_rates(std::span<const PassRate> rates) {
    std::multimap<std::size_t, PassRate> lowest_first;
    for (const PassRate& rate : rates) {
        if (rate.ran > 0) {
            lowest_first.emplace(percent(rate.passed, rate.ran), rate);
        }
    }
    std::string rows;
    for (const auto& [share, rate] : lowest_first) {
        rows += fmt::format(
            R"(<tr><td>{} {}<td class=wide><span class=bar style="--part:{}"></span><td class=number>{} of {})"
            "\n",
            element("button", R"(class=link title="Show the students who fail it")", visible_line(rate.test)),
            rate.is_suspect() ? "<span class=\"badge skipped\" title=\"Nearly everyone fails it, so check "
                                "the test\">suspect</span>"
                              : "",
            share, rate.passed, rate.ran);
    }
    if (rows.empty()) {
        return "";
    }
    return section("rates", "Pass rates",
                   "<table class=plain><thead><tr><th>Test<th><th class=number>Passed<tbody data-fold=6>" +
                       rows + "</table>");
}

} // namespace usbox::html
