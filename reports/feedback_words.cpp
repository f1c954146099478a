#include "reports/feedback_words.hpp"

#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Term {
    std::string_view ours;
    std::string_view plain;
};

// The first that fits is taken, so a phrase comes before the words in it.
constexpr auto terms = std::to_array<Term>({
    {"on stderr instead of stdout", "as an error message, and not as normal output"},
    {"on stderr", "as an error message"},
    {"stdout line", "your output, line"},
    {"stderr line", "your error output, line"},
    {"stdout the line", "in your output, the line"},
    {"its stdout", "its output"},
    {"its stderr", "its error output"},
    {"stdout", "your output"},
    {"stderr", "your error output"},
    {"its stdin", "its input"},
    {"stdin", "the input"},
    {"the program was rejected by the interactor", "your program's side of the dialogue was not accepted"},
    {"the program was rejected by the checker", "your program's answers were not accepted"},
    {"was rejected by the checker", "was not accepted"},
    {"the interactor", "the program that talks with yours"},
    {"the sandbox", "the grader"},
    {"wall limit", "time limit"},
    {"cpu limit", "CPU time limit"},
    {"filled its heap", "ran out of memory"},
    {"is missing from the report", "gave no result"},
    {"the report", "the tests stopped before giving their results; their report"},
    {"SIGSEGV", "a segmentation fault (a bad memory access)"},
    {"SIGBUS", "a bus error (a bad memory access)"},
    {"SIGABRT", "an abort (it stopped itself)"},
    {"SIGFPE", "an arithmetic error"},
    {"SIGILL", "an illegal instruction"},
    {"SIGTRAP", "an illegal instruction"},
    {"SIGPIPE", "a broken pipe (nothing was reading its output)"},
    {"SIGSYS", "a forbidden system call"},
    {"wrong_answer", "a wrong answer"},
    {"runtime_error", "a crash or an exit code other than 0"},
    {"wall_limit", "running out of time"},
    {"cpu_limit", "running out of CPU time"},
    {"memory_limit", "running out of memory"},
    {"process_limit", "too many processes"},
    {"output_limit", "too much output"},
    {"disk_limit", "running out of disk space"},
    {"sanitizer_error", "a memory error"},
    {"build_error", "a failed build"},
    {"harness_error", "a fault of the grader"},
});

// A word may be a file's name or code, such as stdout.txt or fflush(stdout).
bool is_in_word(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_./-(").find(character) != none;
}

bool is_a_signal(std::string_view word) {
    static const Pattern name = Pattern::deferred(
        R"(\ASIG(?:HUP|INT|QUIT|KILL|USR[12]|ALRM|TERM|STKFLT|XCPU|XFSZ|VTALRM|PROF|POLL|IO|PWR|RT\w*|\d+)\z)");
    return word.starts_with("SIG") && name.found_in(word);
}

std::string replace_terms(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const auto* term = std::ranges::find_if(terms, [&](const Term& candidate) {
            const std::size_t size = candidate.ours.size();
            return text.starts_with(candidate.ours) && (text.size() == size || !is_in_word(text[size]));
        });
        const auto word_size =
            static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
        const std::string_view word = text.substr(0, std::max<std::size_t>(word_size, 1));
        if (term != terms.end()) {
            plain += term->plain;
        } else if (is_a_signal(word)) {
            plain += fmt::format("a signal that stops a program ({})", word);
        } else {
            plain += word;
        }
        text.remove_prefix(term != terms.end() ? term->ours.size() : word.size());
    }
    return plain;
}

std::string_view about_verdict(Verdict verdict) {
    switch (verdict) {
    case Verdict::ok:
        return "your program ended normally, but was meant to fail";
    case Verdict::wrong_answer:
        return "your program gave a wrong answer";
    case Verdict::runtime_error:
        return "your program crashed, or ended with an error";
    case Verdict::wall_limit:
    case Verdict::cpu_limit:
        return "your program ran out of time";
    case Verdict::memory_limit:
        return "your program used too much memory";
    case Verdict::process_limit:
        return "your program started too many processes or threads";
    case Verdict::output_limit:
        return "your program printed too much";
    case Verdict::disk_limit:
        return "your program wrote too much to files";
    case Verdict::sanitizer_error:
        return "your program misused memory, or did something that the language leaves undefined";
    case Verdict::build_error:
        return "your program did not build";
    case Verdict::harness_error:
        break;
    }
    return "the grader could not run this test, which is not your program's fault";
}

// The harness leaves out the subject of some messages.
std::string with_subject(std::string message) {
    const auto starts = [&](std::string_view start) { return message.starts_with(start); };
    if (std::ranges::any_of(name_list("ended with ", "went past ", "ran out of "), starts)) {
        return "your program " + message;
    }
    if (message == "was skipped" || message == "gave no result") {
        return "this test " + message;
    }
    return message;
}

// The call, and what it returned or raised, are the user's own text.
std::string about_call(const ShownTest& test) {
    std::string text(call_in(test));
    std::string_view rest = without_call(test);
    const auto starts = [&](std::string_view start) { return rest.starts_with(start); };
    if (std::ranges::any_of(
            name_list(" returned ", " is ", " raised ", " was not called", " could not be called"), starts)) {
        return test.message;
    }
    if (starts(": ")) {
        text += ": ";
        rest.remove_prefix(2);
    }
    return text + plain_words(rest);
}

