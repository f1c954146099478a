#include "reports/html/class_sections.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/parts.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

std::string student_button(const Report& report, const Sheet& sheet) {
    return element("button", fmt::format("class=link data-sheet={}", &sheet - report.sheets.data()),
                   sheet.label());
}

std::size_t percent(std::size_t part, std::size_t whole) {
    return 100 * part / std::max<std::size_t>(whole, 1);
}

// A keyboard can scroll only what it can focus.
std::string scrolling_table(std::string_view head, std::string_view rows) {
    return rows.empty()
               ? ""
               : fmt::format("<div class=scroll tabindex=0><table class=plain><tr>{}\n{}</table></div>", head,
                             rows);
}

} // namespace

std::string review_queue(const Report& report) {
    std::string rows;
    std::size_t count = 0;
    for (const Sheet& sheet : report.sheets) {
        if (!sheet.grade.score) {
            ++count;
            const std::string reasons = fmt::format("{}", fmt::join(sheet.findings.reviews(), "; "));
            rows += fmt::format("<tr><td>{}<td>{}\n", student_button(report, sheet),
                                escaped(reasons.empty() ? "not all tests finished" : headline(reasons)));
        }
    }
    return section("review", fmt::format("Needs review: {}", count),
                   scrolling_table("<th>Student<th>Why", rows));
}

std::string promises(const Report& report) {
    std::string rows;
    for (const Sheet& sheet : report.sheets) {
        const PromiseKept& kept = sheet.promise.value();
        rows +=
            fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n", badge(kept.status, name_of(kept.status)),
                        student_button(report, sheet), escaped(kept.promised), escaped(kept.actual),
                        kept.slowest ? to_string(*kept.slowest) + " of " + to_string(kept.time_limit) : "");
    }
    return section("promises", "Promises",
                   scrolling_table("<th>Result<th>Submission<th>Promised<th>Actual<th>Slowest case", rows));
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
            escaped(visible_line(rate.test)),
            rate.is_suspect() ? "<span class=\"badge skipped\" title=\"Nearly everyone fails it, so check "
                                "the test\">suspect</span>"
                              : "",
            share, rate.passed, rate.ran);
    }
    return section("rates", "Pass rates", scrolling_table("<th>Test<th><th class=number>Passed", rows));
}

std::string clusters(const Report& report) {
    constexpr std::size_t most_shown = 30;
    constexpr std::size_t stream_size = 1000;
    const std::vector<Cluster> all = clusters_of(report);
    std::string items;
    for (const Cluster& cluster : std::span(all).first(std::min(all.size(), most_shown))) {
        const std::string& hint = cluster.example->why().hint;
        items += fmt::format(
            "<details class=cluster{}><summary>{} {}</summary>{}{}<p><button data-sheets={}>Show these "
            "students</button></details>\n",
            items.empty() ? " open" : "", element("b", "", title_of(cluster)),
            element("small", "class=said", headline(hint.empty() ? cluster.example->message : hint)),
            card(*cluster.example, stream_size),
            element("p", "class=quiet",
                    cluster.other_tests.empty()
                        ? ""
                        : headline(fmt::format("Also on {}", fmt::join(cluster.other_tests, ", ")))),
            fmt::join(cluster.sheets, ","));
    }
    if (all.size() > most_shown) {
        items += element("p", "class=quiet", fmt::format("and {} smaller ones", all.size() - most_shown));
    }
    return section("clusters", "Failure clusters",
                   items.empty() ? "" : "<div class=scroll>" + items + "</div>");
}

} // namespace usbox::html
