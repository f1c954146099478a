#include "harness/load/read_cases.hpp"

#include "harness/text/glob.hpp"
#include "harness/text/repeats.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr auto answer_extensions = name_list(".ans", ".out");

enum class Answers : std::uint8_t {
    unused,
    all_or_none, // The test expects something else of each case, which may be enough.
    required,
    to_be_written,
};

struct Match {
    const Node* origin;
    std::string path; // As written.
};

std::vector<Match> find_inputs(Reader& reader, const Node& globs) {
    std::vector<Match> matches;
    const std::vector<const Node*> patterns = reader.one_or_list(&globs);
    if (patterns.empty()) {
        reader.error(globs, "expected a glob such as data/*.in");
    }
    for (const Node* node : patterns) {
        const std::size_t errors = reader.error_count();
        const fs::path pattern = reader.word(*node).fill();
        const std::vector<fs::path> paths = Globber().glob(reader.folder(), pattern);
        if (paths.empty() && errors == reader.error_count()) {
            const bool backslash = pattern.native().find('\\') != std::string::npos;
            reader.error(*node, fmt::format("no file matches {}{}", quote(pattern.native()),
                                            backslash ? "; separate folders with /" : ""));
        }
        for (const fs::path& path : paths) {
            matches.push_back({.origin = node, .path = path});
        }
    }
    return matches;
}

// Reports the matches that are answers, and removes them so that they cause no other error.
void refuse_answers(Reader& reader, std::vector<Match>& matches) {
    const auto is_answer = [](const Match& match) {
        return std::ranges::count(answer_extensions, fs::path(match.path).extension().native()) > 0;
    };
    for (const Match& match : matches) {
        if (is_answer(match)) {
            reader.error(*match.origin, fmt::format("{} is an answer, not a case; match only the inputs",
                                                    quote(match.path)));
        }
    }
    std::erase_if(matches, is_answer);
}

// The path of the answer beside `input`, or empty text.
std::string find_answer(Files& files, const Match& match, const std::string& input, bool compared) {
    const std::string stem = input.substr(0, input.size() - fs::path(match.path).extension().native().size());
    std::string answer;
    for (const std::string_view extension : answer_extensions) {
        const std::string candidate = stem + std::string(extension);
        // Both are looked for, compared or not, since either would give the answer away.
        const bool exists = candidate != input && files.offer_answer(candidate);
        if (exists && compared && answer.empty()) {
            answer = candidate;
        }
    }
    return answer;
}

// Each case's stem, or if two stems are equal, each stem with its folders.
std::vector<std::string> case_names(Reader& reader, const Node& globs, std::span<const Match> matches) {
    std::vector<std::string> stems;
    stems.reserve(matches.size());
    for (const Match& match : matches) {
        stems.push_back(fs::path(match.path).stem());
    }
    if (std::unordered_set<std::string_view>(stems.begin(), stems.end()).size() == stems.size()) {
        return stems;
    }
    // With one glob, the folders before its first wildcard tell no cases apart.
    fs::path root;
    if (reader.one_or_list(&globs).size() == 1) {
        root = glob_root(reader.word(*matches.front().origin).fill());
    }
    for (std::size_t index = 0; index < matches.size(); ++index) {
        const fs::path path = matches[index].path;
        const fs::path inner = root.empty() ? path : path.lexically_relative(root);
        stems[index] = inner.parent_path() / inner.stem();
    }
    return stems;
}

std::string lack_of_answers(std::span<const std::string> inputs) {
    constexpr std::string_view remedy = "or have `run --update-expected` write";
    if (inputs.size() > 1) {
        std::vector<std::string> names;
        names.reserve(inputs.size());
        for (const std::string& input : inputs) {
            names.push_back(quote(input));
        }
        return fmt::format("{} cases have no answer: {}; put a .ans or .out file beside each, {} them",
                           inputs.size(), first_few(names), remedy);
    }
    const std::string stem = fs::path(inputs.front()).stem();
    return fmt::format("the case {} has no answer; put {} or {} beside it, {} it", quote(inputs.front()),
                       quote(stem + ".ans"), quote(stem + ".out"), remedy);
}

