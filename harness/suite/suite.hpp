#pragma once

// A checked suite. Its paths are absolute, and its files existed when it was loaded. Once loaded it never
// changes: selecting tests and calibrating each give a new one.

#include "harness/compare/compare.hpp"
#include "harness/model/evidence.hpp"
#include "harness/model/local_time.hpp"
#include "harness/model/modes.hpp"
#include "harness/model/path_set.hpp"
#include "harness/model/points.hpp"
#include "harness/model/release.hpp"
#include "harness/model/verdict.hpp"
#include "harness/suite/call.hpp"
#include "harness/suite/dialogue.hpp"
#include "harness/suite/program.hpp"
#include "harness/suite/relative_limits.hpp"
#include "harness/suite/rubric.hpp"
#include "harness/text/repeats.hpp"

namespace usbox {

struct Gates;

struct FileSource {
    Template path;
    bool is_beside_case = false; // Then the path starts at the folder that the case lies in.
};
struct CaseInput {};
struct CaseAnswer {};
// These two are only in some cases that are folders. The others have no such expectation.
struct CaseErrors {};
struct CaseExitCode {};
// Where a text comes from: the suite itself, or a file.
using Source = std::variant<Template, FileSource, CaseInput, CaseAnswer, CaseErrors, CaseExitCode>;

struct TextExpectation {
    std::optional<Source> whole;
    std::vector<Template> contains;
    std::vector<Template> not_contains;
    std::vector<Pattern> patterns;
    std::optional<Mark> written_at; // Of a whole text that stands in the suite's file.
};

struct Expectation {
    std::set<Verdict> verdicts{Verdict::ok};
    std::optional<Ending> ending;
    std::optional<Source> exit_code_file; // Comes before `ending`, where the case has one.
    std::optional<TextExpectation> output;
    std::optional<TextExpectation> errors;
    std::vector<std::pair<Template, TextExpectation>> files;
};

struct HostBinary {
    std::filesystem::path path;
};
struct BuiltProgram {
    std::size_t index; // In Suite::programs.
};
using Launch = std::variant<HostBinary, BuiltProgram, CommandLine>;

enum class Protocol : std::uint8_t { kattis, testlib };
constexpr auto names_of(Protocol /*tag*/) {
    return name_list("kattis", "testlib");
}

// A checker or an interactor.
struct Judge {
    std::size_t program = 0;
    Protocol protocol = Protocol::kattis;
    std::vector<Template> arguments; // After those of the protocol.
    Limits limits;
};

// One run of one program.
struct Step {
    Launch launch;
    std::vector<Template> arguments;
    Environment environment;
    Source input;
    Limits limits; // Of those that are relative, the defaults, to which the reference is held.
    RelativeLimits relative;
    Network network = Network::none;
    Comparison comparison;
    Expectation expect;
    std::optional<Judge> checker;
    std::optional<Judge> interactor;
    bool has_terminal = false;          // As its three streams.
    std::vector<DialogueStep> dialogue; // If empty, its input is typed there.
};

// A test framework's case, as the reference ran it.
struct ReferenceCase {
    std::shared_ptr<const CaseTraits> traits;
    Duration time{};
};

// The files that a test framework leaves in the working folder.
struct UnitReport {
    std::string file;               // Or a glob.
    std::vector<std::string> cases; // If empty, those that the reference reports.
    std::vector<PatternPoints> points_by_pattern;
    std::map<std::string, ReferenceCase> reference; // By name. Empty until the suite is calibrated.
};

enum class Scoring : std::uint8_t { sum, all, min };
constexpr auto names_of(Scoring /*tag*/) {
    return name_list("sum", "all", "min");
}

// How an input file reaches the program. A clean text has no byte order mark, and its lines end in LF.
enum class InputForm : std::uint8_t { raw, clean };
constexpr auto names_of(InputForm /*tag*/) {
    return name_list("raw", "clean");
}

struct Generator; // In generator.hpp.

// One item of `tests`, which `cases` turns into many tests.
struct Entry {
    std::string name;
    std::vector<Step> steps; // None if it only builds.
    std::set<Verdict> verdicts{Verdict::ok};
    std::vector<std::size_t> programs;
    std::vector<Placement> files;
    std::vector<std::filesystem::path> mounts;
    std::vector<std::size_t> needs;
    std::set<Isolation> only_in; // Empty for every mode.
    std::optional<UnitReport> report;
    std::optional<Points> points; // Shared equally. Empty for one point a result.
    Scoring scoring = Scoring::sum;
    Counting counting = Counting::regular; // Of a penalty, `points` is the most that it takes off.
    bool is_manual = false;                // Staff mark it, so it has no steps and no programs.
    bool hidden = false;
    Release release = Release::now;
    bool has_own_score_scale = false; // A judge's scores are bounded by a package's groups, not by `points`.
    std::size_t test_count = 1;
    std::size_t line = 0;
    InputForm input_form = InputForm::raw;
    Source description;
    Source hint;
    std::shared_ptr<const Gates> gates; // Null unless it has tags, skips, known failures or retries.
    std::vector<Call> calls; // If it has any, it has one step, which runs the driver of its first program.
    std::shared_ptr<const Generator> generator; // If it has one, it has one step and one test.
    bool keeps_output = false; // A result that passes holds all of its stdout, byte for byte.

