#include "harness/judge/output_check.hpp"

#include "harness/compare/json_text.hpp"
#include "harness/compare/mismatch.hpp"
#include "harness/compare/near_miss.hpp"
#include "harness/compare/replacements.hpp"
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
    UsualPaths paths(executor);
    const Text errors{.name = "stderr", .bytes = paths.put_in(execution.errors.bytes()), .is_errors = true};
    const Text output{
        .name = "stdout", .bytes = paths.put_in(execution.output.bytes()), .elsewhere = errors.bytes};
    if (auto fault = check_stdout(output)) {
        return fault;
    }
    if (step_.expect.errors) {
        if (auto fault = check(*step_.expect.errors, errors)) {
            return fault;
        }
    }
    return check_files(executor, paths);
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

std::optional<StepVerdict> OutputCheck::check_files(const Executor& executor, UsualPaths& paths) const {
    for (const auto& [written_name, expected] : step_.expect.files) {
        const std::string name = std::filesystem::path(written_name.fill(bindings_)).lexically_normal();
        const WrittenFile file = executor.read_file(Side::program, name);
        const Text actual{.name = visible_line(name), .bytes = paths.put_in(file.contents.bytes())};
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
        if (auto fault = check_whole(expected, actual)) {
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

// Without its text. Nothing if the expected text cannot be rewritten.
std::optional<Proposal> OutputCheck::proposal_for(const TextExpectation& expected,
                                                  std::string_view actual) const {
    const Source& source = expected.whole.value();
    if (const auto* text = std::get_if<Template>(&source)) {
        // In the text of a test that has cases, ${stem} and its like are filled in.
        const bool has_slots = !text->is_fixed() || (data_ && contains(actual, "${"));
        if (!expected.written_at || has_slots || checker_) {
            return std::nullopt;
        }
        return Proposal{.in_suite = TextInSuite{.mark = *expected.written_at, .text = text->fill()}};
    }
    const std::string file = file_of(source, data_, bindings_);
    std::error_code missing;
    const bool is_the_input =
        std::holds_alternative<CaseInput>(source) ||
        std::filesystem::equivalent(file, file_of(step_.input, data_, bindings_), missing);
    if (file.empty() || is_the_input) {
        return std::nullopt;
    }
    return Proposal{.file = file};
}

std::optional<StepVerdict> OutputCheck::propose(Proposal proposal, const Text& actual) const {
    proposal.text = actual.bytes;
    proposal.comparison = comparison_for(actual, actual.bytes);
    // Only a text with which nothing can be compared fails to match itself.
    if (const auto mismatch = find_mismatch(proposal.text, proposal.text, proposal.comparison)) {
        return wrong(actual, mismatch->message);
    }
    proposals_->push_back(std::move(proposal));
    return std::nullopt;
}

std::optional<StepVerdict> OutputCheck::check_whole(const TextExpectation& expected,
                                                    const Text& actual) const {
    const Source& source = expected.whole.value();
    if (std::holds_alternative<CaseErrors>(source) && file_of(source, data_, bindings_).empty()) {
        return std::nullopt;
    }
    Text steady = actual;
    std::string replaced;
    if (const auto& replacements = step_.comparison.replacements) {
        replaced = replacements->applied_to(actual.bytes);
        steady.bytes = replaced;
    }
    if (auto proposal = proposals_ != nullptr ? proposal_for(expected, steady.bytes) : std::nullopt) {
        return propose(std::move(*proposal), steady);
    }
    const SourceText wanted(source, data_, bindings_, plan_.fixed, answer_form(plan_.entry, step_));
    const bool compares_as_text = !checker_ && step_.comparison.mode != CompareMode::exact;
    if (compares_as_text && starts_as_utf16(wanted.bytes()) && wanted.bytes() != steady.bytes) {
        throw std::runtime_error(fmt::format("{} is saved as UTF-16; save it as UTF-8, or use compare: exact",
                                             file_of(source, data_, bindings_)));
    }
    return compare(wanted.bytes(), steady);
}

// A program that prints JSON seldom words its errors so.
Comparison OutputCheck::comparison_for(const Text& actual, std::string_view expected) const {
    Comparison comparison = step_.comparison;
    if (comparison.mode == CompareMode::json && actual.is_errors && read_json(expected).fault) {
        comparison.mode = CompareMode::lines;
    }
    return comparison;
}

std::optional<StepVerdict> OutputCheck::compare(std::string_view expected, const Text& actual) const {
    if (checker_) {
        if (const auto objection = checker_(expected, actual.bytes)) {
            return wrong(actual, *objection);
        }
        return std::nullopt;
    }
    const Comparison comparison = comparison_for(actual, expected);
    std::optional<Mismatch> mismatch = find_mismatch(expected, actual.bytes, comparison);
    if (!mismatch) {
        return std::nullopt;
    }
    if (mismatch->blames_expected) {
        throw std::runtime_error(fmt::format("the expected {} {}", actual.name, mismatch->message));
    }
    const bool is_right_elsewhere =
        !trim(actual.elsewhere).empty() && !find_mismatch(expected, actual.elsewhere, comparison);
    StepVerdict fault =
        wrong(actual, mismatch->message, is_right_elsewhere ? on_the_wrong_stream : mismatch->hint);
    fault.explanation.diff = std::move(mismatch->diff);
    if (fault.explanation.diff) {
        fault.explanation.diff->subject = actual.name;
    }
    return fault;
}

StepVerdict OutputCheck::wrong(const Text& actual, std::string_view fault, std::string_view hint) {
    return {.verdict = Verdict::wrong_answer,
            .message = fmt::format("{} {}", actual.name, fault),
            .explanation = {.hint = std::string(hint), .answer = quick_hash(trim(actual.bytes))}};
}

} // namespace usbox
