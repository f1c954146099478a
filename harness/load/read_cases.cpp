#include "harness/load/read_cases.hpp"

#include "harness/load/case_folder.hpp"
#include "harness/load/case_matches.hpp"
#include "harness/load/inherit.hpp"
#include "harness/text/repeats.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr auto answer_extensions = name_list(".ans", ".out");

enum class Answers : std::uint8_t {
    unused,
    all_or_none, // The test expects something else of each case, which may be enough.
    required,
};

// Reports the matches that are answers, and removes them so that they cause no other error.
void refuse_answers(Reader& reader, std::vector<CaseMatch>& matches) {
    const auto is_answer = [](const CaseMatch& match) {
        return !match.is_folder &&
               std::ranges::count(answer_extensions, fs::path(match.path).extension().native()) > 0;
    };
    for (const CaseMatch& match : matches) {
        if (is_answer(match)) {
            reader.error(*match.origin, fmt::format("{} is an answer, not a case; match only the inputs",
                                                    quote(match.path)));
        }
    }
    std::erase_if(matches, is_answer);
}

// The path of the answer beside `input`, or empty text.
std::string find_answer(Files& files, const CaseMatch& match, bool compared) {
    const std::string& input = match.absolute_path;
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

// `matches` are those of one glob.
std::string lack_of_answers(std::span<const CaseMatch> matches) {
    constexpr std::string_view remedy = "or have `run --update-expected` write";
    const bool are_folders = matches.front().is_folder;
    if (matches.size() > 1) {
        std::vector<std::string> names;
        names.reserve(matches.size());
        for (const CaseMatch& match : matches) {
            names.push_back(quote(match.path));
        }
        return fmt::format("{} cases have no answer: {}; put {} each, {} them", matches.size(),
                           first_few(names),
                           are_folders ? "an expected.txt in" : "a .ans or .out file beside", remedy);
    }
    const std::string& path = matches.front().path;
    if (are_folders) {
        return fmt::format("the case {} has no answer; put an expected.txt in it, {} it", quote(path),
                           remedy);
    }
    const std::string stem = fs::path(path).stem();
    return fmt::format("the case {} has no answer; put {} or {} beside it, {} it", quote(path),
                       quote(stem + ".ans"), quote(stem + ".out"), remedy);
}

// Where the answer of `data` would be, going by another case that has one. That may be null.
std::string place_of_answer(const Case& data, const Case* answered) {
    const bool is_alike = answered != nullptr && (answered->folder != nullptr) == (data.folder != nullptr);
    if (data.folder) {
        return fs::path(data.folder->path) /
               (is_alike ? fs::path(answered->answer).filename() : "expected.txt");
    }
    const fs::path extension = is_alike ? fs::path(answered->answer).extension() : answer_extensions[0];
    return fs::path(data.input).replace_extension(extension);
}

// Reports the cases that lack the answer that they need, once for each glob, unless those are about to be
// written.
void name_missing_answers(Reader& reader, std::span<const CaseMatch> matches, Answers answers,
                          bool are_to_be_written, std::span<Case> cases) {
    const auto answered = std::ranges::find_if(cases, [](const Case& data) { return !data.answer.empty(); });
    const bool has_any = answered != cases.end();
    if (answers == Answers::unused || (answers == Answers::all_or_none && !has_any)) {
        return;
    }
    std::map<const Node*, std::vector<CaseMatch>> unanswered;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        if (cases[index].answer.empty()) {
            cases[index].answer = place_of_answer(cases[index], has_any ? &*answered : nullptr);
            unanswered[matches[index].origin].push_back(matches[index]);
        }
    }
    if (are_to_be_written) {
        return;
    }
    for (const auto& [glob, lacking] : unanswered) {
        reader.error(*glob, lack_of_answers(lacking));
    }
}