    // With its checkers and interactors.
    [[nodiscard]] std::set<std::size_t> all_programs() const;
    // Whether students must not learn its data, at least for now.
    [[nodiscard]] bool is_secret() const { return hidden || release != Release::now; }
    [[nodiscard]] bool has_relative_limits() const;
    [[nodiscard]] bool is_for(Isolation mode) const { return only_in.empty() || only_in.contains(mode); }
};

// What a case that is a folder has beside its input and answer. The files that it lacks are empty.
struct CaseFolder {
    std::string path;
    std::string errors;
    std::string exit_code;
};

// Of a case that was generated, and so has no files.
struct CaseTexts {
    std::string input;
    std::string answer;
};

struct Case {
    std::string input;  // Empty for a folder from which none is read.
    std::string answer; // Empty if none is compared.
    std::vector<Placement> files;
    std::shared_ptr<const CaseFolder> folder;
    std::shared_ptr<const CaseTexts> texts;

    // What `cases` matched.
    [[nodiscard]] const std::string& path() const { return folder ? folder->path : input; }
};

struct Test {
    std::string name;
    std::size_t entry = 0;
    std::optional<Case> data;
    std::size_t place = 0;           // In the whole suite, whatever is selected.
    std::optional<std::size_t> call; // In Entry::calls.
    // What the reference took, before its language stretched the limits. Set by calibration, where limits are
    // relative.
    std::optional<Usage> yardstick;
};

struct LatePolicy {
    Points penalty;                             // As a fraction of the score.
    std::optional<std::chrono::seconds> period; // For each of which the penalty is taken, or else once.
    std::chrono::seconds grace{};
    Points at_most{.numerator = 1};
};

struct Suite {
    std::string name;
    std::filesystem::path file;
    std::filesystem::path folder;
    std::vector<Language> languages;
    std::vector<Program> programs;
    bool has_reference = false;
    Submission reference;                // Without a reference, it holds no files.
    std::optional<Submission> candidate; // What `run` tests in the reference's place.
    std::optional<LocalTime> due;
    std::optional<LatePolicy> late;
    std::vector<Entry> entries;
    std::vector<Test> tests;
    PathSet secrets;                                // That no mount may show.
    std::vector<std::filesystem::path> other_files; // The rest of what it names, but for mounts.
    std::set<std::filesystem::path> mounts;
    std::set<std::string> variables; // Those that it declares or uses.
    bool scored = false;
    Rubric rubric;
};

// `result` under the name of each case that the entry's report must have, or else as it is.
std::vector<TestEvidence> for_each_case(const Entry& entry, TestEvidence result);

// The step's, with those that are relative worked out if the test has a yardstick.
Limits limits_for(const Step& step, const Test& test);

// The sum of the entries, each scored as it says.
Rubric rubric_of(std::span<const Entry> entries);

// ${suite_dir}, and for a case ${case} and ${stem}.
Bindings bindings_for(const std::filesystem::path& suite_folder, const std::optional<Case>& data);
// Empty for text that stands in the suite, and for a file that the case lacks.
std::string file_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings);
// The files that a test's steps read their inputs and answers from.
std::vector<std::string> data_files_of(const Suite& suite, const Test& test);

} // namespace usbox
