#include "reports/terminal.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace usbox {
namespace {

constexpr std::size_t most_detailed = 20;
constexpr std::size_t most_repeated = 100;

bool went_wrong(const TestResult& result) {
    return result.status == Status::failed || result.status == Status::error;
}

std::string tally_tests(const Report& report) {
    const Sheet& sheet = report.sheets.front();
    std::string text =
        fmt::format("{}: {} passed", counted(sheet.tests.size(), "test"), sheet.count(Status::passed));
    for (const auto& [status, words] : {std::pair(Status::failed, "failed"),
                                        {Status::error, "could not be judged"},
                                        {Status::skipped, "skipped"}}) {
        if (const std::size_t count = sheet.count(status); count > 0) {
            text += fmt::format(", {} {}", count, words);
        }
    }
    if (const auto reused = std::ranges::count(sheet.tests, true, &TestResult::reused); reused > 0) {
        text += fmt::format(" ({} reused)", reused);
    }
    if (report.scored && sheet.grade.score) {
        text += fmt::format("; {} of {} points", *sheet.grade.score, sheet.grade.max_score);
    }
    return text;
}

std::string tally_grades(const Report& report) {
    std::vector<double> scores;
    for (const Sheet& sheet : report.sheets) {
        if (sheet.grade.score) {
            scores.push_back(*sheet.grade.score);
        }
    }
    std::ranges::sort(scores);
    const std::size_t waiting = report.sheets.size() - scores.size();
    return fmt::format("{}: {} graded{}{}", counted(report.sheets.size(), "student"), scores.size(),
                       waiting > 0 ? fmt::format(", {} to review", waiting) : "",
                       scores.empty() ? ""
                                      : fmt::format("; median {} of {}", scores[scores.size() / 2],
                                                    report.sheets.front().grade.max_score));
}

std::string label_of(const Sheet& sheet) {
    return sheet.name.empty() ? sheet.id : fmt::format("{} ({})", sheet.id, sheet.name);
}

std::string review_of(const TerminalStyle& style, const Report& report, const Sheet& sheet) {
    const std::string text = heading(style, Colour::magenta, "REVIEW") +
                             fmt::format("{}: {}\n", label_of(sheet), fmt::join(sheet.reviews, "; "));
    const std::vector<TestResult>& tests = report.work_of(sheet).tests;
    const auto error = std::ranges::find(tests, Status::error, &TestResult::status);
    return error != tests.end() ? text + block("", error->message + "\n" +
                                                       replay_command(report, report.work_of(sheet), *error))
                                : text;
}

} // namespace

std::string diagnosis_text(const Diagnosis& diagnosis, const TerminalStyle& style) {
    std::string text = "Modes on this host:\n";
    const auto add = [&](const Protection& protection) {
        text += heading(style, protection.works ? Colour::green : Colour::red,
                        protection.works ? "works" : "MISSING") +
                fmt::format("{:<21} {}\n", protection.name, visible_line(protection.detail)) +
                block("", visible(protection.remedy));
    };
    std::ranges::for_each(diagnosis.mechanisms, add);
    if (!diagnosis.modes) {
        return text + "\nNo isolation works here, so suites run only with --isolation basic.\n";
    }
    text += fmt::format("\nBy default, {} isolation with {} accounting:\n",
                        name_of(diagnosis.modes->isolation), name_of(diagnosis.modes->accounting));
    std::ranges::for_each(diagnosis.protections, add);
    return text;
}

void TerminalReporter::operator()(const Event& event) {
    match(
        event, [&](const SuiteStarted& started) { start(started); },
        [&](const BuildFinished& build) { show(build.result); },
        [&](const TestFinished& test) { show(test.results); }, [](const TestLogged&) {},
        [&](const ExpectedUpdated& update) {
            ++updated_;
            print(heading(style_, Colour::yellow, update.created ? "CREATED" : "UPDATED") +
                  visible_line(update.file) + "\n");
        },
        [&](const SheetFinished& finished) { show(finished.sheet); },
        [&](const SuiteFinished& finished) { finish(finished.report); });
}

void TerminalReporter::start(const SuiteStarted& started) {
    done_ = 0;
    is_class_ = started.submissions > 0;
    total_ = is_class_ ? started.submissions : started.tests;
    running_ = true;
    print(heading(style_, Colour::green, "Running") +
          fmt::format("{}: {}{} on {} ({} isolation, {} accounting)\n", visible_line(started.suite),
                      counted(started.tests, "test"),
                      is_class_ ? " for " + counted(started.submissions, "submission") : "",
                      counted(started.workers, "worker"), name_of(started.modes.isolation),
                      name_of(started.modes.accounting)));
}

void TerminalReporter::show(const Sheet& sheet) {
    if (is_class_) {
        ++done_;
        const std::string points =
            sheet.grade.raw_score ? fmt::format("{} of {}", *sheet.grade.raw_score, sheet.grade.max_score)
                                  : "to review";
        progress(style_.interactive ? ""
                                    : heading(style_, Colour::green, "TESTED") +
                                          fmt::format("{}: {}\n", label_of(sheet), points));
    }
}

