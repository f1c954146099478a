#pragma once

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"
#include "harness/judge/usual_paths.hpp"

namespace usbox {

struct TextInSuite {
    Mark mark;
    std::string text;
};

// What a program printed, which --update-expected may put in the place of an expected text.
struct Proposal {
    std::string file;
    std::optional<TextInSuite> in_suite; // In place of the file.
    std::string text;
    Comparison comparison;
};

// A judge is a program too, and gets the answer in the same form as the input. The built-in comparisons have
// their own rules for line ends.
InputForm answer_form(const Entry& entry, const Step& step);

// Compares one step's streams and files with what the suite expects of them.
class OutputCheck {
public:
    // Says what is wrong with `actual`, if anything. Unless it is empty, it stands in for the step's
    // comparison.
    using Checker =
        std::function<std::optional<std::string>(std::string_view expected, std::string_view actual)>;

    // With `proposals`, a text that would be compared with a whole one is added there instead, if that one
    // can be rewritten.
    OutputCheck(const Plan& plan, const Step& step, const std::optional<Case>& data, const Bindings& bindings,
                std::vector<Proposal>* proposals, Checker checker)
        : plan_(plan), step_(step), data_(data), bindings_(bindings), proposals_(proposals),
          checker_(std::move(checker)) {}

    // The first thing that is wrong, as a wrong answer: in stdout, in stderr, or in a file.
    [[nodiscard]] std::optional<StepVerdict> find_fault(Execution& execution, const Executor& executor) const;

private:
    // A stream or a file.
    struct Text {
        std::string name;
        std::string_view bytes;
        std::string_view elsewhere; // Where the program may have printed it instead.
        bool is_errors = false;
    };

    [[nodiscard]] std::optional<StepVerdict> check_stdout(const Text& output) const;
    [[nodiscard]] std::optional<StepVerdict> check_files(const Executor& executor, UsualPaths& paths) const;
    [[nodiscard]] std::optional<StepVerdict> check(const TextExpectation& expected, const Text& actual) const;
    [[nodiscard]] std::optional<StepVerdict> check_whole(const TextExpectation& expected,
                                                         const Text& actual) const;
    [[nodiscard]] std::optional<StepVerdict> compare(std::string_view expected, const Text& actual) const;
    [[nodiscard]] std::optional<StepVerdict> propose(Proposal proposal, const Text& actual) const;
    [[nodiscard]] std::optional<Proposal> proposal_for(const TextExpectation& expected,
                                                       std::string_view actual) const;
    [[nodiscard]] Comparison comparison_for(const Text& actual, std::string_view expected) const;
    static StepVerdict wrong(const Text& actual, std::string_view fault, std::string_view hint = {});

    const Plan& plan_;
    const Step& step_;
    const std::optional<Case>& data_;
    const Bindings& bindings_;
    std::vector<Proposal>* proposals_;
    Checker checker_;
};

} // namespace usbox
