#include "harness/judge/output_check.hpp"

#include "harness/compare/diff.hpp"
#include "harness/compare/near_miss.hpp"
#include "harness/digest/digest.hpp"
#include "harness/model/overloaded.hpp"
#include "harness/os/directory.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cstring>

namespace usbox {
namespace {

// std::string_view::find would take quadratic time on output chosen for that.
bool contains(std::string_view text, std::string_view part) {
    return part.empty() ||
           (!text.empty() && ::memmem(text.data(), text.size(), part.data(), part.size()) != nullptr);
}

} // namespace

bool matches(const Ending& ending, const Exit& exit) {
    return match(
        ending, [&](NonZeroExit) { return std::holds_alternative<Exited>(exit) && exit != Exit(Exited{0}); },
        [&](auto exact) { return exit == Exit(exact); });
}

std::string to_string(const Ending& ending) {
    return match(
        ending, [](NonZeroExit) { return std::string("a nonzero exit code"); },
        [](auto exact) { return to_string(Exit(exact)); });
}

os::Contents contents_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings) {
    const auto* text = std::get_if<Template>(&source);
    return text != nullptr ? os::Contents(text->fill(bindings))
                           : os::Contents::of(file_of(source, data, bindings));
}

Judgement OutputJudge::wrong(const Text& actual, std::string_view fault, std::string_view hint) {
    return {.verdict = Verdict::wrong_answer,
            .message = fmt::format("{} {}", actual.name, fault),
            .explanation = {.hint = std::string(hint), .answer = quick_hash(trim(actual.bytes))}};
}

std::optional<Judgement> OutputJudge::compare(std::string_view expected, const Text& actual) const {
    if (checker_) {
        const auto fault = checker_(expected, actual.bytes);
        return fault ? std::optional(wrong(actual, *fault)) : std::nullopt;
    }
    const Comparison& comparison = step_.comparison;
    const auto difference = find_difference(expected, actual.bytes, comparison);
    if (!difference) {
        return std::nullopt;
    }
    const bool strayed =
        !trim(actual.elsewhere).empty() && !find_difference(expected, actual.elsewhere, comparison);
    Judgement judgement = wrong(actual, describe(*difference, expected, actual.bytes, comparison),
                                strayed ? std::string(on_the_wrong_stream)
                                        : near_miss(*difference, expected, actual.bytes, comparison));
    judgement.explanation.diff = diff_around(*difference, expected, actual.bytes, comparison);
    judgement.explanation.diff->subject = actual.name;
    return judgement;
}

std::optional<Judgement> OutputJudge::check_whole(const Source& source, const Text& actual) const {
    const std::string file = proposals_ != nullptr ? file_of(source, data_, bindings_) : "";
    if (std::error_code missing;
        proposals_ != nullptr && !file.empty() && !std::holds_alternative<CaseInput>(source) &&
        !std::filesystem::equivalent(file, file_of(step_.input, data_, bindings_), missing)) {
        proposals_->push_back(
            {.file = file, .text = std::string(actual.bytes), .comparison = step_.comparison});
        return std::nullopt;
    }
    const os::Contents expected = contents_of(source, data_, bindings_);
    auto fault = compare(expected.bytes(), actual);
    if (fault && !checker_ && step_.comparison.mode != CompareMode::exact &&
        (expected.bytes().starts_with("\xff\xfe") || expected.bytes().starts_with("\xfe\xff"))) {
        throw std::runtime_error(fmt::format("{} is saved as UTF-16; save it as UTF-8, or use compare: exact",
                                             file_of(source, data_, bindings_)));
    }
    return fault;
}

std::optional<Judgement> OutputJudge::check(const TextExpectation& expected, const Text& actual) const {
    if (auto fault = expected.whole ? check_whole(*expected.whole, actual) : std::nullopt) {
        return fault;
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

std::optional<Judgement> OutputJudge::find_fault(Execution& execution, const os::Fd& working_folder) const {
    const Expectation& expect = step_.expect;
    const Text errors{.name = "stderr", .bytes = execution.errors.bytes()};
    const Text output{.name = "stdout", .bytes = execution.output.bytes(), .elsewhere = errors.bytes};
    const auto is_whole = [](const auto& file) { return file.second.whole.has_value(); };
    // A checker needs no answer.
    const bool lacks_an_answer =
        !(expect.output && expect.output->whole) && std::ranges::none_of(expect.files, is_whole);
    if (auto fault = checker_ && !step_.interactor && lacks_an_answer ? compare("", output) : std::nullopt) {
        return fault;
    }
    if (auto fault = expect.output && !step_.interactor ? check(*expect.output, output) : std::nullopt) {
        return fault;
    }
    if (auto fault = expect.errors ? check(*expect.errors, errors) : std::nullopt) {
        return fault;
    }
    for (const auto& [written, expected] : expect.files) {
        const std::string name = std::filesystem::path(written.fill(bindings_)).lexically_normal();
        const os::Fd file = os::open_regular_beneath(working_folder, name);
        if (!file && (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO)) {
            os::throw_errno("cannot read", name);
        }
        if (!file) {
            const char* problem = errno == ENOENT ? "was not written" : "is not a regular file";
            return wrong({.name = visible_line(name)}, problem);
        }
        const os::Contents contents(file);
        if (auto fault = check(expected, {.name = visible_line(name), .bytes = contents.bytes()})) {
            return fault;
        }
    }
    return std::nullopt;
}

} // namespace usbox