void TerminalReporter::progress(std::string_view lines) {
    if (!lines.empty() || Clock::now() - bar_drawn_ > std::chrono::milliseconds(50)) {
        print(lines);
    }
}

void TerminalReporter::show(const BuildResult& build) {
    if (is_class_) {
        return;
    }
    const bool built = build.verdict == Verdict::ok;
    const std::string_view note = build.cached ? " (cached)" : "";
    print(heading(style_, built ? Colour::green : Colour::red, built ? "BUILT" : "UNBUILT") +
          fmt::format("[{:7.3f}s] {}{}{}{}\n", to_seconds(build.wall), visible_line(build.program), note,
                      built ? "" : ": ", build.message) +
          (built ? block("", build.log) : ""));
}

void TerminalReporter::show(std::span<const TestResult> results) {
    if (is_class_) {
        return;
    }
    ++done_;
    std::string lines;
    for (const TestResult& result : results) {
        failed_ += went_wrong(result) ? 1U : 0U;
        if (!style_.interactive || result.status != Status::passed ||
            (result.near_limit && result.verdict == Verdict::ok)) {
            lines += line_for(result);
        }
    }
    progress(lines);
}

std::string TerminalReporter::failures_of(const Report& report, const Sheet& sheet) const {
    std::string text;
    std::size_t repeated = 0;
    std::set<std::string_view> details_shown;
    for (const TestResult& result : sheet.tests) {
        if (went_wrong(result) && ++repeated <= most_repeated) {
            text += (repeated <= most_detailed ? "\n" : "") + line_for(result);
            if (repeated <= most_detailed) {
                text += details_shown.insert(result.details).second ? block("", result.details) : "";
                text += block("judge", result.staff_message) + block("stdout", result.output) +
                        block("stderr", result.errors);
            }
            const std::string replay = replay_command(report, sheet, result);
            text += replay.empty() ? "" : fmt::format("         replay: {}\n", replay);
        }
    }
    return repeated > most_repeated ? text + fmt::format("         and {} more\n", repeated - most_repeated)
                                    : text;
}

void TerminalReporter::finish(const Report& report) {
    // Without a start, nothing ran, and the reason is on stderr.
    if (std::exchange(running_, false)) {
        summarise(report);
    }
}

void TerminalReporter::summarise(const Report& report) {
    std::string text;
    for (const Sheet& sheet : report.sheets) {
        if (report.kind == Report::Kind::run) {
            text += failures_of(report, sheet);
        } else if (!sheet.grade.score && report.work_of(sheet).complete) {
            text += (text.empty() ? "\n" : "") + review_of(style_, report, sheet);
        }
    }
    const Colour colour = text.empty() && report.complete() ? Colour::green : Colour::red;
    text += "\n";
    for (const std::string& note : report.notes) {
        text += heading(style_, Colour::yellow, "Note") + note + "\n";
    }
    print(text + heading(style_, colour, "Summary") +
          fmt::format("[{:7.3f}s] {}{}{}\n", to_seconds(report.elapsed),
                      report.kind == Report::Kind::grade ? tally_grades(report) : tally_tests(report),
                      report.complete() ? "" : "; stopped early",
                      updated_ > 0 ? fmt::format("; {} written", counted(updated_, "expected file")) : ""));
}

std::string TerminalReporter::line_for(const TestResult& result) const {
    std::string line = heading(style_, result.status) +
                       fmt::format("[{:7.3f}s] {}", to_seconds(result.usage.wall), visible_line(result.name));
    if (result.verdict && (result.verdict != Verdict::ok || result.status != Status::passed)) {
        line += fmt::format(result.status == Status::passed ? fmt::runtime(": {}, as expected")
                                                            : fmt::runtime(": {}"),
                            name_of(*result.verdict));
    }
    if (result.status != Status::passed && !result.message.empty()) {
        line += ": " + result.message;
    }
    if (result.near_limit && result.verdict == Verdict::ok) {
        line += fmt::format(" (close to its {} limit)", name_of(*result.near_limit));
    }
    if (result.first_try) {
        line += fmt::format(" (run again alone, after {})", name_of(result.first_try->verdict));
    }
    return line + (result.reused ? " (reused)\n" : "\n");
}

std::string TerminalReporter::progress_bar() const {
    const std::string counts =
        fmt::format("{}/{}{}", done_, total_, failed_ > 0 ? fmt::format(", {} failed", failed_) : "");
    // A bar that wrapped could not be erased.
    const std::size_t others = counts.size() + 13;
    const std::size_t length = std::min<std::size_t>(style_.width - std::min(style_.width, others), 40);
    const std::size_t filled = length * done_ / std::max<std::size_t>(total_, 1);
    return heading(style_, Colour::cyan, "Testing") +
           fmt::format("[{:<{}}] {}", std::string(filled, '='), length, counts);
}

void TerminalReporter::erase_bar() {
    running_ = false;
    print("");
}

void TerminalReporter::print(std::string_view text) {
    const bool erases = std::exchange(bar_shown_, style_.interactive && running_);
    bar_drawn_ = Clock::now();
    write_(fmt::format("{}{}{}", erases ? "\r\x1b[K" : "", text, bar_shown_ ? progress_bar() : ""));
}

} // namespace usbox
