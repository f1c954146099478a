#include "harness/runner/judge.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/model/text.hpp"
#include "harness/os/directory.hpp"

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

std::optional<std::string> OutputJudge::check_whole(const Source& source, std::string_view actual) const {
    const std::string file = proposals_ != nullptr ? file_of(source, data_, bindings_) : "";
    if (std::error_code missing;
        proposals_ != nullptr && !file.empty() && !std::holds_alternative<CaseInput>(source) &&
        !std::filesystem::equivalent(file, file_of(step_.input, data_, bindings_), missing)) {
        proposals_->push_back({.file = file, .text = std::string(actual), .comparison = step_.comparison});
        return std::nullopt;
    }
    const os::Contents expected = contents_of(source, data_, bindings_);
    if (checker_) {
        return checker_(expected.bytes(), actual);
    }
    auto difference = first_difference(expected.bytes(), actual, step_.comparison);
    if (difference && step_.comparison.mode != CompareMode::exact &&
        (expected.bytes().starts_with("\xff\xfe") || expected.bytes().starts_with("\xfe\xff"))) {
        throw std::runtime_error(fmt::format("{} is saved as UTF-16; save it as UTF-8, or use compare: exact",
                                             file_of(source, data_, bindings_)));
    }
    return difference;
}

std::optional<std::string> OutputJudge::check(const TextExpectation& expected,
                                              std::string_view actual) const {
    if (auto difference = expected.whole ? check_whole(*expected.whole, actual) : std::nullopt) {
        return difference;
    }
    for (const Template& part : expected.contains) {
        if (const std::string text = part.fill(bindings_); !contains(actual, text)) {
            return "does not contain " + quote(text);
        }
    }
    for (const Template& part : expected.not_contains) {
        if (const std::string text = part.fill(bindings_); contains(actual, text)) {
            return "must not contain " + quote(text);
        }
    }
    for (const Pattern& pattern : expected.patterns) {
        if (!pattern.found_in(actual)) {
            return "has no match for " + quote(pattern.source());
        }
    }
    return std::nullopt;
}

std::optional<std::string> OutputJudge::find_fault(Execution& execution, const os::Fd& working_folder) const {
    const Expectation& expect = step_.expect;
    const auto is_whole = [](const auto& file) { return file.second.whole.has_value(); };
    // A checker needs no answer.
    if (checker_ && !step_.interactor && !(expect.output && expect.output->whole) &&
        std::ranges::none_of(expect.files, is_whole)) {
        if (const auto fault = checker_("", execution.output.bytes())) {
            return "stdout " + *fault;
        }
    }
    if (const auto fault = expect.output && !step_.interactor
                               ? check(*expect.output, execution.output.bytes())
                               : std::nullopt) {
        return "stdout " + *fault;
    }
    if (const auto fault = expect.errors ? check(*expect.errors, execution.errors.bytes()) : std::nullopt) {
        return "stderr " + *fault;
    }
    for (const auto& [written, expected] : expect.files) {
        const std::string name = std::filesystem::path(written.fill(bindings_)).lexically_normal();
        const os::Fd file = os::open_regular_beneath(working_folder, name);
        if (!file && (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO)) {
            os::throw_errno("cannot read", name);
        }
        if (!file) {
            const char* problem = errno == ENOENT ? "was not written" : "is not a regular file";
            return fmt::format("{} {}", visible_line(name), problem);
        }
        if (const auto fault = check(expected, os::Contents(file).bytes())) {
            return fmt::format("{} {}", visible_line(name), *fault);
        }
    }
    return std::nullopt;
}

} // namespace usbox
