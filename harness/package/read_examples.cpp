#include "harness/package/read_examples.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/package/config.hpp"
#include "harness/package/language_codes.hpp"
#include "harness/package/names.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using enum PackageVerdict;

constexpr auto promise_keys = name_list("permitted", "required", "score", "message", "use_for_time_limit");
constexpr auto other_keys = name_list("language", "entrypoint", "authors", "model_solution");

bool has_shebang_of(const Language& language, const Placement& file) {
    if (!language.shebang || file.kind == Placement::Kind::folder) {
        return false;
    }
    const os::Contents contents = os::Contents::of(file.source);
    std::string_view text = contents.bytes();
    return language.shebang->found_in(os::take_field(text, '\n'));
}

// Empty if no file is a program.
std::string language_of(std::span<const Placement> files, std::span<const Language> languages) {
    for (const Placement& file : files) {
        for (const Language& language : languages) {
            if (has_shebang_of(language, file)) {
                return language.name;
            }
        }
        for (const Language& language : languages) {
            if (language.has_source(file.name)) {
                return language.name;
            }
        }
    }
    return {};
}

std::optional<Promise> folder_promise(const Package& package, const std::string& folder) {
    const bool old = package.is_legacy;
    const std::map<std::string, Promise> promises{
        {"accepted", {.permitted = {accepted}}},
        {"partially_accepted", {.partial = true}},
        {"wrong_answer", {.permitted = {accepted, wrong_answer}, .required = {wrong_answer}}},
        {"time_limit_exceeded",
         {.permitted = old ? PackageVerdicts{accepted, wrong_answer, time_limit}
                           : PackageVerdicts{accepted, time_limit},
          .required = {time_limit}}},
        {"run_time_error",
         {.permitted = old ? any_package_verdict : PackageVerdicts{accepted, run_time_error},
          .required = {run_time_error}}},
        {"rejected", {.required = {wrong_answer, time_limit, run_time_error}}},
        {"brute_force",
         {.permitted = {accepted, time_limit, run_time_error}, .required = {time_limit, run_time_error}}}};
    return promises.contains(folder) ? std::optional(promises.at(folder)) : std::nullopt;
}

// The folders for which problemtools asks one failing verdict of the whole submission.
std::optional<PackageVerdict> legacy_verdict_of(const std::string& folder) {
    const std::map<std::string, PackageVerdict> verdicts{{"wrong_answer", wrong_answer},
                                                         {"time_limit_exceeded", time_limit},
                                                         {"run_time_error", run_time_error}};
    return verdicts.contains(folder) ? std::optional(verdicts.at(folder)) : std::nullopt;
}

std::vector<std::string> expand_braces(const std::string& pattern) {
    constexpr std::size_t most = 1024;
    std::vector<std::string> patterns{pattern};
    for (std::size_t index = 0; index < patterns.size() && patterns.size() < most;) {
        const std::string text = patterns[index];
        const auto close = text.find('}');
        const auto open = text.rfind('{', close);
        if (close == std::string::npos || open == std::string::npos) {
            ++index;
            continue;
        }
        patterns.erase(patterns.begin() + static_cast<std::ptrdiff_t>(index));
        const std::string choices = text.substr(open + 1, close - open - 1) + ",";
        for (std::string_view rest = choices; !rest.empty();) {
            patterns.push_back(fmt::format("{}{}{}", text.substr(0, open), os::take_field(rest, ','),
                                           text.substr(close + 1)));
        }
    }
    return patterns;
}

PackageVerdicts read_verdicts(Reader& reader, const Node& node) {
    PackageVerdicts verdicts;
    for (const Node* item : reader.one_or_list(&node)) {
        verdicts.insert(static_cast<PackageVerdict>(
            reader.choose(*item, "verdict", name_list("ac", "wa", "tle", "rte"))));
    }
    return verdicts;
}

