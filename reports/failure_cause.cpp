#include "reports/failure_cause.hpp"

#include "harness/model/likeness.hpp"
#include "harness/text/line_of.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"
#include "reports/review_items.hpp"

#include <array>
#include <functional>

#include <re2/re2.h>

namespace usbox {
namespace {

struct Replacement {
    RE2 pattern;
    const char* with;
};

std::string rewritten(std::string_view text, std::span<const Replacement> replacements) {
    std::string result(text);
    for (const Replacement& replacement : replacements) {
        RE2::GlobalReplace(&result, replacement.pattern, replacement.with);
    }
    return result;
}

// Empty if the sheet does not have it.
std::string_view line_at(const Sheet& sheet, const SourceLine& place) {
    const std::optional<std::size_t> file = file_graded_as(sheet.files, place.file);
    if (!file) {
        return "";
    }
    const std::string_view text = sheet.files[*file].text;
    const std::string_view line = line_of(text, place.line);
    // The last line of a text that was cut short says only that.
    const bool is_remark = line.starts_with('[') && text.ends_with(line);
    return is_remark ? "" : trim(line);
}

std::string build_error_words(const Sheet& sheet, const TestResult& failure) {
    static const Pattern quotes_something = Pattern::deferred(R"((^|\W)['`‘"].+['`’"](\W|$))");
    const BuildResult* build = failed_build_of(sheet, failure);
    const Mistake* mistake = mistake_of(sheet, failure);
    std::string words = without_places(mistake != nullptr ? mistake->text : failure.message);
    if (build == nullptr || quotes_something.found_in(words)) {
        return words;
    }
    if (mistake != nullptr && mistake->place) {
        if (const std::string_view line = line_at(sheet, *mistake->place); !line.empty()) {
            return words + '\n' + std::string(line);
        }
    }
    return words + '\n' + without_places(build->log);
}

} // namespace

std::string without_addresses(std::string_view text) {
    // A shorter or longer number in hexadecimal is more likely an answer.
    static const std::array replacements{Replacement{R"(\b0x[0-9a-f]{9,12}\b)", "0x0"},
                                         Replacement{R"(\b@[0-9a-f]{6,8}\b)", "@0"}};
    return rewritten(text, replacements);
}

std::string without_places(std::string_view message) {
    static const std::array replacements{
        Replacement{R"(\b0x[0-9a-f]+\b)", "0x0"},
        Replacement{R"(File "[^"\n]*", )", ""},
        Replacement{R"([^\s:'"`(\[]+\.[A-Za-z+]+(:\d+)+:? ?)", ""},
        Replacement{R"([^\s:'"`]*:\(\.[\w.]+\+0x0\): )", ""}, // The linker's "main.c:(.text+0x1f): ".
        Replacement{R"(\b(line|column) \d+)", "line"},
        Replacement{R"(==\d+==)", ""},
    };
    return rewritten(without_addresses(message), replacements);
}

std::string without_values(std::string_view mistake) {
    static const std::array replacements{Replacement{R"(: (['"]).*['"]$)", ""},
                                         Replacement{R"(\b\d+\b)", "0"}};
    return rewritten(without_places(mistake), replacements);
}

const BuildResult* failed_build_of(const Sheet& sheet, const TestResult& result) {
    if (result.verdict != Verdict::build_error) {
        return nullptr;
    }
    const BuildResult* first = nullptr;
    for (const BuildResult& build : sheet.builds) {
        if (build.verdict != Verdict::build_error) {
            continue;
        }
        if (result.message.find(build.message) != std::string::npos) {
            return &build;
        }
        if (first == nullptr) {
            first = &build;
        }
    }
    return first;
}

const Mistake* mistake_of(const Sheet& sheet, const TestResult& result) {
    if (const std::optional<Mistake>& own = result.why().mistake) {
        return &*own;
    }
    const BuildResult* build = failed_build_of(sheet, result);
    return build != nullptr && build->mistake ? &*build->mistake : nullptr;
}

FailureCause cause_of(const Sheet& sheet, const TestResult& failure) {
    if (failure.verdict == Verdict::build_error) {
        return {.verdict = Verdict::build_error, .words = build_error_words(sheet, failure)};
    }
    // Whether an overflow crashes or spoils the answer is chance, so the verdict does not count.
    if (const std::optional<Mistake>& mistake = failure.why().mistake) {
        return {.verdict = Verdict::runtime_error, .words = without_values(mistake->text)};
    }
    const Likeness likeness = likeness_of(failure);
    FailureCause cause{.test = likeness.test, .verdict = likeness.verdict, .answer = likeness.answer};
    if (likeness.verdict != Verdict::wrong_answer) {
        cause.words = without_places(likeness.message) + '\n' + without_places(likeness.hint);
        return cause;
    }
    cause.words = without_addresses(likeness.message);
    if (const std::string output = without_addresses(failure.output); output != failure.output) {
        cause.answer = std::hash<std::string>()(output);
    }
    return cause;
}

} // namespace usbox
