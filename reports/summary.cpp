#include "reports/summary.hpp"

#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"
#include "reports/audit_text.hpp"
#include "reports/class_patterns.hpp"
#include "reports/gate_status.hpp"
#include "reports/review_items.hpp"
#include "reports/wording.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

constexpr std::size_t most_detailed = 20;
constexpr std::size_t most_repeated = 100;
constexpr std::size_t most_patterns = 3;

// The first of several items that have one cause, and the names of the others.
template <typename Item>
struct Folded {
    const Item* first = nullptr;
    std::vector<std::string> others;
};

// Keeps the order. Only three or more items with the same cause are folded, and none without a cause.
template <typename Item, typename CauseOf, typename NameOf>
std::vector<Folded<Item>> fold_by_cause(const std::vector<const Item*>& items, CauseOf cause_of,
                                        NameOf name_of) {
    constexpr std::size_t least = 3;
    using Cause = std::invoke_result_t<CauseOf, const Item&>;
    std::map<Cause, std::size_t> counts;
    for (const Item* item : items) {
        ++counts[cause_of(*item)];
    }
    std::vector<Folded<Item>> folded;
    std::map<Cause, std::size_t> places;
    for (const Item* item : items) {
        const Cause cause = cause_of(*item);
        const auto [place, is_first] = places.try_emplace(cause, folded.size());
        if (is_first || !cause || counts[cause] < least) {
            folded.push_back({.first = item});
        } else {
            folded[place->second].others.push_back(name_of(*item));
        }
    }
    return folded;
}

// All that the summary says of a failure. A diff is about one test's own answer, so it is shared with none.
auto words_of(const TestResult& result) {
    std::optional words = std::tie(result.verdict, result.message, result.why().hint, result.details,
                                   result.staff_message, result.output, result.errors);
    if (result.why().diff || result.why().counterexample) {
        words.reset();
    }
    return words;
}

const TestResult* first_error(const Sheet& sheet) {
    const auto error = std::ranges::find(sheet.tests, Status::error, &TestResult::status);
    return error != sheet.tests.end() ? &*error : nullptr;
}

std::string heading_of(const TerminalStyle& style, const TestEvidence& result) {
    if (result.status == Status::passed && result.waiver == Waiver::known_failure) {
        return heading(style, Colour::yellow, "KNOWN");
    }
    if (result.status == Status::passed && result.flaky) {
        return heading(style, Colour::yellow, "FLAKY");
    }
    return heading(style, result.status);
}

std::string line(const TerminalStyle& style, std::string_view text) {
    return text.empty() ? "" : std::string(margin) + wrapped(style, text);
}

std::string likewise_line(const TerminalStyle& style, std::span<const std::string> others) {
    return others.empty() ? "" : line(style, "likewise: " + first_few(others));
}

// Never broken, so that it can be copied.
std::string replay_line(const Report& report, const Sheet& sheet, const TestResult& result) {
    const std::string command = replay_command(report, sheet, result);
    return command.empty() ? "" : fmt::format("{}replay: {}\n", margin, command);
}

std::string cause_of(const TerminalStyle& style, const TestResult& result) {
    TerminalStyle inset = style;
    inset.width -= std::min(inset.width, margin.size());
    const Explanation& why = result.why();
    std::string text = line(style, result.message);
    if (why.mistake) {
        const std::optional<SourceLine>& place = why.mistake->place;
        const std::string where = place ? fmt::format("{}:{}: ", place->file, place->line) : "";
        text += item(style, Colour::cyan, "cause", where + why.mistake->text);
    }
    const bool repeats_the_cause = why.mistake && why.mistake->text == why.hint;
    if (!why.hint.empty() && !repeats_the_cause) {
        text += item(style, Colour::cyan, "hint", why.hint);
    }
    return text + counterexample_text(style, result) + indented(diff_text(result, inset), margin);
}

std::string histogram_text(const TerminalStyle& style, const Report& report) {
    constexpr std::size_t longest = 24;
    const std::vector<ScoreBin> bins = histogram_of(report, 5);
    const auto label = [](const ScoreBin& bin) { return fmt::format("{} to {}", bin.from, bin.to); };
    std::size_t width = 0;
    std::size_t most = 1;
    for (const ScoreBin& bin : bins) {
        width = std::max(width, label(bin).size());
        most = std::max(most, bin.students);
    }
    std::string text;
    for (const ScoreBin& bin : bins) {
        const std::string bar((bin.students * std::min(most, longest) + most - 1) / most, '#');
        text += heading(style, Colour::cyan, text.empty() ? "Scores" : "") +
                fmt::format("{:>{}} |{} {}\n", label(bin), width, bar, bin.students);
    }
    return text;
}

std::string patterns_text(const TerminalStyle& style, const Report& report) {
    std::string text;
    std::vector<PassRate> suspects = pass_rates_of(report);
    std::erase_if(suspects, std::not_fn(&PassRate::is_suspect));
    for (const PassRate& rate : std::span(suspects).first(std::min(suspects.size(), most_patterns))) {
        text += item(style, Colour::yellow, "Suspect",
                     fmt::format("{}: {} of {} pass", visible_line(rate.test), rate.passed, rate.ran));
    }
    if (suspects.size() > most_patterns) {
        text += line(style, fmt::format("and {} more", suspects.size() - most_patterns));
    }
    const std::vector<Cluster> clusters = clusters_of(report);
    for (const Cluster& cluster : std::span(clusters).first(std::min(clusters.size(), most_patterns))) {
        text += item(style, Colour::cyan, "Common", title_of(cluster)) + line(style, summary_of(cluster));
    }
    return text;
}

