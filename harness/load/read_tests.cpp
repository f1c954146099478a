#include "harness/load/read_tests.hpp"

#include "harness/load/read_cases.hpp"
#include "harness/load/read_steps.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr auto test_keys =
    name_list("name", "binary", "program", "run", "args", "env", "stdin", "files", "cases", "limits",
              "compare", "expect", "mounts", "network", "uses", "steps", "report", "points", "scoring",
              "needs", "hidden", "only_in", "interactor");
constexpr std::array case_slots{Slot::case_file, Slot::stem};
constexpr std::size_t max_tests = 1'000'000;

bool names_the_case(const Step& step) {
    const auto* command = std::get_if<CommandLine>(&step.launch);
    return (command != nullptr && command->uses(Slot::case_file)) ||
           CommandLine{.words = step.arguments, .environment = step.environment}.uses(Slot::case_file);
}

// What a test's author wrote for it alone, with `step` being the first or the last of its steps.
const Node* own_value(const Node& own, const Node& test, bool first, std::string_view key) {
    if (const Node* steps = test.find("steps"); steps != nullptr && !steps->items.empty()) {
        if (const Node* value = (first ? steps->items.front() : steps->items.back())->find(key)) {
            return value;
        }
    }
    return own.find(key);
}

class TestReader {
public:
    TestReader(Reader& reader, Files& files, bool answers_may_be_missing, Suite& suite)
        : reader_(reader), files_(files), answers_may_be_missing_(answers_may_be_missing), suite_(suite) {}

    void read(const Node& own, const Node* defaults) {
        reader_.check_keys(own, test_keys);
        if (!own.is_map()) {
            return;
        }
        const Node& test = defaults != nullptr ? inherit(reader_.tree(), *defaults, own) : own;
        const Slots slots = test.find("cases") != nullptr ? Slots(case_slots) : Slots();
        const bool hidden = test.find("hidden") != nullptr && reader_.flag(*test.find("hidden"));
        files_.set_hidden(hidden);
        std::vector<NamedFile> named;
        Entry entry{.name = read_name(own),
                    .steps = read_steps(reader_, files_, test, suite_.programs, slots, named),
                    .files = files_.read(test.find("files"), slots),
                    .mounts = reader_.mounts(test.find("mounts")),
                    .hidden = hidden};
        // Those of a test with steps hold for whichever step it stops at.
        entry.verdicts = read_expectation(reader_, test.find("expect"), slots, named).verdicts;
        read_programs(test, entry);
        read_scoring(test, entry);
        for (const Node* mode : reader_.one_or_list(test.find("only_in"))) {
            entry.only_in.insert(reader_.choice<Isolation>(*mode, "isolation mode"));
        }

        std::vector<Test> tests =
            slots.empty() ? std::vector{Test{.name = entry.name}} : expand_cases(own, test, entry);
        for (Test& one : tests) {
            one.entry = suite_.entries.size();
            one.place = suite_.tests.size() + static_cast<std::size_t>(&one - tests.data());
            check_files(one, named, &one == tests.data());
            claim_name(one.name, own);
            if (entry.hidden && one.data) {
                keep_secret(one.data->files);
            }
        }
        if (!slots.empty()) {
            claim_name(entry.name, own);
        }
        if (entry.hidden) {
            keep_secret(entry.files);
        }
        entry.test_count = tests.size();
        entry.line = own.mark.line + 1;
        std::ranges::move(tests, std::back_inserter(suite_.tests));
        suite_.entries.push_back(std::move(entry));
        needs_.push_back({.node = test.find("needs"), .is_default = own.find("needs") == nullptr});
        if (suite_.tests.size() > max_tests) {
            reader_.fail(own, fmt::format("the suite has more than {} tests", max_tests));
        }
    }

