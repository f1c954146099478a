#pragma once

// A checked suite. Its paths are absolute, and its files existed when it was loaded.

#include "harness/compare/compare.hpp"
#include "harness/model/local_time.hpp"
#include "harness/model/modes.hpp"
#include "harness/model/path_set.hpp"
#include "harness/model/points.hpp"
#include "harness/model/verdict.hpp"
#include "harness/suite/program.hpp"

namespace usbox {

struct FileSource {
    Template path;
};
struct CaseInput {};
struct CaseAnswer {};
// Where a text comes from: the suite itself, or a file.
using Source = std::variant<Template, FileSource, CaseInput, CaseAnswer>;

struct TextExpectation {
    std::optional<Source> whole;
    std::vector<Template> contains;
    std::vector<Template> not_contains;
    std::vector<Pattern> patterns;
};

struct Expectation {
    std::set<Verdict> verdicts{Verdict::ok};
    std::optional<Ending> ending;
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
    Limits limits;
    Network network = Network::none;
    Comparison comparison;
    Expectation expect;
    std::optional<Judge> checker;
    std::optional<Judge> interactor;
};

// The JUnit file that a test framework leaves in the working folder.
struct UnitReport {
    std::string file;
    std::vector<std::string> cases; // If empty, those that the reference reports.
    std::vector<std::pair<std::string, Points>> points_by_pattern;
};

// Whether a glob matches a name, or is that name: pytest writes parameters in brackets.
bool names_case(const std::string& pattern, const std::string& name);

enum class Scoring : std::uint8_t { sum, all, min };
constexpr auto names_of(Scoring /*tag*/) {
    return name_list("sum", "all", "min");
}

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
    bool hidden = false;
    std::size_t test_count = 1;
    std::size_t line = 0;

    // With its checkers and interactors.
    [[nodiscard]] std::set<std::size_t> all_programs() const;
    [[nodiscard]] bool is_for(Isolation mode) const { return only_in.empty() || only_in.contains(mode); }
};

struct Case {
    std::string input;
    std::string answer; // Empty if none is compared.
    std::vector<Placement> files;
};

struct Test {
    std::string name;
    std::size_t entry = 0;
    std::optional<Case> data;
    std::size_t place = 0; // In the whole suite, whatever is selected.
};

struct Submission {
    std::string id; // Visible text, as are the name, notes and reviews. Empty for the reference.
    std::string name;
    std::vector<std::string> notes;
    std::vector<std::string> reviews;
    std::optional<LocalTime> time;
    bool marked_late = false;
    std::vector<Materials> programs; // In the order of Suite::programs.
    bool stops_at_time_limit = false;
    bool is_idle = false; // Stands for a program that does nothing at all.
};

struct LatePolicy {
    Points penalty;                             // As a fraction of the score.
    std::optional<std::chrono::seconds> period; // For each of which the penalty is taken, or else once.
    std::chrono::seconds grace{};
    Points at_most{.numerator = 1};
};

// How a package turns the results of its cases into a score. The leaves are cases.
struct ScoreGroup {
    enum class Aggregate : std::uint8_t { sum, mean, min, max };
    enum class Passes : std::uint8_t { if_all_do, if_any_does, always };

    std::string name;
    std::vector<ScoreGroup> parts;
    Aggregate aggregate = Aggregate::sum;
    Passes passes = Passes::if_all_do; // A group that does not pass scores nothing.
    bool stops_at_failure = false;
    bool is_ignored = false;
    std::vector<std::string> needs;
    Points accepted;            // Of a case.
    Points rejected;            // Of a case.
    std::optional<Points> most; // The greatest score that it may have.
};

struct Suite {
    std::string name;
    std::filesystem::path file;
    std::filesystem::path folder;
    std::vector<Language> languages;
    std::vector<Program> programs;
    bool has_reference = false;
    Submission reference; // Without a reference, it holds no files.
    std::optional<LocalTime> due;
    std::optional<LatePolicy> late;
    std::vector<Entry> entries;
    std::vector<Test> tests;
    PathSet secrets;                                // That no mount may show.
    std::vector<std::filesystem::path> other_files; // The rest of what it names, but for mounts.
    std::set<std::filesystem::path> mounts;
    std::set<std::string> variables; // Those that it declares or uses.
    bool scored = false;
    std::optional<ScoreGroup> score_tree; // Takes the place of the entries' points.
};

// ${suite_dir}, and for a case ${case} and ${stem}.
Bindings bindings_for(const std::filesystem::path& suite_folder, const std::optional<Case>& data);
// Empty for text that stands in the suite.
std::string file_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings);

// Keeps the tests whose own or entry's name matches a glob of `filters`, and all that those need.
void select_tests(Suite& suite, std::span<const std::string> filters);

} // namespace usbox