std::string reviews_text(const TerminalStyle& style, const Report& report) {
    std::vector<const Sheet*> held;
    for (const Sheet& sheet : report.sheets) {
        if (!sheet.grade.score && report.work_of(sheet).complete && !awaits_only_marks(sheet)) {
            held.push_back(&sheet);
        }
    }
    // A fault of the suite or the host is mended once for all, but any other review is a student's own.
    const auto shared_fault = [&](const Sheet& sheet) {
        std::optional<std::pair<std::vector<std::string>, std::string>> fault;
        if (const TestResult* error = first_error(report.work_of(sheet))) {
            fault.emplace(sheet.findings.reviews(), error->message);
        }
        return fault;
    };
    std::string text;
    for (const auto& [sheet, others] : fold_by_cause(held, shared_fault, std::mem_fn(&Sheet::label))) {
        const Sheet& work = report.work_of(*sheet);
        text += item(style, Colour::magenta, "REVIEW",
                     fmt::format("{}: {}", sheet->label(), fmt::join(sheet->findings.reviews(), "; ")));
        if (const TestResult* error = first_error(work)) {
            text += line(style, error->message) + replay_line(report, work, *error);
        }
        text += likewise_line(style, others);
    }
    if (!text.empty()) {
        text += item(
            style, Colour::cyan, "Next",
            "do as each review says, or give the student a score in a CSV with the columns id and score; "
            "then grade again with --overrides FILE --reuse");
    }
    return text;
}

std::string marking_text(const TerminalStyle& style, const Report& report) {
    std::vector<std::string> waiting;
    for (const Sheet& sheet : report.sheets) {
        if (awaits_only_marks(sheet)) {
            waiting.push_back(sheet.label());
        }
    }
    if (waiting.empty()) {
        return "";
    }
    return item(style, Colour::magenta, "MARK", first_few(waiting)) +
           item(style, Colour::cyan, "Next",
                "type the marks in report.html and save them, or fill in the marks table; then grade again "
                "with "
                "--marks FILE, which runs no test again");
}

} // namespace

std::string result_line(const TerminalStyle& style, const TestEvidence& result, std::size_t name_width,
                        bool with_message) {
    const bool passed = result.status == Status::passed;
    const bool is_known_failure = result.waiver == Waiver::known_failure;
    const bool is_plain_pass = passed && !is_known_failure && !result.flaky;
    std::string outcome;
    if (result.verdict && !is_known_failure && (result.verdict != Verdict::ok || !passed)) {
        outcome = fmt::format("{}{}", name_of(*result.verdict), passed ? ", as expected" : "");
    }
    if (with_message && !is_plain_pass && !result.message.empty()) {
        outcome += (outcome.empty() ? "" : ": ") + result.message;
    }
    outcome += remarks_on(result);
    const std::string name = visible_line(result.name);
    return heading_of(style, result) +
           wrapped(style, fmt::format("[{:7.3f}s] {}", to_seconds(result.usage.wall),
                                      outcome.empty()
                                          ? name
                                          : fmt::format("{}  {}", padded(name, name_width), trim(outcome))));
}

std::string failures_text(const TerminalStyle& style, const Report& report, const Sheet& sheet) {
    std::vector<const TestResult*> failures;
    for (const TestResult& result : sheet.tests) {
        if (result.went_wrong() && !result.fails_as_before()) {
            failures.push_back(&result);
        }
    }
    const auto name_of_test = [](const TestResult& result) { return visible_line(result.name); };
    std::string text;
    std::size_t count = 0;
    std::size_t left_out = 0;
    std::set<std::string_view> details_shown;
    for (const auto& [first, others] : fold_by_cause(failures, words_of, name_of_test)) {
        const TestResult& result = *first;
        if (++count > most_repeated) {
            left_out += 1 + others.size();
            continue;
        }
        if (count <= most_detailed) {
            text += "\n" + result_line(style, result, 0, false) + cause_of(style, result);
            if (details_shown.insert(result.details).second) {
                text += block(style, "", result.details);
            }
            text += block(style, "judge", result.staff_message);
            const std::optional<Diff>& diff = result.why().diff;
            const bool diff_shows_stdout = diff && diff->subject == "stdout";
            if (!diff_shows_stdout) {
                text += block(style, "stdout", result.output);
            }
            text += block(style, "stderr", result.errors);
        } else {
            text += result_line(style, result, 0, true);
        }
        text += replay_line(report, sheet, result) + likewise_line(style, others);
    }
    if (left_out > 0) {
        text += line(style, fmt::format("and {} more", left_out));
    }
    return text;
}

std::string summary_text(const TerminalStyle& style, const Report& report, std::size_t files_updated) {
    const bool is_class = report.kind == Report::Kind::grade;
    const std::string trouble = is_class ? reviews_text(style, report) + marking_text(style, report)
                                         : failures_text(style, report, report.sheets.front());
    std::string text;
    if (is_class && report.sheets.size() > 1) {
        text = histogram_text(style, report) + patterns_text(style, report);
    }
    text += audit_text(style, report) + trouble;
    if (is_class && !text.empty()) {
        text.insert(0, "\n");
    }
    text += "\n";
    for (const std::string& note : report.notes) {
        text += item(style, Colour::yellow, "Note", note);
    }
    std::string totals = fmt::format("[{:7.3f}s] {}", to_seconds(report.elapsed), totals_of(report));
    if (files_updated > 0) {
        totals += fmt::format("; {} written", counted(files_updated, "expected file"));
    }
    const bool is_worse =
        !is_class && (gate_count(report.sheets.front(), Status::failed) > 0 || !report.vanished.empty());
    const bool went_well = trouble.empty() && report.complete() && !is_worse;
    return text + item(style, went_well ? Colour::green : Colour::red, "Summary", totals);
}

} // namespace usbox
