#include "harness/judge/output_check.hpp"

#include "harness/compare/diff.hpp"
#include "harness/compare/near_miss.hpp"
#include "harness/digest/digest.hpp"
#include "harness/text/search.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

bool contains(std::string_view text, std::string_view part) {
    return find_text(text, part).has_value();
}

bool starts_as_utf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

bool expects_a_whole_text(const Expectation& expect) {
    return (expect.output && expect.output->whole) ||
           std::ranges::any_of(expect.files, [](const auto& file) { return file.second.whole.has_value(); });
}

} // namespace

InputForm answer_form(const Entry& entry, const Step& step) {
    return step.checker || step.interactor ? entry.input_form : InputForm::raw;
}

std::optional<StepVerdict> OutputCheck::find_fault(Execution& execution, const Executor& executor) const {
    const Text errors{.name = "stderr", .bytes = execution.errors.bytes()};
    const Text output{.name = "stdout", .bytes = execution.output.bytes(), .elsewhere = errors.bytes};
    if (auto fault = check_stdout(output)) {
        return fault;
    }
    if (step_.expect.errors) {
        if (auto fault = check(*step_.expect.errors, errors)) {
            return fault;
        }
    }
    return check_files(executor);
}

std::optional<StepVerdict> OutputCheck::check_stdout(const Text& output) const {
    // An interactor has read it, and judged it.
    if (step_.interactor) {
        return std::nullopt;
    }
    // A checker needs no answer.
    if (checker_ && !expects_a_whole_text(step_.expect)) {
        if (auto fault = compare("", output)) {
            return fault;
        }
    }
    if (!step_.expect.output) {
        return std::nullopt;
    }
    return check(*step_.expect.output, output);
}

std::optional<StepVerdict> OutputCheck::check_files(const Executor& executor) const {
    for (const auto& [written_name, expected] : step_.expect.files) {
        const std::string name = std::filesystem::path(written_name.fill(bindings_)).lexically_normal();
        const WrittenFile file = executor.read_file(Side::program, name);
        const Text actual{.name = visible_line(name), .bytes = file.contents.bytes()};
        if (file.state == WrittenFile::State::missing) {
            return wrong(actual, "was not written");
        }
        if (file.state == WrittenFile::State::other) {
            return wrong(actual, "is not a regular file");
        }
        if (auto fault = check(expected, actual)) {
            return fault;
        }
    }
    return std::nullopt;
}

std::optional<StepVerdict> OutputCheck::check(const TextExpectation& expected, const Text& actual) const {
    if (expected.whole) {
        if (auto fault = check_whole(*expected.whole, actual)) {
            return fault;
        }
    }
    for (const Template& part : expected.contains) {
        if (const std::string text = part.fill(bindings_); !contains(actual.bytes, text)) {
            return wrong(actual, "does not contain " + quote(text),
                         contains(actual.elsewhere, text) ? on_the_wrong_stream : "");
        }
    }
    for (const Template& part : expected.not_contains) {
        if (const std::string text = part.fill(bindings_); contains(actual.bytes, text)) {
            return wrong(actual, "must not contain " + quote(text));
        }
    }
    for (const Pattern& pattern : expected.patterns) {
        if (!pattern.found_in(actual.bytes)) {
            return wrong(actual, "has no match for " + quote(pattern.source()),
                         pattern.found_in(actual.elsewhere) ? on_the_wrong_stream : "");
        }
    }
    return std::nullopt;
}

bool OutputCheck::may_be_rewritten(const Source& source) const {
    const std::string file = file_of(source, data_, bindings_);
    if (file.empty() || std::holds_alternative<CaseInput>(source)) {
        return false;
    }
    std::error_code missing;
    return !std::filesystem::equivalent(file, file_of(step_.input, data_, bindings_), missing);
}

std::optional<StepVerdict> OutputCheck::check_whole(const Source& source, const Text& actual) const {
    if (std::holds_alternative<CaseErrors>(source) && file_of(source, data_, bindings_).empty()) {
        return std::nullopt;
    }
    if (proposals_ != nullptr && may_be_rewritten(source)) {
        proposals_->push_back({.file = file_of(source, data_, bindings_),
                               .text = std::string(actual.bytes),
                               .comparison = step_.comparison});
        return std::nullopt;
    }
    const SourceText expected(source, data_, bindings_, plan_.fixed, answer_form(plan_.entry, step_));
    auto fault = compare(expected.bytes(), actual);
    const bool compares_as_text = !checker_ && step_.comparison.mode != CompareMode::exact;
    if (fault && compares_as_text && starts_as_utf16(expected.bytes())) {
        throw std::runtime_error(fmt::format("{} is saved as UTF-16; save it as UTF-8, or use compare: exact",
                                             file_of(source, data_, bindings_)));
    }
    return fault;
}

std::optional<StepVerdict> OutputCheck::compare(std::string_view expected, const Text& actual) const {
    if (checker_) {
        if (const auto objection = checker_(expected, actual.bytes)) {
            return wrong(actual, *objection);
        }
        return std::nullopt;
    }
    const Comparison& comparison = step_.comparison;
    const auto difference = find_difference(expected, actual.bytes, comparison);
    if (!difference) {
        return std::nullopt;
    }
    const bool is_right_elsewhere =
        !trim(actual.elsewhere).empty() && !find_difference(expected, actual.elsewhere, comparison);
    const std::string hint = is_right_elsewhere ? std::string(on_the_wrong_stream)
                                                : near_miss(*difference, expected, actual.bytes, comparison);
    StepVerdict fault = wrong(actual, describe(*difference, expected, actual.bytes, comparison), hint);
    fault.explanation.diff = diff_around(*difference, expected, actual.bytes, comparison);
    fault.explanation.diff->subject = actual.name;
    return fault;
}

StepVerdict OutputCheck::wrong(const Text& actual, std::string_view fault, std::string_view hint) {
    return {.verdict = Verdict::wrong_answer,
            .message = fmt::format("{} {}", actual.name, fault),
            .explanation = {.hint = std::string(hint), .answer = quick_hash(trim(actual.bytes))}};
}

} // namespace usbox
