#pragma once

#include "harness/launch/worker.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct Judgement {
    Verdict verdict = Verdict::ok;
    std::string message;
    std::string details;
    Explanation explanation;
};

// What a program printed, which --update-expected may write to an expected file.
struct Proposal {
    std::string file;
    std::string text;
    Comparison comparison;
};

bool matches(const Ending& ending, const Exit& exit);
// "exit code 3", "a nonzero exit code", "SIGSEGV"
std::string to_string(const Ending& ending);

// Compares one step's streams and files with what the suite expects of them.
class OutputJudge {
public:
    // Stands in for the step's comparison, if it is not empty.
    using Checker =
        std::function<std::optional<std::string>(std::string_view expected, std::string_view actual)>;

    // With `proposals`, a text that an expected file would be compared with is added there instead,
    // unless that file is the input too.
    OutputJudge(const Step& step, const std::optional<Case>& data, const Bindings& bindings,
                std::vector<Proposal>* proposals, Checker checker)
        : step_(step), data_(data), bindings_(bindings), proposals_(proposals), checker_(std::move(checker)) {
    }

    // The first thing that is wrong, as a wrong answer.
    [[nodiscard]] std::optional<Judgement> find_fault(Execution& execution,
                                                      const os::Fd& working_folder) const;

private:
    // A stream or a file.
    struct Text {
        std::string name;
        std::string_view bytes;
        std::string_view elsewhere; // Where the program may have printed it instead.
    };

    [[nodiscard]] std::optional<Judgement> check(const TextExpectation& expected, const Text& actual) const;
    [[nodiscard]] std::optional<Judgement> check_whole(const Source& source, const Text& actual) const;
    [[nodiscard]] std::optional<Judgement> compare(std::string_view expected, const Text& actual) const;
    static Judgement wrong(const Text& actual, std::string_view fault, std::string_view hint = {});

    const Step& step_;
    const std::optional<Case>& data_;
    const Bindings& bindings_;
    std::vector<Proposal>* proposals_;
    Checker checker_;
};

// The bytes that a source stands for.
os::Contents contents_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings);

} // namespace usbox
