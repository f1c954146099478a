#include "reports/html/feedback_page.hpp"

#include "harness/model/text.hpp"
#include "reports/html/parts.hpp"
#include "reports/wording.hpp"

#include <fmt/core.h>

namespace usbox::html {

std::string feedback_page(const Feedback& feedback) {
    constexpr std::size_t whole_excerpt = std::size_t{64} << 10;
    std::string rows;
    for (const TestResult& result : feedback.tests) {
        const bool passed = result.status == Status::passed;
        rows += fmt::format(
            "<tr><td>{}<td><b>{}</b>{}{}<td class=number>{}\n", badge(result.status, name_of(result.status)),
            escaped(visible_line(result.name)),
            element("span", "class=quiet",
                    fmt::format("{}{}",
                                !passed && result.verdict ? fmt::format(" {}", name_of(*result.verdict)) : "",
                                result.hidden ? " (a hidden test)" : "")),
            !passed || result.credit ? card(result, whole_excerpt) : "", points_of(result));
    }
    return page(title_of(feedback), score_line(feedback),
                section("notes", "Notes", element("pre", "", notes_of(feedback))) +
                    section("tests", "Tests",
                            "<table class=plain><tr><th>Result<th>Test<th class=number>Points\n" + rows +
                                "</table>"));
}

} // namespace usbox::html
