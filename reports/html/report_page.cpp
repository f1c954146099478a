#include "reports/html/report_page.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/class_sections.hpp"
#include "reports/html/parts.hpp"
#include "reports/html/result_data.hpp"
#include "reports/wording.hpp"

#include <fmt/chrono.h>

namespace usbox {

// The files of these names beside this one.
extern const std::string_view report_css, report_js;

namespace html {
namespace {

constexpr std::string_view test_list = R"(<div id=preface></div>
<div class=controls><input id=test-search type=search placeholder="Search tests" aria-label="Search tests">
<label>Status <select id=status></select></label><label>Verdict <select id=verdict></select></label>
<label>Order <select id=test-order><option>failures first<option>suite order<option>slowest first<option>most memory first</select></label>
<output id=test-count></output></div>
<div id=test-rows></div><button id=more-tests hidden>Show more</button>)";

constexpr std::string_view student_grid = R"(
<div class=controls><input id=student-search type=search placeholder="Search names" aria-label="Search names">
<label>Show <select id=standing><option>all<option>needs review<option>with failures<option>full marks</select></label>
<label>Order <select id=student-order><option>by id<option>lowest first<option>highest first</select></label>
<button id=whole-class hidden>Leave this cluster</button><output id=student-count></output></div>
<div class="scroll tall" tabindex=0><table id=grid><thead></thead><tbody></tbody></table></div>
<button id=more-students hidden>Show more</button>
<p class=quiet>Green went as expected; &times; did not; ! could not be judged; &ndash; was skipped. Choose a name for its tests.</p>)";

std::string notes(const Report& report) {
    std::string items;
    for (const std::string& note : report.notes) {
        items += element("li", "", note);
    }
    return section("notes", "Notes", items.empty() ? "" : "<ul class=scroll tabindex=0>" + items + "</ul>");
}

std::string class_body(const Report& report) {
    const std::vector<PassRate> rates = pass_rates_of(report);
    const std::string overview =
        report.kind == Report::Kind::verify
            ? promises(report) + notes(report)
            : fmt::format("{}{}<div class=pair>{}{}</div>{}", review_queue(report), notes(report),
                          histogram(report), pass_rates(rates), clusters(report));
    return fmt::format(
        "{}{}<dialog aria-labelledby=whose><form method=dialog><h2 "
        "id=whose></h2><button>Close</button></form>{}</dialog>\n{}",
        overview,
        section("students", report.kind == Report::Kind::verify ? "Submissions" : "Students", student_grid),
        test_list, result_data(report, rates));
}

} // namespace

std::string report_page(const Report& report) {
    const std::string body =
        report.kind == Report::Kind::run
            ? notes(report) + section("tests", "Tests", test_list) + result_data(report, {})
            : class_body(report);
    const std::string circumstances = fmt::format(
        "Started {:%F %R} UTC, took {}; {}", fmt::gmtime(report.started), to_string(report.elapsed),
        report.modes ? fmt::format("{} isolation, {} accounting", name_of(report.modes->isolation),
                                   name_of(report.modes->accounting))
                     : "no sandbox");
    return page(
        visible_line(report.suite), totals_of(report),
        "<noscript><p>The list of results needs JavaScript. They are in results.json too.</p></noscript>" +
            body + element("footer", "class=quiet", circumstances),
        {.style = report_css, .script = report_js});
}

} // namespace html
} // namespace usbox
