#include "harness/load/read_tests.hpp"

#include "harness/load/inherit.hpp"
#include "harness/load/read_calls.hpp"
#include "harness/load/read_cases.hpp"
#include "harness/load/read_counting.hpp"
#include "harness/load/read_gates.hpp"
#include "harness/load/read_generator.hpp"
#include "harness/load/read_needs.hpp"
#include "harness/load/read_scoring.hpp"
#include "harness/load/read_steps.hpp"
#include "harness/suite/gates.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr auto test_keys = name_list(
    "name", "binary", "program", "run", "args", "env", "stdin", "files", "cases", "limits", "compare",
    "expect", "mounts", "network", "uses", "steps", "report", "points", "manual", "extra", "penalty",
    "scoring", "needs", "hidden", "release", "only_in", "interactor", "raw", "terminal", "dialogue",
    "description", "hint", "calls", "generate", "tags", "skip", "known_failure", "retries");
constexpr std::size_t max_tests = 1'000'000;

class TestReader {
public:
    TestReader(Reader& reader, Files& files, bool answers_may_be_missing, Suite& suite)
        : reader_(reader), files_(files), answers_may_be_missing_(answers_may_be_missing), suite_(suite) {}

    void read(const Node& own, const Node* defaults) {
        reader_.check_keys(own, test_keys);
        if (!own.is_map()) {
            return;
        }
        const Node& test = keys_of(own, defaults);
        const bool has_cases = test.find("cases") != nullptr;
        std::vector<NamedFile> named;
        std::vector<const Node*> absent_binaries;
        Entry entry = read_entry(own, test, has_cases ? Slots(case_slots) : Slots(), named, absent_binaries);
        std::vector<Test> tests{{.name = entry.name}};
        if (has_cases) {
            tests = read_cases(reader_, files_, own, test, answers_may_be_missing_, named, entry);
        }
        const bool has_calls = test.find("calls") != nullptr;
        if (has_calls) {
            tests = read_calls(reader_, own, test, suite_, entry);
        }
        if (test.find("generate") != nullptr && !has_calls) {
            read_generator(reader_, own, test, suite_, entry);
        }
        entry.test_count = tests.size();
        entry.gates = read_gates(reader_, own, test, suite_, entry, tests);
        check_binaries(absent_binaries, entry, tests);
        for (std::size_t index = 0; index < tests.size(); ++index) {
            check_files(tests[index], named, index == 0);
            add_test(std::move(tests[index]), own, entry.is_secret());
        }
        if (has_cases || has_calls) {
            claim_name(entry.name, own);
        }
        if (entry.is_secret()) {
            keep_secret(entry.files);
        }
        suite_.entries.push_back(std::move(entry));
        needs_.push_back({.node = test.find("needs"), .is_default = own.find("needs") == nullptr});
        if (suite_.tests.size() > max_tests) {
            reader_.fail(own, fmt::format("the suite has more than {} tests", max_tests));
        }
    }

    // Checks what depends on all the entries.
    void finish() {
        link_needs(reader_, needs_, suite_.entries);
        check_manual_needs(reader_, needs_, suite_.entries);
        check_report_names();
        keep_used_programs_whole(suite_);
    }

private:
    const Node& keys_of(const Node& own, const Node* defaults) {
        if (is_manual(reader_, own)) {
            return manual_keys_of(reader_, own, defaults);
        }
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the tree owns every node
        return defaults != nullptr ? inherit_defaults(reader_.tree(), *defaults, own) : own;
    }

    // `test` is `own` laid over the defaults.
    Entry read_entry(const Node& own, const Node& test, Slots slots, std::vector<NamedFile>& named,
                     std::vector<const Node*>& absent_binaries) {
        const Node* hidden = test.find("hidden");
        const bool is_hidden = hidden != nullptr && reader_.flag(*hidden);
        const Node* release_node = test.find("release");
        const Release release =
            release_node != nullptr ? reader_.choice<Release>(*release_node, "release") : Release::now;
        files_.set_hidden(is_hidden || release != Release::now);
        const bool is_by_hand = is_manual(reader_, own);
        Entry entry{.name = read_name(own),
                    .steps = is_by_hand ? std::vector<Step>()
                                        : read_steps(reader_, files_, test, suite_.programs, slots, named,
                                                     absent_binaries),
                    .files = files_.read(test.find("files"), slots),
                    .mounts = reader_.mounts(test.find("mounts")),
                    .hidden = is_hidden,
                    .release = release};
        entry.is_manual = is_by_hand;
        entry.line = own.mark.line + 1;
        entry.input_form = read_input_form(test, entry.steps);
        entry.description = read_input(reader_, test.find("description"), slots, named);
        entry.hint = read_input(reader_, test.find("hint"), slots, named);
        // The verdicts that a test expects hold for whichever step it stops at.
        entry.verdicts = read_expectation(reader_, test.find("expect"), slots, named).verdicts;
        if (entry.has_relative_limits() && !suite_.has_reference) {
            reader_.error(own,
                          "a limit such as 10x is a multiple of what the reference takes; name a reference, "
                          "or give an amount");
        }
        link_programs(test, entry);
        read_scoring(reader_, files_, test, entry);
        read_counting(reader_, own, test, entry);
        if (has_any(&test, name_list("points", "penalty"))) {
            suite_.scored = true;
        }
        for (const Node* mode : reader_.one_or_list(test.find("only_in"))) {
            entry.only_in.insert(reader_.choice<Isolation>(*mode, "isolation mode"));
        }
        return entry;
    }