std::vector<Case> find_cases(Reader& reader, Files& files, std::span<const CaseMatch> matches,
                             ImpliedFiles implied) {
    std::vector<Case> cases;
    cases.reserve(matches.size());
    for (const CaseMatch& match : matches) {
        if (match.is_folder) {
            cases.push_back(read_case_folder(reader, files, *match.origin, match.absolute_path, implied));
        } else {
            files.require_input(*match.origin, match.absolute_path);
            cases.push_back(
                {.input = match.absolute_path, .answer = find_answer(files, match, implied.answer)});
        }
    }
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

Answers answers_for(const Step& last, const Node* own_expect, bool are_to_be_written) {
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
    // A checker is given the answer, and an exit code's file is recorded together with it.
    if (are_to_be_written && (last.checker || last.expect.exit_code_file)) {
        return Answers::required;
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

ImpliedFiles implied_files(const Step& last, const Node* own_stdin, const Node* own_expect, Answers answers) {
    const bool ends_normally = last.expect.verdicts == std::set{Verdict::ok};
    const Node* stdin_file = own_stdin != nullptr ? own_stdin->find("file") : nullptr;
    return {.input = own_stdin == nullptr || (stdin_file != nullptr && is_the_case(*stdin_file, case_slots)),
            .answer = answers != Answers::unused,
            .errors = ends_normally && !has_any(own_expect, name_list("stderr")),
            .exit_code = ends_normally && !has_any(own_expect, name_list("exit_code", "signal"))};
}

void expect_whole(std::optional<TextExpectation>& text, Source source) {
    text = text.value_or(TextExpectation{});
    text->whole = std::move(source);
}

// Makes the step expect what the cases come with.
void expect_implied(std::span<const Case> cases, Expectation& expect) {
    const auto any_folder_has = [&](std::string CaseFolder::* file) {
        return std::ranges::any_of(
            cases, [&](const Case& data) { return data.folder && !(*data.folder.*file).empty(); });
    };
    if (!cases.empty() && !cases.front().answer.empty()) {
        expect_whole(expect.output, CaseAnswer{});
    }
    if (any_folder_has(&CaseFolder::errors)) {
        expect_whole(expect.errors, CaseErrors{});
    }
    if (any_folder_has(&CaseFolder::exit_code)) {
        expect.exit_code_file = CaseExitCode{};
    }
}

// The expected files that a test names in a folder must be known before the rest of it is placed.
void withhold_named(Reader& reader, Files& files, std::span<const NamedFile> named,
                    const std::optional<Case>& data) {
    for (const NamedFile& file : named) {
        if (file.role == NamedFile::Role::answer || file.role == NamedFile::Role::exit_code) {
            files.offer_answer(file_of(file.source, data, bindings_for(reader.folder(), data)));
        }
    }
}

} // namespace

std::vector<Test> read_cases(Reader& reader, Files& files, const Node& own, const Node& test,
                             bool answers_may_be_missing, std::span<const NamedFile> named, Entry& entry) {
    if (entry.steps.empty()) {
        return {};
    }
    const Node* own_stdin = own_value(own, test, Which::first_step, "stdin");
    if (own_stdin == nullptr) {
        entry.steps.front().input = CaseInput{};
    }
    Step& last = entry.steps.back();
    const Node* own_expect = own_value(own, test, Which::last_step, "expect");
    const Answers answers = answers_for(last, own_expect, answers_may_be_missing);
    const Node& globs = *test.find("cases");
    std::vector<CaseMatch> matches = match_cases(reader, globs);
    if (answers != Answers::unused) {
        refuse_answers(reader, matches);
    }
    std::vector<Case> cases =
        find_cases(reader, files, matches, implied_files(last, own_stdin, own_expect, answers));
    name_missing_answers(reader, matches, answers, answers_may_be_missing, cases);
    expect_implied(cases, last.expect);

    const std::vector<std::string> stems = case_names(reader, globs, matches);
    const bool places_input = std::ranges::any_of(entry.steps, names_the_case);
    std::vector<Test> tests;
    tests.reserve(cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        std::optional data = std::move(cases[index]);
        std::vector<Placement> input;
        if (data->folder) {
            withhold_named(reader, files, named, data);
        }
        if (places_input) {
            files.add_case(input, globs, fs::path(data->path()).filename(), *data);
        } else if (data->folder) {
            files.add_case(input, globs, "", *data);
        }
        data->files = overlay(files.read(test.find("files"), case_slots, data), input);
        tests.push_back({.name = fmt::format("{}/{}", entry.name, stems[index]), .data = std::move(data)});
    }
    return tests;
}

} // namespace usbox