// Reports the cases that lack the answer that they need, once for each glob, unless those are about to be
// written.
void name_missing_answers(Reader& reader, std::span<const Match> matches, Answers answers,
                          std::span<Case> cases) {
    const auto answered = std::ranges::find_if(cases, [](const Case& data) { return !data.answer.empty(); });
    const bool has_any = answered != cases.end();
    if (answers == Answers::unused || (answers == Answers::all_or_none && !has_any)) {
        return;
    }
    const fs::path extension = has_any ? fs::path(answered->answer).extension() : answer_extensions[0];
    std::map<const Node*, std::vector<std::string>> unanswered;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        if (cases[index].answer.empty()) {
            cases[index].answer = fs::path(cases[index].input).replace_extension(extension);
            unanswered[matches[index].origin].push_back(matches[index].path);
        }
    }
    if (answers == Answers::to_be_written) {
        return;
    }
    for (const auto& [glob, inputs] : unanswered) {
        reader.error(*glob, lack_of_answers(inputs));
    }
}

std::vector<Case> find_cases(Reader& reader, Files& files, std::span<const Match> matches, Answers answers) {
    std::vector<Case> cases;
    cases.reserve(matches.size());
    for (const Match& match : matches) {
        const bool is_absolute = match.path.starts_with('/');
        Case data{.input = is_absolute ? match.path : reader.folder().native() + "/" + match.path};
        files.require_input(*match.origin, data.input);
        data.answer = find_answer(files, match, data.input, answers != Answers::unused);
        cases.push_back(std::move(data));
    }
    name_missing_answers(reader, matches, answers, cases);
    return cases;
}

enum class Which : std::uint8_t { first_step, last_step };

// The value of `key` in that step, or else in the test itself, but never in the defaults.
const Node* own_value(const Node& own, const Node& test, Which which, std::string_view key) {
    if (const Node* steps = test.find("steps"); steps != nullptr && !steps->items.empty()) {
        const Node* step = which == Which::first_step ? steps->items.front() : steps->items.back();
        if (const Node* value = step->find(key)) {
            return value;
        }
    }
    return own.find(key);
}

Answers answers_for(const Step& last, const Node* own_expect, bool answers_may_be_missing) {
    const auto says = [&](std::string_view key) {
        return own_expect != nullptr && own_expect->find(key) != nullptr;
    };
    const bool expects_wrong_answer = last.expect.verdicts.contains(Verdict::wrong_answer);
    const bool compares = expects_wrong_answer || last.expect.verdicts.contains(Verdict::ok);
    if (says("stdout") || says("files") || !compares) {
        return Answers::unused;
    }
    if (!last.expect.files.empty() || last.interactor) {
        return Answers::all_or_none;
    }
    if (answers_may_be_missing) {
        return Answers::to_be_written;
    }
    const bool expects_more = says("exit_code") || says("signal") || says("stderr") || says("verdict");
    if (last.checker || (expects_more && !expects_wrong_answer)) {
        return Answers::all_or_none;
    }
    return Answers::required;
}

bool names_the_case(const Step& step) {
    const auto* command = std::get_if<CommandLine>(&step.launch);
    if (command != nullptr && command->uses(Slot::case_file)) {
        return true;
    }
    return CommandLine{.words = step.arguments, .environment = step.environment}.uses(Slot::case_file);
}

} // namespace

std::vector<Test> read_cases(Reader& reader, Files& files, const Node& own, const Node& test,
                             bool answers_may_be_missing, Entry& entry) {
    if (entry.steps.empty()) {
        return {};
    }
    if (own_value(own, test, Which::first_step, "stdin") == nullptr) {
        entry.steps.front().input = CaseInput{};
    }
    Step& last = entry.steps.back();
    const Answers answers =
        answers_for(last, own_value(own, test, Which::last_step, "expect"), answers_may_be_missing);
    const Node& globs = *test.find("cases");
    std::vector<Match> matches = find_inputs(reader, globs);
    if (answers != Answers::unused) {
        refuse_answers(reader, matches);
    }
    std::vector<Case> cases = find_cases(reader, files, matches, answers);
    if (!cases.empty() && !cases.front().answer.empty()) {
        last.expect.output = last.expect.output.value_or(TextExpectation{});
        last.expect.output->whole = CaseAnswer{};
    }

    const std::vector<std::string> stems = case_names(reader, globs, matches);
    const bool places_input = std::ranges::any_of(entry.steps, names_the_case);
    std::vector<Test> tests;
    tests.reserve(cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        std::optional data = std::move(cases[index]);
        std::vector<Placement> input;
        if (places_input) {
            files.add(input, globs, fs::path(data->input).filename(), data->input);
        }
        data->files = overlay(files.read(test.find("files"), case_slots, data), input);
        tests.push_back({.name = fmt::format("{}/{}", entry.name, stems[index]), .data = std::move(data)});
    }
    return tests;
}

} // namespace usbox
