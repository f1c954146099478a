#include "harness/course/suspect_tests.hpp"

#include "harness/model/checks.hpp"
#include "harness/model/likeness.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

// The file in "NAME:LINE" or "NAME, line LINE". A linker names no line, and complains of what the student
// left out.
std::optional<std::string> file_named_in(std::string_view line) {
    static const Pattern place(R"re((?:^|[ /"(])([^ /:,"(]+)"?(?::|[,:]? line )\d)re");
    return place.capture(line);
}

// Whether a build's error is in one of `files`. Where its message names no place, as Python's and Rust's do
// not, every place in its log must be.
bool points_into(std::string_view message, std::string_view log, std::span<const std::string> files) {
    static const Pattern remark(R"((?i)warning:|note:)");
    const auto is_listed = [&](const std::string& file) { return std::ranges::count(files, file) > 0; };
    if (const std::optional<std::string> file = file_named_in(message)) {
        return is_listed(*file);
    }
    std::vector<std::string> named;
    for (const std::string_view line : os::split(log, '\n')) {
        if (std::optional<std::string> file = file_named_in(line); file && !remark.found_in(line)) {
            named.push_back(std::move(*file));
        }
    }
    return !named.empty() && std::ranges::all_of(named, is_listed);
}

// Of the build that kept a test from running.
std::string_view build_log_of(const TestResult& result, const Sheet& sheet) {
    for (const BuildResult& build : sheet.builds) {
        if (build.verdict == Verdict::build_error && result.message.ends_with(build.message)) {
            return build.log;
        }
    }
    return {};
}

// What output comes to, without a student's own prompts and labels: the last number of its last line, or else
// the last word.
std::string result_in(std::string_view output) {
    static const Pattern last_number(R"((-?\d+(?:[.,]\d+)*)\D*$)");
    output = trim(output);
    const std::string_view line = output.substr(output.rfind('\n') + 1);
    return last_number.capture(line).value_or(std::string(line.substr(line.rfind(' ') + 1)));
}

Likeness likeness_of_result(const TestEvidence& failure) {
    Likeness likeness = likeness_of(failure);
    if (likeness.verdict != Verdict::wrong_answer) {
        return likeness;
    }
    if (const std::string result = result_in(failure.output); !result.empty()) {
        likeness.answer = std::hash<std::string>()(result);
    }
    return likeness;
}

SuspectTest usual_among(std::span<const TestResult* const> failures,
                        Likeness (*likeness)(const TestEvidence&)) {
    std::map<Likeness, std::size_t> counts;
    SuspectTest usual{.failures = failures.size()};
    for (const TestResult* failure : failures) {
        const std::size_t alike = ++counts[likeness(*failure)];
        if (alike > usual.alike) {
            usual.alike = alike;
            usual.example = failure;
        }
    }
    return usual;
}

// How some students did on one test.
class Tally {
public:
    void add(const TestResult& result, const Sheet& sheet) {
        if (result.is_advisory) {
            return;
        }
        if (result.status == Status::passed) {
            ++passes_;
        } else if (result.status == Status::failed && result.verdict == Verdict::build_error) {
            unbuilt_.push_back(&result);
            build_logs_.push_back(build_log_of(result, sheet));
        } else if (result.status == Status::failed && result.verdict) {
            failures_.push_back(&result);
        }
    }

    [[nodiscard]] bool is_often_passed() const { return 4 * passes_ > failures_.size(); }

    [[nodiscard]] std::optional<SuspectTest> common_failure() const {
        if (passes_ > 0) {
            return answer_of_nearly_all();
        }
        // Some students' code does not build, whatever is wrong with the test.
        const std::vector<const TestResult*>& failures = failures_.empty() ? unbuilt_ : failures_;
        for (const auto likeness : {likeness_of, likeness_of_result}) {
            const SuspectTest usual = usual_among(failures, likeness);
            if (usual.alike >= 2 && 2 * usual.alike > usual.failures) {
                return usual;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<SuspectTest> error_in(std::span<const std::string> own_files) const {
        if (passes_ > 0 || !failures_.empty()) {
            return std::nullopt;
        }
        std::vector<const TestResult*> errors;
        for (std::size_t index = 0; index < unbuilt_.size(); ++index) {
            if (points_into(unbuilt_[index]->message, build_logs_[index], own_files)) {
                errors.push_back(unbuilt_[index]);
            }
        }
        if (errors.empty()) {
            return std::nullopt;
        }
        return SuspectTest{.example = errors.front(), .alike = errors.size(), .failures = unbuilt_.size()};
    }

private:
    [[nodiscard]] std::optional<SuspectTest> answer_of_nearly_all() const {
        if (is_often_passed()) {
            return std::nullopt;
        }
        SuspectTest usual = usual_among(failures_, likeness_of);
        usual.passes = passes_;
        const bool is_nearly_all = 10 * usual.alike >= 9 * (usual.failures + usual.passes);
        if (!is_nearly_all || usual.example->verdict != Verdict::wrong_answer) {
            return std::nullopt;
        }
        return usual;
    }

    std::size_t passes_ = 0;
    std::vector<const TestResult*> failures_;
    std::vector<const TestResult*> unbuilt_;
    std::vector<std::string_view> build_logs_; // Of each of those.
};

using Tallies = std::unordered_map<std::string_view, Tally>;

bool is_strong(const Sheet& sheet, const Tallies& whole_class) {
    bool passes_any = false;
    for (const TestResult& result : sheet.tests) {
        if (!whole_class.at(result.name).is_often_passed()) {
            continue;
        }
        if (result.falls_short()) {
            return false;
        }
        passes_any = true;
    }
    return passes_any;
}

// Extra credit may be too hard for everyone, and most of a class may earn a penalty. But one that everyone
// gets may as well come from a command that does not work.
bool holds_the_class(const SuspectTest& suspect) {
    const Counting counting = suspect.example->counting;
    if (counting == Counting::penalty) {
        return suspect.passes == 0 && !suspect.is_among_the_strong;
    }
    return counting == Counting::regular;
}

std::string describe(const SuspectTest& suspect, std::size_t others_of_entry, const Report& report) {
    const TestResult& example = *suspect.example;
    std::string who = suspect.passes > 0 ? "hardly anybody" : "nobody";
    if (suspect.is_among_the_strong) {
        who += " who passes the easier tests";
    }
    std::string text;
    if (fails_a_check(example, report)) {
        text = fmt::format("{} passes the check {}, and {} fail it (for one, {})", who, quote(example.name),
                           suspect.failures, what_check_found(example));
    } else {
        text = fmt::format("{} passes {}, and {} of {} fail it in the same way ({}: {})", who,
                           quote(example.name), suspect.alike, suspect.failures,
                           name_of(example.verdict.value()), example.message);
    }
    if (others_of_entry > 0) {
        text += fmt::format(", as with {} more of its entry", others_of_entry);
    }
    return text;
}

} // namespace

std::vector<SuspectTest> find_suspect_tests(std::span<const Sheet> sheets,
                                            std::span<const std::string> own_files) {
    std::vector<std::string_view> names;
    Tallies whole_class;
    for (const Sheet& sheet : sheets) {
        for (const TestResult& result : sheet.tests) {
            const auto [tally, is_new] = whole_class.try_emplace(result.name);
            tally->second.add(result, sheet);
            if (is_new) {
                names.push_back(result.name);
            }
        }
    }
    Tallies the_strong;
    for (const Sheet& sheet : sheets) {
        if (!is_strong(sheet, whole_class)) {
            continue;
        }
        for (const TestResult& result : sheet.tests) {
            the_strong[result.name].add(result, sheet);
        }
    }

    std::vector<SuspectTest> suspects;
    for (const std::string_view name : names) {
        if (const auto in_class = whole_class[name].common_failure()) {
            suspects.push_back(*in_class);
        } else if (const auto in_own_file = whole_class[name].error_in(own_files)) {
            suspects.push_back(*in_own_file);
        } else if (auto among_strong = the_strong[name].common_failure()) {
            among_strong->is_among_the_strong = true;
            suspects.push_back(*among_strong);
        }
    }
    return suspects;
}

void hold_if_suspect(Report& report, std::span<const std::string> own_files) {
    std::map<std::size_t, std::vector<SuspectTest>> by_entry;
    for (const SuspectTest& suspect : find_suspect_tests(report.sheets, own_files)) {
        by_entry[suspect.example->entry].push_back(suspect);
    }
    bool is_held = false;
    for (const auto& [entry, suspects] : by_entry) {
        const auto holding = std::ranges::find_if(suspects, holds_the_class);
        if (holding == suspects.end()) {
            report.notes.push_back(describe(suspects.front(), suspects.size() - 1, report) +
                                   "; no grade waits for this, so make sure that the test is right");
            continue;
        }
        report.notes.push_back(describe(*holding, suspects.size() - 1, report) +
                               "; mend the suite, add a reference, or accept this with --trust-suite");
        is_held = true;
    }
    if (!is_held) {
        return;
    }
    // Students are not told which test: its name may give a hidden input away, or be unreleased.
    for (Sheet& sheet : report.sheets) {
        sheet.findings.hold(Finding::Kind::suite,
                            "the class fails a test alike, so the suite may be at fault; staff must check it",
                            Finding::Audience::student);
    }
}

} // namespace usbox
