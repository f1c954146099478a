#include "harness/package/package.hpp"

#include "harness/load/read_programs.hpp"
#include "harness/os/file.hpp"
#include "harness/package/config.hpp"
#include "harness/package/language_codes.hpp"
#include "harness/package/names.hpp"
#include "harness/package/read_data.hpp"
#include "harness/package/read_examples.hpp"
#include "harness/suite/recipe.hpp"
#include "harness/suite/secret_files.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/repeats.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr auto problem_keys = name_list(
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url",
    "license", "rights_owner", "embargo_until", "limits", "validation", "validator_flags", "grading",
    "scoring", "keywords", "languages", "allow_file_writing", "constants");
constexpr auto limit_keys =
    name_list("time_multiplier", "time_safety_margin", "time_multipliers", "time_limit", "time_resolution",
              "memory", "output", "code", "compilation_time", "compilation_memory", "validation_time",
              "validation_memory", "validation_output", "validation_passes");

Duration seconds(double count) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(count));
}

class ProblemReader {
public:
    explicit ProblemReader(const fs::path& folder)
        : folder_(folder), config_(folder / "problem.yaml"), reader_(config_.reader()) {
        suite_ = {.name = folder.filename(),
                  .file = folder / "problem.yaml",
                  .folder = folder,
                  .secrets = {folder.native()},
                  .scored = true};
    }

