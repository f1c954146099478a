#include "reports/feedback_text.hpp"

#include "harness/text/strings.hpp"
#include "reports/wording.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::string_view indent = "    ";

std::string text_of(const Passage& passage) {
    const std::string text = passage.diff ? diff_text(*passage.diff) : passage.text;
    const bool is_prose = passage.kind == Passage::Kind::advice || passage.kind == Passage::Kind::remark;
    if (is_prose && text.find('\n') == std::string::npos) {
        return fmt::format("{}: {}\n", passage.label, text);
    }
    return fmt::format("{}:\n{}", passage.label, indented(text, indent));
}

std::string text_of(std::span<const Passage> passages) {
    std::string text;
    for (const Passage& passage : passages) {
        text += text_of(passage);
    }
    return text;
}

std::string line_of(const TestAccount& test) {
    std::string line = fmt::format("{:<7} {}", test.mark, test.name);
    if (!test.score.empty()) {
        line += fmt::format(" [{}]", test.score);
    }
    if (test.hidden) {
        line += " (a hidden test)";
    }
    return line + "\n";
}

std::string text_of(std::span<const SumLine> sum) {
    std::size_t width = 0;
    for (const SumLine& line : sum) {
        width = std::max(width, line.label.size());
    }
    std::string text;
    for (const SumLine& line : sum) {
        text += fmt::format("{}{:<{}}  {}\n", indent, line.label, width, line.amount);
    }
    return text;
}

std::string about_mark(const TestAccount& entry) {
    return indented(entry.remark, "") + text_of(entry.passages);
}

std::string opening_of(const Feedback& feedback) {
    std::string text = feedback.score + "\n";
    if (!feedback.tally.empty()) {
        text += feedback.tally + "\n";
    }
    if (!feedback.sum.empty()) {
        text += "\n" + text_of(feedback.sum);
    }
    if (!feedback.fix_first.empty()) {
        text += "\nFix this first:\n" + indented(feedback.fix_first, indent);
    }
    if (!feedback.notes.empty()) {
        text += "\n" + text_of(feedback.notes);
    }
    return text;
}

std::string warnings_of(const Feedback& feedback) {
    return feedback.warnings.empty() ? "" : "\n== Warnings\n" + text_of(feedback.warnings);
}

} // namespace

std::string feedback_text(const Feedback& feedback) {
    std::string text = feedback.title + "\n" + opening_of(feedback);
    if (!feedback.marks.empty()) {
        text += "\n== Marked by hand\n";
    }
    for (const TestAccount& entry : feedback.marks) {
        text += line_of(entry) + indented(about_mark(entry), indent);
    }
    for (const Problem& problem : feedback.problems) {
        text += fmt::format("\n== {}\n{}", problem.heading, text_of(problem.passages));
        for (const TestAccount& test : problem.tests) {
            text += line_of(test) + indented(text_of(test.passages), indent);
        }
    }
    if (!feedback.passes.empty()) {
        text += "\n== Passed\n";
    }
    for (const TestAccount& test : feedback.passes) {
        text += line_of(test) + indented(test.remark, indent);
    }
    return text + warnings_of(feedback);
}

std::string overview_text(const Feedback& feedback) {
    std::string text = opening_of(feedback);
    for (const Problem& problem : feedback.problems) {
        if (!problem.passages.empty()) {
            text += fmt::format("\n== {}\n{}", problem.heading, text_of(problem.passages));
        }
    }
    return text + warnings_of(feedback);
}

std::vector<ListedTest> listed_tests(const Feedback& feedback) {
    std::vector<ListedTest> listed;
    std::vector<ListedTest> not_judged;
    for (const Problem& problem : feedback.problems) {
        const TestAccount& first = problem.tests.front();
        for (const TestAccount& test : problem.tests) {
            std::string opening = problem.heading;
            if (test.hidden) {
                opening += " (a hidden test)";
            } else if (&test != &first && !first.passages.empty()) {
                opening = fmt::format("This has the same cause as {}", first.name);
            }
            std::vector<ListedTest>& list = test.status == Status::failed ? listed : not_judged;
            list.push_back({&test, opening + "\n" + text_of(test.passages)});
        }
    }
    for (const TestAccount& test : feedback.passes) {
        listed.push_back({&test, indented(test.remark, "")});
    }
    for (const TestAccount& entry : feedback.marks) {
        listed.push_back({&entry, about_mark(entry)});
    }
    listed.insert(listed.end(), not_judged.begin(), not_judged.end());
    return listed;
}

} // namespace usbox