// Lays the keys of `node`, if there is one, over `promise`.
Promise read_promise(Reader& reader, const Node* node, Promise promise) {
    const auto find = [&](std::string_view key) { return node != nullptr ? node->find(key) : nullptr; };
    if (const Node* permitted = find("permitted")) {
        promise.permitted = read_verdicts(reader, *permitted);
    }
    if (const Node* required = find("required")) {
        promise.required = read_verdicts(reader, *required);
    }
    if (const Node* message = find("message")) {
        promise.message = reader.text(*message);
    }
    if (const auto bounds = reader.one_or_list(find("score")); !bounds.empty()) {
        promise.score = {reader.number(*bounds.front(), 1e18), reader.number(*bounds.back(), 1e18)};
    }
    const std::string use =
        find("use_for_time_limit") != nullptr ? ascii_lower(find("use_for_time_limit")->text) : "true";
    if (use == "lower") {
        promise.permitted.erase(time_limit);
    } else if (use == "upper") {
        promise.required = {time_limit};
    } else if (use != "true" && !reader.flag(*find("use_for_time_limit"))) {
        return promise;
    }
    promise.bounds_below = !promise.permitted.contains(time_limit);
    promise.bounds_above = promise.required == PackageVerdicts{time_limit};
    return promise;
}

class ExampleReader {
public:
    explicit ExampleReader(Package& package)
        : package_(package), root_(package.suite.folder / "submissions"),
          config_(root_ / "submissions.yaml") {}

    void read() {
        for (const std::string& folder : names_in(root_)) {
            if (fs::is_directory(root_ / folder)) {
                std::ranges::for_each(names_in(root_ / folder),
                                      [&](const std::string& name) { add(folder, name); });
            } else if (folder != "submissions.yaml") {
                ignore(folder, "is not in a folder");
            }
        }
        for (const auto& [key, value] : config_.reader().members(config_.root())) {
            if (!used_.contains(key) && !folder_promise(package_, key->text)) {
                config_.reader().error(*key, fmt::format("no submission matches {}", quote(key->text)));
            }
        }
        config_.finish();
    }

private:
    void ignore(const std::string& path, std::string_view why) {
        package_.notes.push_back(fmt::format("ignored submissions/{}, which {}", visible_line(path), why));
    }

    void add(const std::string& folder, const std::string& name) {
        const std::string path = folder + "/" + name;
        Materials materials{.files = files_of(root_ / path)};
        Example example{
            .submission = {.role = Submission::Role::example, .origin = {.id = visible_line(path)}},
            .language = language_of(materials.files, package_.suite.languages)};
        Reader& reader = config_.reader();
        if (const auto promise = folder_promise(package_, folder)) {
            example.promises.push_back(read_promise(reader, config_.find(folder), *promise));
            example.promises.back().bounds_below &= !package_.is_legacy || folder == "accepted";
            if (package_.is_legacy && config_.find(folder) == nullptr) {
                example.promises.back().legacy_verdict = legacy_verdict_of(folder);
            }
        }
        for (const auto& [key, value] : config_.root().members) {
            if (std::ranges::none_of(expand_braces(key->text), [&](const std::string& pattern) {
                    return matches_within(pattern, path);
                })) {
                continue;
            }
            used_.insert(key);
            if (key->text != folder || !folder_promise(package_, folder)) {
                example.promises.push_back(read_promise(reader, value, {}));
            }
            read_details(*value, example, materials);
        }
        if (example.language.empty() || example.promises.empty()) {
            ignore(path, example.language.empty() ? "is no program" : "is in a folder that promises nothing");
            return;
        }
        materials.language = example.language;
        example.submission.programs.resize(package_.suite.programs.size());
        example.submission.programs.front() = std::move(materials);
        package_.examples.push_back(std::move(example));
    }

    void read_details(const Node& node, Example& example, Materials& materials) {
        Reader& reader = config_.reader();
        for (const auto& [key, value] : reader.members(node)) {
            if (key->text == "language") {
                example.language = language_for(package_.suite.languages, reader.text(*value));
            } else if (key->text == "entrypoint") {
                materials.main = reader.text(*value);
            } else if (std::ranges::count(promise_keys, key->text) +
                           std::ranges::count(other_keys, key->text) ==
                       0) {
                const Promise promise{.cases = expand_braces(key->text)};
                if (std::ranges::none_of(package_.suite.tests,
                                         [&](const Test& test) { return promise.covers(test.name); })) {
                    reader.error(*key, fmt::format("{} is no key, and matches no test case{}",
                                                   quote(key->text), suggestion(key->text, promise_keys)));
                    continue;
                }
                reader.check_keys(*value, promise_keys);
                example.promises.push_back(read_promise(reader, value, promise));
            }
        }
    }

    Package& package_;
    fs::path root_;
    Config config_;
    std::set<const Node*> used_;
};

} // namespace

void read_examples(Package& package) {
    ExampleReader(package).read();
    // These have served to name the examples that cannot be run.
    std::erase_if(package.suite.languages, [](const Language& language) { return language.is_only_named(); });
}

} // namespace usbox