    void link_needs() {
        std::unordered_map<std::string_view, std::size_t> places;
        std::vector<std::string_view> known;
        for (const Entry& entry : suite_.entries) {
            places.emplace(entry.name, known.size());
            known.emplace_back(entry.name);
        }
        for (std::size_t index = 0; index < needs_.size(); ++index) {
            for (const Node* need : reader_.one_or_list(needs_[index].node)) {
                const std::string name = reader_.text(*need);
                if (const auto place = places.find(name); place == places.end()) {
                    reader_.error(*need, fmt::format("no item of tests is called {}{}", quote(name),
                                                     suggestion(name, known)));
                } else if (place->second == index && needs_[index].is_default) {
                    suite_.entries[index].needs.clear();
                    break;
                } else {
                    suite_.entries[index].needs.push_back(place->second);
                }
            }
        }
        report_cycle();
        check_report_names();
    }

private:
    struct Needs {
        const Node* node;
        bool is_default;
    };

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

    void read_programs(const Node& test, Entry& entry) {
        const auto use = [&](std::size_t index) {
            if (std::ranges::count(entry.programs, index) == 0) {
                entry.programs.push_back(index);
            }
        };
        for (const Step& step : entry.steps) {
            if (const auto* program = std::get_if<BuiltProgram>(&step.launch)) {
                suite_.programs[program->index].is_run = true;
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
    }

    Points read_points(const Node& node) {
        const auto points = parse_points(reader_.text(node));
        if (!points) {
            reader_.error(node,
                          fmt::format("expected points such as 10 or 2.5, but found {}", quote(node.text)));
        }
        return points.value_or(Points{});
    }

    UnitReport read_report(const Node& node, const Node& test) {
        reader_.check_keys(node, name_list("junit", "cases"));
        if (const Node* cases = test.find("cases")) {
            reader_.error(*cases, "a test has either cases or a report; list a report's cases inside it");
        }
        UnitReport report;
        if (const Node* file = node.find("junit")) {
            report.file = files_.inner_name(*file, reader_.word(*file).fill());
        } else {
            reader_.error(node, "expected { junit: FILE }");
        }
        std::set<std::string> listed;
        for (const Node* name : reader_.one_or_list(node.find("cases"))) {
            if (!listed.insert(report.cases.emplace_back(reader_.text(*name))).second) {
                reader_.error(*name, fmt::format("the case {} is repeated", quote(name->text)));
            }
        }
        return report;
    }

    void read_scoring(const Node& test, Entry& entry) {
        if (const Node* report = test.find("report")) {
            entry.report = read_report(*report, test);
        }
        if (const Node* points = test.find("points")) {
            suite_.scored = true;
            if (!points->is_map()) {
                entry.points = read_points(*points);
            } else if (entry.report) {
                for (const auto& [pattern, value] : points->members) {
                    entry.report->points_by_pattern.push_back({pattern->text, read_points(*value)});
                    const auto matches = [&](const std::string& name) {
                        return names_case(pattern->text, name);
                    };
                    if (!entry.report->cases.empty() && std::ranges::none_of(entry.report->cases, matches)) {
                        reader_.error(*pattern, fmt::format("no case matches {}", quote(pattern->text)));
                    }
                }
            } else {
                reader_.error(*points, "points by pattern need a report; give one number");
            }
        }
        if (const Node* scoring = test.find("scoring")) {
            entry.scoring = reader_.choice<Scoring>(*scoring, "scoring");
        }
        for (const std::size_t program : entry.programs) {
            suite_.programs[program].is_visible |= !entry.hidden;
        }
    }

    std::vector<Test> expand_cases(const Node& own, const Node& test, Entry& entry) {
        if (entry.steps.empty()) {
            return {};
        }
        if (own_value(own, test, true, "stdin") == nullptr) {
            entry.steps.front().input = CaseInput{};
        }
        const Node* own_expect = own_value(own, test, false, "expect");
        Expectation& expect = entry.steps.back().expect;
        Answers answers = answers_may_be_missing_ ? Answers::to_be_written : Answers::required;
        const auto says = [&](std::string_view key) {
            return own_expect != nullptr && own_expect->find(key) != nullptr;
        };
        const bool compares =
            expect.verdicts.contains(Verdict::ok) || expect.verdicts.contains(Verdict::wrong_answer);
        if (says("stdout") || says("files") || !compares) {
            answers = Answers::unused;
        } else if (!expect.files.empty() || entry.steps.back().interactor ||
                   (entry.steps.back().checker && !answers_may_be_missing_) ||
                   ((says("exit_code") || says("signal") || says("stderr") || says("verdict")) &&
                    !answers_may_be_missing_ && !expect.verdicts.contains(Verdict::wrong_answer))) {
            answers = Answers::all_or_none;
        }
        const Node& globs = *test.find("cases");
        std::vector<Test> tests = read_cases(reader_, files_, globs, entry.name, answers);
        if (!tests.empty() && !tests.front().data->answer.empty()) {
            expect.output = expect.output.value_or(TextExpectation{});
            expect.output->whole = CaseAnswer{};
        }

        const bool placed = std::ranges::any_of(entry.steps, names_the_case);
        for (Test& one : tests) {
            std::vector<Placement> input;
            if (placed) {
                files_.add(input, globs, std::filesystem::path(one.data->input).filename(), one.data->input);
            }
            one.data->files = overlay(files_.read(test.find("files"), case_slots, one.data), input);
        }
        return tests;
    }

    void check_files(const Test& test, std::span<const NamedFile> named, bool is_first) {
        for (const NamedFile& file : named) {
            if (!is_first && file.path.is_fixed()) {
                continue;
            }
            const std::string path = file.path.fill(bindings_for(reader_.folder(), test.data));
            if (file.role == NamedFile::Role::output) {
                files_.inner_name(*file.origin, path);
            } else if (file.role == NamedFile::Role::input) {
                files_.require_input(*file.origin, path);
            } else if (!answers_may_be_missing_) {
                files_.require_answer(*file.origin, path);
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

    // Removes entries whose needs are all removed. What remains waits on a cycle, which a walk then meets.
    void report_cycle() {
        const std::vector<Entry>& entries = suite_.entries;
        std::vector<std::size_t> waiting(entries.size());
        std::vector<std::vector<std::size_t>> followers(entries.size());
        std::vector<std::size_t> ready;
        for (std::size_t index = 0; index < entries.size(); ++index) {
            waiting[index] = entries[index].needs.size();
            std::ranges::for_each(entries[index].needs,
                                  [&](std::size_t need) { followers[need].push_back(index); });
            if (waiting[index] == 0) {
                ready.push_back(index);
            }
        }
        for (std::size_t next = 0; next < ready.size(); ++next) {
            std::ranges::copy_if(followers[ready[next]], std::back_inserter(ready),
                                 [&](std::size_t index) { return --waiting[index] == 0; });
        }
        if (ready.size() == entries.size()) {
            return;
        }
        const auto next_stuck = [&](std::size_t index) {
            return *std::ranges::find_if(entries[index].needs,
                                         [&](std::size_t need) { return waiting[need] > 0; });
        };
        auto start = static_cast<std::size_t>(std::ranges::max_element(waiting) - waiting.begin());
        for (std::set<std::size_t> seen; seen.insert(start).second;) {
            start = next_stuck(start);
        }
        std::string cycle = entries[start].name;
        for (std::size_t index = next_stuck(start); index != start; index = next_stuck(index)) {
            cycle += " -> " + entries[index].name;
        }
        reader_.error(*needs_[start].node,
                      fmt::format("needs forms a cycle: {} -> {}", cycle, entries[start].name));
    }

    Reader& reader_;
    Files& files_;
    bool answers_may_be_missing_;
    Suite& suite_;
    std::map<std::string, const Node*> names_;
    std::vector<Needs> needs_;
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
    if (tests.empty() && errors == reader.error_count() && (list != nullptr || errors == 0)) {
        reader.error(list != nullptr ? *list : root, "the suite has no tests");
    }
    TestReader test_reader(reader, files, answers_may_be_missing, suite);
    const std::size_t weight = defaults != nullptr ? defaults->size : 0;
    for (const Node* test : tests) {
        reader.charge(*test, weight);
        test_reader.read(*test, defaults);
    }
    test_reader.link_needs();
}

} // namespace usbox