// The first line of what it printed is its own account.
std::string about_check(const ShownTest& test) {
    std::string_view said = trim(trim(test.output).empty() ? test.errors : test.output);
    if (said.empty()) {
        return "your work did not pass this check";
    }
    const std::string first = "this check found: " + headline(os::take_field(said, '\n'));
    return first + (said.empty() ? "" : " (and more)");
}

std::string about_failure(const ShownTest& test) {
    if (test.is_check) {
        return about_check(test);
    }
    if (test.could_not_call) {
        const std::string general = "the test could not call your function";
        return test.message.empty() ? general : general + ": " + test.message;
    }
    const Verdict verdict = test.verdict.value_or(Verdict::wrong_answer);
    std::string general(about_verdict(verdict));
    if (test.message.empty() || verdict == Verdict::ok) {
        return general;
    }
    const bool is_frameworks = !test.question && test.message != "was skipped" &&
                               !test.message.starts_with("is missing") &&
                               !test.message.starts_with("the report");
    if (is_frameworks || verdict == Verdict::sanitizer_error) {
        // A mistake says in plain words what the sanitizer's message says in its own.
        const bool is_said_better = test.mistake && verdict == Verdict::sanitizer_error;
        return is_said_better ? general : general + ": " + test.message;
    }
    std::string_view message = test.message;
    std::string step;
    if (message.starts_with("step ") && message.find(": ") != none) {
        step = fmt::format("in {}, ", message.substr(0, message.find(": ")));
        message.remove_prefix(message.find(": ") + 2);
    }
    if (test.diff && test.diff->is_binary) {
        return fmt::format("{}{} first differs from what is expected at byte {}", step,
                           plain_words(test.diff->subject), test.diff->column);
    }
    // The details hold a judge's message with its lines and spaces.
    if (const std::size_t at = message.find(" was rejected by "); at != none && !test.details.empty()) {
        message = message.substr(0, message.find(": ", at));
    }
    return step + with_subject(plain_words(message));
}

std::string about_skip(const ShownTest& test, bool has_score) {
    if (test.message.ends_with("needs review")) {
        return has_score ? "this test was not run" : "this test will not be run until staff have looked";
    }
    if (test.message.starts_with("needs ")) {
        return "this test was not run, because it " + test.message;
    }
    if (test.message.starts_with("did not ")) {
        return "this test " + test.message;
    }
    if (test.message.empty() || test.message.starts_with("is not for ")) {
        return "this test was not run";
    }
    return test.message;
}

std::string about_pass(const ShownTest& test) {
    if (test.is_partly_right) {
        const std::string general = test.counting == Counting::penalty
                                        ? "your work passed only part of this check"
                                        : "your answer earned only part of the points";
        const bool adds_to_it = !test.message.empty() && test.details.empty();
        return adds_to_it ? general + ": " + test.message : general;
    }
    if (rounded(test.points) < rounded(test.max_points) || rounded(test.deduction) > 0) {
        return "its points depend on other tests, which did not all pass";
    }
    return test.message;
}

// A sentence that starts with a file's name keeps that name's case.
std::string as_sentence(std::string text) {
    const auto starts = [&](std::string_view start) { return text.starts_with(start); };
    if (std::ranges::any_of(name_list("your ", "this ", "the ", "in ", "its ", "not "), starts)) {
        text.front() = static_cast<char>(std::toupper(text.front()));
    }
    return text;
}

} // namespace

std::string plain_words(std::string_view message) {
    static const Pattern own_ending(
        R"(((?: ended with SIG\w+| went past the [\w .()]+)?(?:; expected [\w ]+)?)\z)");
    const std::string ending = own_ending.capture(message).value_or("");
    message.remove_suffix(ending.size());
    const std::size_t own_end = std::min({message.find('"'), message.find(": "), message.size()});
    return replace_terms(message.substr(0, own_end)).append(message.substr(own_end)) + replace_terms(ending);
}

std::string_view call_in(const ShownTest& test) {
    if (!test.question || test.could_not_call) {
        return {};
    }
    // A call's command is the lines of its setup, and then those of the call.
    const std::string_view message = test.message;
    for (std::string_view lines = test.question->command; !lines.empty(); os::take_field(lines, '\n')) {
        const std::string call = headline(lines);
        if (message.starts_with(call + " ") || message.starts_with(call + ": ")) {
            return message.substr(0, call.size());
        }
    }
    return {};
}

std::string_view without_call(const ShownTest& test) {
    return std::string_view(test.message).substr(call_in(test).size());
}

std::string outcome_of(const ShownTest& test, bool has_score) {
    switch (test.status) {
    case Status::passed:
        return as_sentence(about_pass(test));
    case Status::skipped:
        return as_sentence(about_skip(test, has_score));
    case Status::error:
        return as_sentence(std::string(about_verdict(Verdict::harness_error)));
    case Status::failed:
        break;
    }
    if (!call_in(test).empty() && test.verdict != Verdict::sanitizer_error) {
        return about_call(test);
    }
    return as_sentence(about_failure(test));
}

std::string to_string(const Mistake& mistake) {
    if (!mistake.place) {
        return mistake.text;
    }
    return fmt::format("{}:{}: {}", mistake.place->file, mistake.place->line, mistake.text);
}

} // namespace usbox
