#include "reports/html/report_page.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/audit_section.hpp"
#include "reports/html/class_sections.hpp"
#include "reports/html/parts.hpp"
#include "reports/html/result_data.hpp"
#include "reports/wording.hpp"

#include <fmt/chrono.h>

namespace usbox {

// The files of these names beside this one. The script is followed by those in script/.
extern const std::string_view report_css, report_js;

namespace html {
namespace {

// A control with a name shows that key of the page's address, and changes it.
constexpr std::string_view test_list = R"(<div class=controls>
<input id=test-search name=find type=search autocomplete=off placeholder="Search tests" aria-label="Search tests">
<label>Status <select id=status name=status autocomplete=off></select></label>
<label>Verdict <select id=verdict name=verdict autocomplete=off></select></label>
<label>Order <select id=test-order name=sort autocomplete=off></select></label>
<button id=all-tests hidden>Show all tests</button><output id=test-count></output></div>
<div id=test-rows></div>)";

constexpr std::string_view student_grid = R"(<div class=controls>
<input id=student-search name=search type=search autocomplete=off placeholder="Search names" aria-label="Search names">
<label>Show <select id=standing name=show autocomplete=off></select></label>
<label>Order <select id=student-order name=order autocomplete=off></select></label>
<output id=student-count></output></div>
<p id=subset class=hint hidden><span></span> <button id=whole-class>Show everyone</button></p>
<p id=legend class=quiet></p>
<div id=grid-box tabindex=0><table id=grid><thead></thead><tbody></tbody><tfoot></tfoot></table></div>)";

std::string student_view() {
    return fmt::format(R"(<dialog aria-labelledby=whose><div class=title><h2 id=whose></h2><nav>
<button id=to-files>Files</button><a id=feedback>Feedback</a><button id=previous>Previous</button>
<button id=next>Next</button><button id=close autofocus>Close</button></nav></div>
<div class=panes><div id=results><div id=preface></div><div id=editor></div>{}</div><div id=files tabindex=0></div></div></dialog>
)",
                       test_list);
}

// The script fills it, and shows it if there is anything in it.
std::string drawn_section(std::string_view id) {
    return fmt::format("<section id={} hidden><h2></h2></section>\n", id);
}

std::string body_of(const Report& report, std::span<const PassRate> rates) {
    if (report.kind == Report::Kind::run) {
        return notes(report) + section("tests", "Tests", "<div id=preface></div>" + std::string(test_list));
    }
    if (report.kind == Report::Kind::verify) {
        return drawn_section("promises") + notes(report) +
               section("students", "Which case catches which submission", student_grid) + student_view();
    }
    return fmt::format("{}{}{}<div class=pair>{}{}</div>{}{}{}", drawn_section("review"),
                       drawn_section("marking"), notes(report) + audit_section(report), histogram(report),
                       pass_rates(rates), drawn_section("clusters"),
                       section("students", "Students", student_grid), student_view());
}

} // namespace

std::string report_page(const Report& report, std::span<const std::string> feedback_pages) {
    std::vector<PassRate> rates;
    if (report.kind != Report::Kind::run) {
        rates = pass_rates_of(report);
    }
    const std::string body = body_of(report, rates) + result_data(report, rates, feedback_pages);
    const std::string circumstances = fmt::format(
        "Started {:%F %R} UTC, took {}; {}", fmt::gmtime(report.started), to_string(report.elapsed),
        report.modes ? fmt::format("{} isolation, {} accounting, {} starts", name_of(report.modes->isolation),
                                   name_of(report.modes->accounting), name_of(report.modes->startup))
                     : "no sandbox");
    return page(
        visible_line(report.suite), totals_of(report),
        "<noscript><p>The list of results needs JavaScript. They are in results.json too.</p></noscript>" +
            body + element("footer", "class=quiet", circumstances),
        {.style = report_css, .script = report_js});
}

} // namespace html
} // namespace usbox
