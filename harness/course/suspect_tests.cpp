#include "harness/course/suspect_tests.hpp"

#include "harness/model/likeness.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

// Whether a compiler's message has "NAME:LINE". A linker's has no line, and is about what the student left
// out.
bool points_into(const std::string& message, std::span<const std::string> files) {
    static const Pattern place(R"((?:^|[ /])([^ /:]+):\d)");
    const std::optional<std::string> file = place.capture(message);
    return file && std::ranges::count(files, *file) > 0;
}

// How some students did on one test.
class Tally {
public:
    void add(const TestResult& result) {
        if (result.status == Status::passed) {
            ++passes_;
        } else if (result.status == Status::failed && result.verdict == Verdict::build_error) {
            unbuilt_.push_back(&result);
        } else if (result.status == Status::failed && result.verdict) {
            failures_.push_back(&result);
        }
    }

    [[nodiscard]] bool is_often_passed() const { return 4 * passes_ > failures_.size(); }

    [[nodiscard]] std::optional<SuspectTest> common_failure() const {
        if (passes_ > 0) {
            return std::nullopt;
        }
        // Some students' code does not build, whatever is wrong with the test.
        const std::vector<const TestResult*>& failures = failures_.empty() ? unbuilt_ : failures_;
        std::map<Likeness, std::size_t> counts;
        SuspectTest usual{.failures = failures.size()};
        for (const TestResult* failure : failures) {
            const std::size_t alike = ++counts[likeness_of(*failure)];
            if (alike > usual.alike) {
                usual.alike = alike;
                usual.example = failure;
            }
        }
        if (usual.alike < 2 || 2 * usual.alike <= usual.failures) {
            return std::nullopt;
        }
        return usual;
    }

    [[nodiscard]] std::optional<SuspectTest> error_in(std::span<const std::string> own_files) const {
        if (passes_ > 0 || !failures_.empty()) {
            return std::nullopt;
        }
        std::vector<const TestResult*> errors = unbuilt_;
        std::erase_if(errors,
                      [&](const TestResult* error) { return !points_into(error->message, own_files); });
        if (errors.empty()) {
            return std::nullopt;
        }
        return SuspectTest{.example = errors.front(), .alike = errors.size(), .failures = unbuilt_.size()};
    }

private:
    std::size_t passes_ = 0;
    std::vector<const TestResult*> failures_;
    std::vector<const TestResult*> unbuilt_;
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

std::string describe(const SuspectTest& suspect, std::size_t others_of_entry) {
    const TestResult& example = *suspect.example;
    const std::string who = suspect.is_among_the_strong ? "nobody who passes the easier tests" : "nobody";
    std::string text =
        fmt::format("{} passes {}, and {} of {} fail it in the same way ({}: {})", who, quote(example.name),
                    suspect.alike, suspect.failures, name_of(example.verdict.value()), example.message);
    if (others_of_entry > 0) {
        text += fmt::format(", as with {} more of its entry", others_of_entry);
    }
    return text + "; mend the suite, add a reference, or accept this with --trust-suite";
}

} // namespace

std::vector<SuspectTest> find_suspect_tests(std::span<const Sheet> sheets,
                                            std::span<const std::string> own_files) {
    std::vector<std::string_view> names;
    Tallies whole_class;
    for (const Sheet& sheet : sheets) {
        for (const TestResult& result : sheet.tests) {
            const auto [tally, is_new] = whole_class.try_emplace(result.name);
            tally->second.add(result);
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
            the_strong[result.name].add(result);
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
    for (const auto& [entry, suspects] : by_entry) {
        report.notes.push_back(describe(suspects.front(), suspects.size() - 1));
        // A hidden case's name may give its input away, so students are told only the entry's.
        const std::string reason =
            fmt::format("the class fails {} alike, so the suite may be at fault; staff must check it",
                        quote(report.entries[entry]));
        for (Sheet& sheet : report.sheets) {
            sheet.findings.hold(Finding::Kind::suite, reason);
        }
    }
}

} // namespace usbox
