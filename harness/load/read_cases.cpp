#include "harness/load/read_cases.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr auto answer_extensions = name_list(".ans", ".out");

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

// Empty if there is none.
std::string find_answer(Reader& reader, Files& files, const Match& match, const std::string& input,
                        bool compared) {
    const std::string stem = input.substr(0, input.size() - fs::path(match.path).extension().native().size());
    std::string answer;
    for (const std::string_view extension : answer_extensions) {
        const std::string candidate = stem + std::string(extension);
        if (candidate == input && compared) {
            reader.error(*match.origin, fmt::format("{} is an answer, not a case; match only the inputs",
                                                    quote(match.path)));
            return input;
        }
        // Both are looked for, compared or not, since either would give the answer away.
        if (candidate != input && files.offer_answer(candidate) && answer.empty() && compared) {
            answer = candidate;
        }
    }
    return answer;
}

} // namespace

std::vector<Test> read_cases(Reader& reader, Files& files, const Node& globs, const std::string& entry,
                             Answers answers) {
    const std::vector<Match> matches = find_inputs(reader, globs);
    std::vector<Test> tests;
    tests.reserve(matches.size());
    std::unordered_set<std::string> stems;
    for (const Match& match : matches) {
        const std::string stem = fs::path(match.path).stem();
        stems.insert(stem);
        Case data{.input =
                      match.path.starts_with('/') ? match.path : reader.folder().native() + "/" + match.path};
        files.require_input(*match.origin, data.input);
        data.answer = find_answer(reader, files, match, data.input, answers != Answers::unused);
        tests.push_back({.name = fmt::format("{}/{}", entry, stem), .data = std::move(data)});
    }

    const auto answered =
        std::ranges::find_if(tests, [](const Test& test) { return !test.data->answer.empty(); });
    const fs::path extension =
        answered != tests.end() ? fs::path(answered->data->answer).extension() : answer_extensions[0];
    const bool wanted =
        answers != Answers::unused && (answers != Answers::all_or_none || answered != tests.end());
    // With one glob, the folders before its first wildcard tell no cases apart.
    const bool has_twins = stems.size() < tests.size();
    const fs::path root = has_twins && reader.one_or_list(&globs).size() == 1
                              ? glob_root(reader.word(*matches[0].origin).fill())
                              : "";
    for (std::size_t index = 0; index < tests.size(); ++index) {
        const Match& match = matches[index];
        Test& test = tests[index];
        if (has_twins) {
            const fs::path inner =
                root.empty() ? fs::path(match.path) : fs::path(match.path).lexically_relative(root);
            test.name = fmt::format("{}/{}", entry, (inner.parent_path() / inner.stem()).native());
        }
        if (wanted && test.data->answer.empty()) {
            test.data->answer = fs::path(test.data->input).replace_extension(extension);
            if (answers != Answers::to_be_written) {
                const std::string stem = fs::path(match.path).stem();
                reader.error(*match.origin,
                             fmt::format("the case {} has no answer: neither {}.ans nor {}.out is beside it",
                                         quote(match.path), stem, stem));
            }
        }
    }
    return tests;
}

} // namespace usbox