    Package read() {
        reader_.check_keys(config_.root(), problem_keys);
        read_kind();
        suite_.languages = read_languages(reader_, nullptr);
        for (Language& language : suite_.languages) {
            language.time_multiplier = 1;
        }
        const Node* limits = config_.find("limits");
        if (limits != nullptr) {
            reader_.check_keys(*limits, limit_keys);
        }
        read_timing(limits);
        const Limits building{.wall = seconds(number(limits, "compilation_time", 60)),
                              .memory = size(limits, "compilation_memory", 2048),
                              .disk = build_limits.disk};
        add_submission(building);
        const Bytes memory = size(limits, "memory", 2048);
        Step model{.launch = BuiltProgram{0},
                   .input = CaseInput{},
                   .limits = {.memory = memory, .output = size(limits, "output", 8), .stack = memory},
                   .expect = {.output = TextExpectation{.whole = CaseAnswer{}}}};
        if (add_validator(building)) {
            const Limits judging{.wall = seconds(number(limits, "validation_time", 60)),
                                 .memory = size(limits, "validation_memory", 2048)};
            (is_interactive_ ? model.interactor : model.checker) = Judge{.program = 1, .limits = judging};
        }
        const std::vector<std::string> flags = config_.words(config_.find("validator_flags"));
        check_constants();
        config_.finish();
        suite_.reference.programs.resize(suite_.programs.size());
        if (const std::vector<std::string> misnamed = misnamed_in(folder_); !misnamed.empty()) {
            package_.notes.push_back(
                fmt::format("ignored {}, since the format allows only letters, digits and "
                            "_.- in a name, and no dash at its start",
                            first_few(misnamed)));
        }
        read_data(package_, model, flags);
        mark_secret_files(suite_);
        read_examples(package_);
        return std::move(package_);
    }

private:
    double number(const Node* map, std::string_view key, double otherwise) {
        const Node* node = map != nullptr ? map->find(key) : nullptr;
        const double value = node != nullptr ? reader_.number(*node, 500'000) : otherwise;
        if (node != nullptr && value == 0) {
            reader_.error(*node, "expected a number above 0");
        }
        return value;
    }

    Bytes size(const Node* map, std::string_view key, double otherwise) {
        return {static_cast<std::uint64_t>(number(map, key, otherwise) * (1 << 20))};
    }

    void read_kind() {
        if (const Node* version = config_.find("problem_format_version")) {
            package_.is_legacy = reader_.choose(*version, "version",
                                                name_list("legacy", "legacy-icpc", "2025-09", "2025-09-draft",
                                                          "2023-07-draft", "2023-07")) < 2;
        }
        for (const char* key : {"type", "validation"}) {
            for (const std::string& word : config_.words(config_.find(key))) {
                package_.is_scoring = package_.is_scoring || word == "scoring";
                is_interactive_ = is_interactive_ || word == "interactive";
                package_.has_custom_scores = package_.has_custom_scores || word == "score";
                is_custom_ = is_custom_ || word == "custom";
                if (std::ranges::count(
                        name_list("pass-fail", "scoring", "interactive", "default", "custom", "score"),
                        word) == 0) {
                    config_.refuse(*config_.find(key), "a problem that is " + quote(word));
                }
            }
        }
        for (const char* key : {"grading", "scoring"}) {
            if (const Node* objective =
                    config_.find(key) != nullptr ? config_.find(key)->find("objective") : nullptr;
                objective != nullptr && objective->text != "max") {
                config_.refuse(*objective, "a score that is to be minimised");
            }
        }
        if (fs::exists(folder_ / "static_validator")) {
            refuse_path(folder_ / "static_validator", "static validation is not supported");
        }
    }

    void read_timing(const Node* limits) {
        Timing& timing = package_.timing;
        const Node* multipliers = limits != nullptr ? limits->find("time_multipliers") : nullptr;
        if (multipliers != nullptr) {
            reader_.check_keys(*multipliers, name_list("ac_to_time_limit", "time_limit_to_tle"));
        }
        timing.below = number(multipliers, "ac_to_time_limit",
                              number(limits, "time_multiplier", package_.is_legacy ? 5 : 2));
        timing.above = number(multipliers, "time_limit_to_tle",
                              number(limits, "time_safety_margin", package_.is_legacy ? 2 : 1.5));
        timing.resolution = seconds(number(limits, "time_resolution", 1));
        if (const double limit = number(limits, "time_limit", 0); limit > 0) {
            timing.limit = seconds(limit);
        }
    }

    void add_submission(const Limits& limits) {
        Program& program = suite_.programs.emplace_back(Program{.name = "submission",
                                                                .wanted = {.required = {"**"}},
                                                                .limits = limits,
                                                                .is_run = true,
                                                                .is_visible = true});
        for (const std::string& code : names_in(folder_ / "include")) {
            program.included[language_for(suite_.languages, code)] = files_of(folder_ / "include" / code);
        }
        for (const std::string& code : config_.words(config_.find("languages"))) {
            program.allowed_languages.insert(language_for(suite_.languages, code));
        }
        if (program.allowed_languages.contains("all")) {
            program.allowed_languages.clear();
        }
    }

    // False if the default validator is to be used.
    bool add_validator(const Limits& limits) {
        fs::path path =
            folder_ / (fs::exists(folder_ / "output_validator") ? "output_validator" : "output_validators");
        const std::vector<std::string> names = names_in(path);
        if (package_.is_legacy && !is_custom_) {
            if (!names.empty()) {
                package_.notes.emplace_back("ignored the output validator, since validation is not custom");
            }
            return false;
        }
        if (names.empty()) {
            if (is_custom_ || is_interactive_) {
                refuse_path(path, "the problem needs an output validator, and there is none");
            }
            return false;
        }
        if (names.size() > 1 && path.filename() == "output_validators") {
            refuse_path(path, "more than one output validator is not supported");
        }
        if (names.size() == 1 && names.front() != "run" && names.front() != "build") {
            path /= names.front();
        }
        Program program{.name = "validator", .sources = files_of(path), .limits = limits, .is_run = true};
        if (fs::exists(path / "build") || fs::exists(path / "run")) {
            program.build = shell_command(Template(
                fs::exists(path / "build") ? "chmod +x build; ./build && chmod +x run" : "chmod +x run"));
            program.run = CommandLine{.words = {Template("./run")}};
        }
        try {
            make_recipe(program, suite_.languages, {});
        } catch (const std::invalid_argument&) {
            refuse_path(
                path,
                "the validator is not one program in a supported language; give it a build or run script");
        }
        suite_.programs.push_back(std::move(program));
        return true;
    }

    void check_constants() {
        const Node* constants = config_.find("constants");
        if (constants == nullptr) {
            return;
        }
        for (const Placement& file : files_of(folder_)) {
            const std::string top = *file.name.begin();
            if (!top.starts_with("output_validator") && top != "include" && top != "submissions" &&
                file.name.filename() != "test_group.yaml") {
                continue;
            }
            const os::Contents text = os::Contents::of(file.source);
            for (const auto& [key, value] : reader_.members(*constants)) {
                if (text.bytes().find("{{" + key->text) != std::string_view::npos) {
                    config_.refuse(*key, fmt::format("a constant in {}", quote(file.name.native())));
                }
            }
        }
    }

    fs::path folder_;
    Config config_;
    Reader& reader_;
    Package package_;
    Suite& suite_ = package_.suite;
    bool is_interactive_ = false;
    bool is_custom_ = false;
};

} // namespace

bool Promise::covers(const std::string& test) const {
    return cases.empty() || std::ranges::any_of(cases, [&](const std::string& pattern) {
               return matches_within(pattern, test);
           });
}

Package load_package(const fs::path& folder) {
    if (!fs::is_regular_file(folder / "problem.yaml")) {
        refuse_path(folder, "a problem package is a folder with a problem.yaml");
    }
    return ProblemReader(fs::canonical(folder)).read();
}

Duration wall_limit_for(Duration limit) {
    return limit + limit / 2 + std::chrono::seconds(1);
}

Suite with_time_limit(Suite suite, Duration limit) {
    for (Entry& entry : suite.entries) {
        entry.steps.front().limits.cpu = limit;
        entry.steps.front().limits.wall = wall_limit_for(limit);
    }
    return suite;
}

} // namespace usbox
