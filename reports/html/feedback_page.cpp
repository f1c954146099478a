#include "reports/html/feedback_page.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/parts.hpp"

#include <span>

#include <fmt/core.h>

namespace usbox::html {
namespace {

std::string markup_of(const Passage& passage) {
    const std::string label = element("dt", "", passage.label);
    switch (passage.kind) {
    case Passage::Kind::advice:
        return fmt::format("<div class=advice>{}<dd class=hint>{}</div>", label, escaped(passage.text));
    case Passage::Kind::remark:
        return fmt::format("<div>{}<dd>{}</div>", label, escaped(passage.text));
    case Passage::Kind::diff:
        return fmt::format("<div>{}<dd>{}</div>", label, side_by_side(passage.diff.value()));
    case Passage::Kind::verbatim:
        break;
    }
    // A line feed straight after <pre> is dropped, so the text's own is kept by giving it one.
    return fmt::format("<div>{}<dd><pre>\n{}</pre></div>", label, escaped(passage.text));
}

std::string markup_of(std::span<const Passage> passages) {
    std::string markup;
    for (const Passage& passage : passages) {
        markup += markup_of(passage);
    }
    return markup.empty() ? "" : "<dl class=passages>" + markup + "</dl>";
}

std::string line_of(const TestAccount& test) {
    return fmt::format("{}{} <b>{}</b>{}", element("span", "class=number", test.score),
                       badge(test.status, test.mark), escaped(test.name),
                       element("span", "class=quiet", test.hidden ? " (a hidden test)" : ""));
}

// The tests after a problem's first are folded away.
std::string markup_of(const TestAccount& test, bool is_folded) {
    const std::string body = element("p", "class=quiet", test.remark) + markup_of(test.passages);
    if (is_folded && !test.hidden && !body.empty()) {
        return fmt::format("<details class=result><summary>{}</summary>{}</details>\n", line_of(test), body);
    }
    return fmt::format("<div class=result><p>{}</p>{}</div>\n", line_of(test), body);
}

std::string markup_of(std::span<const SumLine> sum) {
    std::string rows;
    for (const SumLine& line : sum) {
        rows +=
            fmt::format("<tr><th scope=row>{}<td class=number>{}", escaped(line.label), escaped(line.amount));
    }
    return rows.empty() ? "" : "<table id=sum>" + rows + "</table>";
}

std::string opening_of(const Feedback& feedback) {
    std::string markup = element("p", "class=score", feedback.score) + element("p", "", feedback.tally) +
                         markup_of(feedback.sum);
    if (!feedback.fix_first.empty()) {
        markup += fmt::format("<div class=hint id=first><a href=#problem-1>Fix this first</a>{}</div>",
                              element("p", "", feedback.fix_first));
    }
    return markup + markup_of(feedback.notes);
}

} // namespace

std::string feedback_page(const Feedback& feedback) {
    std::string body = section("opening", "", opening_of(feedback));
    std::string marks;
    for (const TestAccount& entry : feedback.marks) {
        marks += markup_of(entry, false);
    }
    body += section("marks", "Marked by hand", marks);
    std::size_t number = 0;
    for (const Problem& problem : feedback.problems) {
        std::string markup = markup_of(problem.passages);
        for (const TestAccount& test : problem.tests) {
            markup += markup_of(test, &test != problem.tests.data());
        }
        body += section(fmt::format("problem-{}", ++number), problem.heading, markup);
    }
    std::string passes;
    for (const TestAccount& test : feedback.passes) {
        passes += markup_of(test, false);
    }
    body +=
        section("passes", "Passed", passes) + section("warnings", "Warnings", markup_of(feedback.warnings));
    return page(feedback.title, "", body);
}

} // namespace usbox::html
