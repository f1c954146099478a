#include "reports/terminal.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/color.h>

namespace usbox {
namespace {

using Colour = fmt::terminal_color;

constexpr std::size_t most_detailed = 20;
constexpr std::size_t most_repeated = 100;
constexpr std::size_t block_size = 1500;

std::string paint(const TerminalStyle& style, Colour colour, std::string_view text) {
    return style.colour ? fmt::format(fmt::emphasis::bold | fmt::fg(colour), "{}", text) : std::string(text);
}

std::string heading(const TerminalStyle& style, Colour colour, std::string_view word) {
    return paint(style, colour, fmt::format("{:>8}", word)) + " ";
}

std::string block(std::string_view title, const std::string& text) {
    if (trim(text).empty()) {
        return "";
    }
    std::string lines = title.empty() ? "" : fmt::format("         {}:\n", title);
    bool at_start = true;
    for (const char character : excerpt(text, title.empty() ? 2 * block_size : block_size)) {
        lines.append(std::exchange(at_start, character == '\n') ? "         | " : "").push_back(character);
    }
    return at_start ? lines : lines + "\n";
}

bool went_wrong(const TestResult& result) {
    return result.status == Status::failed || result.status == Status::error;
}

std::string tally(const Report& report) {
    std::string text =
        fmt::format("{}: {} passed", counted(report.tests.size(), "test"), report.count(Status::passed));
    for (const auto& [status, words] : {std::pair(Status::failed, "failed"),
                                        {Status::error, "could not be judged"},
                                        {Status::skipped, "skipped"}}) {
        if (const std::size_t count = report.count(status); count > 0) {
            text += fmt::format(", {} {}", count, words);
        }
    }
    if (const auto score = report.score(); report.scored && score) {
        text += fmt::format("; {} of {} points", *score, report.max_score());
    }
    return report.complete ? text : text + "; stopped early";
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
        [&](const SuiteFinished& finished) { finish(finished.report); });
}

void TerminalReporter::start(const SuiteStarted& started) {
    total_ = started.tests;
    running_ = true;
    const Modes modes = started.report.modes.value_or(Modes{});
    print(heading(style_, Colour::green, "Running") +
          fmt::format("{}: {} on {} ({} isolation, {} accounting)\n", visible_line(started.report.suite),
                      counted(total_, "test"), counted(started.workers, "worker"), name_of(modes.isolation),
                      name_of(modes.accounting)));
}

void TerminalReporter::show(const BuildResult& build) {
    const bool built = build.verdict == Verdict::ok;
    const std::string_view note = build.cached ? " (cached)" : "";
    print(heading(style_, built ? Colour::green : Colour::red, built ? "BUILT" : "UNBUILT") +
          fmt::format("[{:7.3f}s] {}{}{}{}\n", to_seconds(build.wall), visible_line(build.program), note,
                      built ? "" : ": ", build.message) +
          (built ? block("", build.log) : ""));
}

void TerminalReporter::show(std::span<const TestResult> results) {
    ++done_;
    std::string lines;
    for (const TestResult& result : results) {
        failed_ += went_wrong(result) ? 1U : 0U;
        if (!style_.interactive || result.status != Status::passed) {
            lines += line_for(result);
        }
    }
    if (!lines.empty() || Clock::now() - bar_drawn_ > std::chrono::milliseconds(50)) {
        print(lines);
    }
}

void TerminalReporter::finish(const Report& report) {
    // Without a start, nothing ran, and the reason is on stderr.
    if (!std::exchange(running_, false)) {
        return;
    }
    std::string text;
    std::size_t repeated = 0;
    std::set<std::string_view> details_shown;
    for (const TestResult& result : report.tests) {
        if (went_wrong(result) && ++repeated <= most_repeated) {
            text += (repeated <= most_detailed ? "\n" : "") + line_for(result);
            if (repeated <= most_detailed) {
                text += details_shown.insert(result.details).second ? block("", result.details) : "";
                text += block("stdout", result.output) + block("stderr", result.errors);
            }
        }
    }
    if (repeated > most_repeated) {
        text += fmt::format("         and {} more\n", repeated - most_repeated);
    }
    text += "\n" + heading(style_, repeated == 0 && report.complete ? Colour::green : Colour::red, "Summary");
    text += fmt::format("[{:7.3f}s] {}{}\n", to_seconds(report.elapsed), tally(report),
                        updated_ > 0 ? fmt::format("; {} written", counted(updated_, "expected file")) : "");
    print(text);
}

std::string TerminalReporter::line_for(const TestResult& result) const {
    constexpr std::array<std::pair<Colour, std::string_view>, 4> looks{{{Colour::green, "PASS"},
                                                                        {Colour::red, "FAIL"},
                                                                        {Colour::magenta, "ERROR"},
                                                                        {Colour::yellow, "SKIP"}}};
    const auto& [colour, word] = looks[static_cast<std::size_t>(result.status)];
    std::string line = heading(style_, colour, word) +
                       fmt::format("[{:7.3f}s] {}", to_seconds(result.usage.wall), visible_line(result.name));
    if (result.verdict && (result.verdict != Verdict::ok || result.status != Status::passed)) {
        line += fmt::format(result.status == Status::passed ? fmt::runtime(": {}, as expected")
                                                            : fmt::runtime(": {}"),
                            name_of(*result.verdict));
    }
    if (result.status != Status::passed && !result.message.empty()) {
        line += ": " + result.message;
    }
    return line + "\n";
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

void TerminalReporter::print(std::string_view text) {
    const bool erases = std::exchange(bar_shown_, style_.interactive && running_);
    bar_drawn_ = Clock::now();
    write_(fmt::format("{}{}{}", erases ? "\r\x1b[K" : "", text, bar_shown_ ? progress_bar() : ""));
}

} // namespace usbox
