#pragma once

// What running a submission showed: verdicts, usage and credit, but no points. Only this is cached or sent
// between shards, so a change of points or of course policy never needs another run.
// Every string but a name is visible text (see text/strings.hpp).

#include "harness/model/diff.hpp"
#include "harness/model/finding.hpp"
#include "harness/model/outcome.hpp"
#include "harness/model/points.hpp"
#include "harness/model/submitted_file.hpp"
#include "harness/model/verdict.hpp"

#include <deque>
#include <memory>
#include <vector>

namespace usbox {

// A checker's partial score.
struct Credit {
    Points value;
    bool is_fraction = false; // Of the test's points, and not a number of points.
};

// A run that did not count, because load may have decided it.
struct FirstTry {
    Verdict verdict{};
    Usage usage;
};

// The limits that a result's usage was held to, with its steps' times summed. Zero is no limit.
struct Allowance {
    Duration wall{};
    Duration cpu{};
    Bytes memory;

    bool operator==(const Allowance&) const = default;
};

// A line of one of a program's own files.
struct SourceLine {
    std::string file; // Its name in the working folder.
    std::size_t line = 0;

    bool operator==(const SourceLine&) const = default;
};

// A mistake that a tool found in a program's source.
struct Mistake {
    std::optional<SourceLine> place;
    std::string text; // One line, without the place: "index 100 is outside v[100]".
};

// What the failed step of a test was asked. Of a long text, only the two ends are kept.
struct Question {
    std::string command;
    std::optional<std::string> input;    // Nothing if an interactor supplied it.
    std::optional<std::string> expected; // Nothing unless stdout is compared with a whole text.
};
// The most that is kept of each of its texts.
inline constexpr std::size_t question_size = std::size_t{2} << 10;

// The arguments with which a generator prints one input.
struct Draw {
    std::uint32_t seed = 0;
    std::uint32_t size = 0;
};

// Where a generated test failed.
struct Counterexample {
    Draw draw; // Of the smallest input that fails.
    // Among the test's inputs: that one's, and then those of any others that are known to fail.
    std::vector<std::size_t> places;
};

// Why a test did not pass, beyond its message.
struct Explanation {
    std::string hint; // The likely cause, in one line.
    std::optional<Diff> diff;
    std::uint64_t answer = 0; // A hash of the text that was wrong.
    std::optional<Question> question;
    std::optional<Mistake> mistake;
    std::optional<Counterexample> counterexample;
};

// What a test framework says of one of its cases, whoever's code is tested.
struct CaseTraits {
    std::string group; // Its class or module.
    std::optional<Points> weight;
    bool is_hidden = false;
    bool hides_errors = false; // Its author gave a message to show in place of the framework's.
};

// What lets a test off: a key of the suite's, or for a test framework's case the command line.
enum class Waiver : std::uint8_t { none, skip, known_failure, excluded };
constexpr auto names_of(Waiver /*tag*/) {
    return name_list("none", "skip", "known_failure", "excluded");
}

struct TestEvidence {
    std::string name;
    std::size_t entry = 0; // In Report::entries.
    Status status = Status::skipped;
    std::optional<Verdict> verdict; // Empty if it was skipped.
    std::optional<Exit> exit;
    Usage usage;
    Allowance allowance;
    std::optional<Credit> credit;
    std::shared_ptr<const CaseTraits> traits; // Null but for a test framework's case.
    std::optional<FirstTry> first_try;
    std::optional<Limit> near_limit; // That it passed with less than a fifth to spare.
    std::size_t test = 0;            // Its test's place in the whole suite.
    bool reused = false;
    bool shared = false; // It was run for another submission, whose files are the same.
    bool flaky = false;
    Waiver waiver = Waiver::none;
    bool hidden = false;
    bool is_advisory = false;  // It only audits the other tests, so no grade depends on it or waits for it.
    bool counts = true;        // False if the suite, or its test framework, skips it for everyone.
    std::string message;       // One line.
    std::string staff_message; // A checker's, which may give the answer away.

    // Kept only for a test that did not pass.
    std::string details; // A compiler's, sanitizer's or test framework's own words.
    std::string output;
    std::string errors;
    std::shared_ptr<const Explanation> explanation; // Apart, so that a result that passed stays small.

    // Empty if it has none.
    [[nodiscard]] const Explanation& why() const;
    // The message, and the hint after it.
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] bool went_wrong() const { return status == Status::failed || status == Status::error; }
    [[nodiscard]] bool falls_short() const { return counts && status != Status::passed; }
};

struct BuildResult {
    std::string program;
    Verdict verdict = Verdict::ok; // Or build_error, or harness_error.
    bool cached = false;
    bool hidden = false; // Only hidden tests use it.
    Duration wall{};
    std::string message;
    std::string log; // What the build printed, warnings included.
    // A student may be told these three. They quote nothing that hidden tests use.
    std::optional<Mistake> mistake; // The first error of a build that failed.
    std::string hint;               // How to mend that error, or a trap in a program that built.
    std::string student_log;        // The errors, or else the warnings.
};

// Of one submission.
struct Evidence {
    std::string id; // Empty for a suite that is only run.
    std::string name;
    std::vector<SubmittedFile> files;
    Findings findings;
    bool complete = true; // False if it stopped before every selected test had its turn.
    std::vector<BuildResult> builds;
    std::deque<TestEvidence> tests; // In suite order. A deque, so that scoring can free each as it goes.
};

} // namespace usbox