    InputForm read_input_form(const Node& test, std::span<const Step> steps) {
        const auto is_exact = [](const Step& step) { return step.comparison.mode == CompareMode::exact; };
        const Node* raw = test.find("raw");
        const bool is_raw = raw != nullptr ? reader_.flag(*raw) : std::ranges::any_of(steps, is_exact);
        return is_raw ? InputForm::raw : InputForm::clean;
    }

    // For the entry that is about to be added.
    void add_test(Test test, const Node& own, bool is_hidden) {
        test.entry = suite_.entries.size();
        test.place = suite_.tests.size();
        claim_name(test.name, own);
        if (is_hidden && test.data) {
            keep_secret(test.data->files);
        }
        suite_.tests.push_back(std::move(test));
    }

    std::string read_name(const Node& own) {
        const Node* node = own.find("name");
        std::string name = node != nullptr ? reader_.text(*node) : "";
        if (trim(name).empty()) {
            reader_.error(own, "a test needs a name");
            return fmt::format("line {}, column {}", own.mark.line, own.mark.column);
        }
        return name;
    }

    void claim_name(const std::string& name, const Node& own) {
        const Node& place = own.find("name") != nullptr ? *own.find("name") : own;
        if (const auto [first, is_new] = names_.emplace(name, &place); !is_new) {
            reader_.error(place, fmt::format("the test name {} is repeated; it is first on line {}",
                                             quote(name), first->second->mark.line + 1));
        }
    }

    // The cases of a report are named only when it is read, so nothing else may be named beneath it.
    void check_report_names() {
        for (const Entry& entry : suite_.entries) {
            const auto beneath = names_.lower_bound(entry.name + "/");
            if (entry.report && beneath != names_.end() && beneath->first.starts_with(entry.name + "/")) {
                reader_.error(*beneath->second,
                              fmt::format("names under {} belong to its report", quote(entry.name)));
            }
        }
    }

    // Records which programs the entry uses, and how each program is used.
    void link_programs(const Node& test, Entry& entry) {
        const auto use = [&](std::size_t index) {
            if (std::ranges::count(entry.programs, index) == 0) {
                entry.programs.push_back(index);
            }
        };
        for (const Step& step : entry.steps) {
            if (const auto* program = std::get_if<BuiltProgram>(&step.launch)) {
                suite_.programs[program->index].is_run |= !makes_calls(reader_, test);
                use(program->index);
            }
            for (const std::optional<Judge>* judge : {&step.checker, &step.interactor}) {
                if (*judge) {
                    suite_.programs[(*judge)->program].is_run = true;
                }
            }
        }
        for (const Node* name : reader_.one_or_list(test.find("uses"))) {
            if (const auto index = find_program(reader_, *name, suite_.programs)) {
                use(*index);
            }
        }
        if (const Node* uses = test.find("uses");
            uses != nullptr && entry.steps.empty() && reader_.one_or_list(uses).empty()) {
            reader_.error(*uses, "nothing to run or build; give binary, program or run");
        }
        for (const std::size_t program : entry.programs) {
            suite_.programs[program].is_visible |= !entry.is_secret();
        }
    }

    // An entry may be skipped just because its binary is not built on this host.
    void check_binaries(std::span<const Node* const> absent, const Entry& entry,
                        std::span<const Test> tests) {
        const auto is_skipped = [&](const Test& test) {
            return reason_for_skip(entry, test.name) != nullptr;
        };
        if (absent.empty() || (!tests.empty() && std::ranges::all_of(tests, is_skipped))) {
            return;
        }
        for (const Node* binary : absent) {
            files_.require_executable(*binary, reader_.path(*binary).fill());
        }
    }

    // A file that is the same for every case is checked only with the first.
    void check_files(const Test& test, std::span<const NamedFile> named, bool is_first) {
        for (const NamedFile& file : named) {
            if (!is_first && file.source.path.is_fixed()) {
                continue;
            }
            const std::string path =
                file_of(file.source, test.data, bindings_for(reader_.folder(), test.data));
            if (file.role == NamedFile::Role::output) {
                files_.inner_name(*file.origin, path);
            } else if (file.role == NamedFile::Role::input) {
                files_.require_input(*file.origin, path);
            } else if (!answers_may_be_missing_) {
                files_.require_answer(*file.origin, path);
                if (file.role == NamedFile::Role::exit_code) {
                    files_.check_exit_code(*file.origin, path);
                }
            } else {
                files_.offer_answer(path);
            }
        }
    }

    void keep_secret(std::span<const Placement> files) {
        for (const Placement& file : files) {
            if (file.kind == Placement::Kind::copy) {
                files_.keep_secret(file.source);
            }
        }
    }

    Reader& reader_;
    Files& files_;
    bool answers_may_be_missing_;
    Suite& suite_;
    std::map<std::string, const Node*> names_;
    std::vector<WrittenNeeds> needs_;
};

} // namespace

void read_tests(Reader& reader, Files& files, const Node& root, bool answers_may_be_missing, Suite& suite) {
    const Node* defaults = root.find("defaults");
    if (defaults != nullptr) {
        reader.check_keys(*defaults, Words(test_keys).subspan(1));
    }
    const Node* list = root.find("tests");
    const std::size_t errors = reader.error_count();
    const auto tests = reader.list(list);
    // After an earlier error, a missing `tests` is most likely a misspelt key that has been reported.
    const bool is_explained = errors != reader.error_count() || (list == nullptr && errors > 0);
    if (tests.empty() && !is_explained) {
        reader.error(list != nullptr ? *list : root, "the suite has no tests");
    }
    TestReader test_reader(reader, files, answers_may_be_missing, suite);
    const std::size_t defaults_size = defaults != nullptr ? defaults->size : 0;
    for (const Node* test : tests) {
        reader.charge(*test, defaults_size);
        test_reader.read(*test, defaults);
    }
    test_reader.finish();
}

} // namespace usbox
