#include "reports/feedback_passages.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"
#include "reports/failure_cause.hpp"
#include "reports/feedback_words.hpp"

#include <algorithm>

namespace usbox {
namespace {

using Kind = Passage::Kind;

void add(std::vector<Passage>& passages, Kind kind, std::string_view label, std::string text) {
    if (!trim(text).empty()) {
        passages.push_back({.kind = kind, .label = std::string(label), .text = std::move(text)});
    }
}

// For a text whose emptiness is worth knowing.
void add_text(std::vector<Passage>& passages, std::string_view label, const std::string& text,
              std::string_view if_empty) {
    if (text.empty()) {
        add(passages, Kind::remark, label, std::string(if_empty));
    } else if (trim(text).empty()) {
        add(passages, Kind::remark, label, "only white space: " + quote(text));
    } else {
        add(passages, Kind::verbatim, label, text);
    }
}

void add_question(const ShownTest& test, std::vector<Passage>& passages) {
    add(passages, Kind::remark, "About this test", test.description);
    if (!test.question) {
        return;
    }
    const bool is_call = test.could_not_call || !call_in(test).empty();
    add(passages, Kind::verbatim, is_call ? "Call" : "Command", test.question->command);
    if (is_call && test.question->input.value_or("").empty()) {
        return;
    }
    if (test.question->input) {
        add_text(passages, "Input", *test.question->input, "none (the input is empty)");
    } else {
        add(passages, Kind::remark, "Input", "a dialogue with another program");
    }
}

// A test framework prints each traceback as well as reporting it.
bool repeats(std::string_view stream, std::string_view details) {
    constexpr std::size_t telling_size = 16;
    return std::ranges::any_of(os::split(details, '\n'), [&](std::string_view line) {
        return trim(line).size() >= telling_size && stream.find(trim(line)) != std::string_view::npos;
    });
}

void add_outputs(const ShownTest& test, std::vector<Passage>& passages) {
    const bool is_binary = test.diff && test.diff->is_binary;
    if (!test.question) {
        add(passages, Kind::verbatim, "Output", test.details.empty() ? test.output : "");
    } else if (!is_binary || test.diff->subject != "stdout") {
        if (test.question->expected) {
            add_text(passages, "Expected output", *test.question->expected, "nothing");
        }
        const bool was_looked_at =
            test.question->expected || test.message.find("stdout ") != std::string::npos;
        if (was_looked_at || !test.output.empty()) {
            add_text(passages, "Your output", test.output, "nothing");
        }
    }
    if (test.diff) {
        Diff diff = *test.diff;
        diff.subject = plain_words(diff.subject);
        passages.push_back({.kind = Kind::diff, .label = "Difference", .diff = std::move(diff)});
    }
}

bool is_judges(const ShownTest& test) {
    return test.question ? test.verdict == Verdict::wrong_answer
                         : test.is_partly_right && !test.details.empty();
}

std::vector<Passage> passages_of_check(const ShownTest& test) {
    std::vector<Passage> passages;
    add(passages, Kind::advice, "Hint", test.instructors_hint);
    add(passages, Kind::remark, "About this check", test.description);
    add(passages, Kind::verbatim, "What it found", test.output);
    add(passages, Kind::verbatim, trim(test.output).empty() ? "What it found" : "Error output", test.errors);
    if (test.question) {
        add(passages, Kind::verbatim, "Command", test.question->command);
    }
    return passages;
}

} // namespace

std::vector<Passage> passages_of(const ShownTest& test) {
    if (test.is_check) {
        return passages_of_check(test);
    }
    std::vector<Passage> passages;
    if (test.mistake) {
        add(passages, Kind::advice, "Cause", to_string(*test.mistake));
    }
    if (!test.mistake || test.mistake->text != test.likely_cause) {
        add(passages, Kind::advice, test.mistake ? "Note" : "Likely cause", plain_words(test.likely_cause));
    }
    if (is_judges(test)) {
        add(passages, Kind::verbatim, "The grader says", test.details);
    }
    add(passages, Kind::advice, "Hint", test.instructors_hint);
    add_question(test, passages);
    add_outputs(test, passages);
    if (!is_judges(test)) {
        add(passages, Kind::verbatim, "Details", test.details);
    }
    if (is_judges(test) || !repeats(test.errors, test.details)) {
        add(passages, Kind::verbatim, "Error output", test.errors);
    }
    return passages;
}

std::vector<Passage> passages_after(const ShownTest& first, const ShownTest& previous,
                                    const ShownTest& test) {
    std::vector<Passage> passages;
    // A diff says all that the message would.
    const bool has_own_outcome =
        test.status == Status::failed && !test.diff && without_call(test) != without_call(first);
    if (has_own_outcome) {
        add(passages, Kind::remark, "What happened", outcome_of(test, true));
    } else if (test.mistake && first.mistake &&
               without_values(test.mistake->text) != without_values(first.mistake->text)) {
        add(passages, Kind::advice, "Cause", to_string(*test.mistake));
    }
    if (test.instructors_hint != previous.instructors_hint) {
        add(passages, Kind::advice, "Hint", test.instructors_hint);
    }
    add_question(test, passages);
    if (test.description == previous.description) {
        std::erase_if(passages, [&](const Passage& passage) { return passage.text == test.description; });
    }
    add_outputs(test, passages);
    return passages;
}

std::vector<Passage> passages_of(const ShownBuild& build) {
    std::vector<Passage> passages;
    if (build.has_failed) {
        add(passages, Kind::advice, "Cause", to_string(build.mistake));
    }
    add(passages, Kind::advice, "Hint", build.hint);
    if (trim(build.log) != build.mistake.text) {
        add(passages, Kind::verbatim, "Building " + build.program, build.log);
    }
    return passages;
}

} // namespace usbox
