#include "reports/html/feedback_page.hpp"

#include "harness/text/strings.hpp"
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
            "<div class=result><p>{} <b>{}</b>{}<span class=number>{}</span></p>{}</div>\n",
            badge(result.status, name_of(result.status)), escaped(visible_line(result.name)),
            element("span", "class=quiet",
                    fmt::format("{}{}",
                                !passed && result.verdict ? fmt::format(" {}", name_of(*result.verdict)) : "",
                                result.hidden ? " (a hidden test)" : "")),
            points_of(result), !passed || result.credit ? card(result, whole_excerpt) : "");
    }
    return page(title_of(feedback), score_line(feedback),
                section("notes", "Your submission", element("pre", "", notes_of(feedback))) +
                    section("tests", "Tests", rows));
}

} // namespace usbox::html
