#include "harness/package/read_data.hpp"

#include "harness/os/directory.hpp"
#include "harness/package/config.hpp"
#include "harness/text/numbers.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using Aggregate = Rubric::Aggregate;
using Passes = Rubric::Passes;

// Drafts mixed the keys of the two versions, so either file may have any.
constexpr auto group_keys = name_list(
    "on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags", "accept_score",
    "reject_score", "range", "max_score", "score_aggregation", "require_pass", "args", "input_validator_args",
    "output_validator_args", "input_visualizer_args", "output_visualizer_args", "full_feedback", "hint",
    "description", "static_validation_score", "static_validator_args");

// What a folder passes on to those beneath it.
struct Settings {
    std::vector<std::string> arguments;
    std::vector<std::string> validator_arguments;
    bool is_open = false;
    bool stops_at_failure = true;
    std::vector<std::string> grader_flags;
    Points accepted{.numerator = 1};
    Points rejected;
};

Points read_score(Config& config, const Node& node, std::string_view text) {
    const auto score = parse_points(text);
    if (!score) {
        config.reader().error(
            node, fmt::format("expected a score that is not negative, but found {}", quote(text)));
    }
    return score.value_or(Points{});
}

void read_settings(Config& config, Settings& settings) {
    Reader& reader = config.reader();
    reader.check_keys(config.root(), group_keys);
    for (const auto& [key, value] : config.root().members) {
        const std::string& name = key->text;
        if (name == "args") {
            settings.arguments = config.words(value);
        } else if (name == "output_validator_args" || name == "output_validator_flags") {
            settings.validator_arguments = config.words(value->is_map() ? value->find("flags") : value);
        } else if (name == "grader_flags") {
            settings.grader_flags = config.words(value);
        } else if (name == "full_feedback") {
            settings.is_open = reader.flag(*value);
        } else if (name == "on_reject") {
            settings.stops_at_failure = reader.choose(*value, name, name_list("break", "continue")) == 0;
        } else if (name == "accept_score" || name == "reject_score") {
            (name == "accept_score" ? settings.accepted : settings.rejected) =
                read_score(config, *value, value->text);
        } else if (name == "grading" && value->text != "default") {
            config.refuse(*value, "a custom grader");
        } else if (name == "static_validation_score") {
            config.refuse(*value, "static validation");
        }
    }
}

void apply_grader_flags(Config& config, const Settings& settings, Rubric& group) {
    constexpr auto aggregates = name_list("sum", "avg", "min", "max");
    group.stops_at_failure = settings.stops_at_failure;
    for (const std::string& flag : settings.grader_flags) {
        if (const auto* const found = std::ranges::find(aggregates, flag); found != aggregates.end()) {
            group.aggregate = static_cast<Aggregate>(found - aggregates.begin());
        } else if (flag == "always_accept" || flag == "accept_if_any_accepted") {
            group.passes =
                std::max(group.passes, flag == "always_accept" ? Passes::always : Passes::if_any_does);
        } else if (flag != "first_error" && flag != "worst_error" && flag != "ignore_sample") {
            config.reader().error(config.root(), fmt::format("unknown grader flag {}", quote(flag)));
        }
    }
    if (const auto range = config.words(config.find("range"));
        range.size() == 2 && !range[1].ends_with("inf")) {
        group.most = read_score(config, *config.find("range"), range[1]);
    }
}

void collect_leaves(Rubric& group, std::vector<Rubric>& leaves) {
    for (Rubric& part : group.parts) {
        part.parts.empty() ? leaves.push_back(std::move(part)) : collect_leaves(part, leaves);
    }
}

// The scoring of 2025-09, for `secret` or a group in it.
void apply_aggregation(Config& config, bool has_groups, Rubric& group) {
    const bool is_secret = group.name == "secret";
    const Node* aggregation = config.find("score_aggregation");
    const std::size_t mode =
        aggregation != nullptr
            ? config.reader().choose(*aggregation, "score_aggregation", name_list("pass-fail", "sum", "min"))
            : static_cast<std::size_t>(is_secret);
    group.aggregate = mode == 1 ? Aggregate::sum : Aggregate::min;
    group.passes = mode == 0 ? Passes::if_all_do : Passes::always;
    for (const Node* need : config.reader().one_or_list(config.find("require_pass"))) {
        group.needs.push_back(config.reader().text(*need));
    }
    if (const Node* most = config.find("max_score"); most != nullptr && most->text != "unbounded") {
        group.most = read_score(config, *most, most->text);
    } else if (most == nullptr && is_secret) {
        group.most = Points{.numerator = 100};
    } else if (mode == 0) {
        config.reader().error(config.root(), "a pass-fail group needs a max_score");
    }
    if (!has_groups || mode == 0) {
        std::vector<Rubric> leaves;
        collect_leaves(group, leaves);
        group.parts = std::move(leaves);
        for (Rubric& leaf : group.parts) {
            leaf.accepted = group.most.value_or(Points{}).shared_by(mode == 1 ? group.parts.size() : 1);
            leaf.most = group.most ? std::optional(leaf.accepted) : std::nullopt;
        }
    }
}

class DataReader {
public:
    DataReader(Package& package, const Step& model, const std::vector<std::string>& flags)
        : package_(package), suite_(package.suite), model_(model), flags_(flags),
          data_(suite_.folder / "data") {
        for (const Placement& file : files_of(data_)) {
            old_scoring_ =
                old_scoring_ || (file.name.filename() == "testdata.yaml" && !has_new_keys(file.source));
        }
    }

    Rubric read(const std::string& name, Settings settings, int depth) {
        const fs::path folder = data_ / name;
        if (depth > os::max_depth / 4) {
            refuse_path(folder, "the folders of test data are nested too deeply");
        }
        Config config(config_in(folder));
        settings.is_open = settings.is_open || name == "sample";
        read_settings(config, settings);
        Rubric group{.name = name};
        bool has_groups = false;
        std::optional<std::size_t> entry;
        for (const std::string& child : names_in(folder)) {
            const std::string inner = name.empty() ? child : fmt::format("{}/{}", name, child);
            const bool is_folder = fs::is_directory(folder / child) && !child.ends_with(".files");
            if (name.empty() && child != "sample" && child != "secret") {
                if (is_folder || child.ends_with(".in")) {
                    package_.notes.push_back(fmt::format(
                        "ignored data/{}, which is neither sample nor secret", visible_line(child)));
                }
            } else if (is_folder) {
                has_groups = has_groups || fs::exists(config_in(folder / child));
                if (Rubric part = read(inner, settings, depth + 1); !part.parts.empty()) {
                    part.is_ignored = inner == "sample" && ignores_sample(settings);
                    group.parts.push_back(std::move(part));
                }
                entry.reset();
            } else if (child.ends_with(".in")) {
                group.parts.push_back(add_case(inner.substr(0, inner.size() - 3), name, settings, entry));
            }
        }
        if (package_.is_scoring && old_scoring_) {
            apply_grader_flags(config, settings, group);
        } else if (package_.is_scoring && is_scored_group(name, depth)) {
            apply_aggregation(config, has_groups, group);
            check_needs(config, group);
        }
        config.finish();
        groups_.insert(name);
        return group;
    }

private:
    static fs::path config_in(const fs::path& folder) {
        return folder / (fs::exists(folder / "test_group.yaml") ? "test_group.yaml" : "testdata.yaml");
    }

    [[nodiscard]] bool is_scored_group(const std::string& name, int depth) const {
        return name == "secret" ||
               (depth == 2 && name.starts_with("secret/") && fs::exists(config_in(data_ / name)));
    }

    [[nodiscard]] bool ignores_sample(const Settings& settings) const {
        return !old_scoring_ || std::ranges::count(settings.grader_flags, "ignore_sample") > 0;
    }

    static bool has_new_keys(const fs::path& file) {
        const Config config(file);
        return std::ranges::none_of(name_list("on_reject", "grader_flags", "accept_score", "range"),
                                    [&](std::string_view key) { return config.find(key) != nullptr; });
    }

    void check_needs(Config& config, const Rubric& group) const {
        for (const std::string& need : group.needs) {
            if (!groups_.contains(need)) {
                config.reader().error(*config.find("require_pass"),
                                      fmt::format("no earlier group is called {}", quote(need)));
            }
        }
    }

    // Neighbouring cases with their folder's settings share `entry`.
    Rubric add_case(const std::string& name, const std::string& group, Settings settings,
                    std::optional<std::size_t>& entry) {
        const std::string stem = data_ / name;
        const bool has_own = fs::exists(stem + ".yaml");
        if (has_own) {
            Config config(stem + ".yaml");
            read_settings(config, settings);
            config.finish();
        }
        if (has_own || !entry) {
            entry = suite_.entries.size();
            suite_.entries.push_back(make_entry(has_own ? name : group, settings));
        }
        if (!fs::is_regular_file(stem + ".in") || !fs::is_regular_file(stem + ".ans")) {
            refuse_path(stem + ".in", "this case is no file, or has no .ans beside it");
        }
        Case data{.input = stem + ".in",
                  .answer = stem + ".ans",
                  .files = fs::is_directory(stem + ".files") ? files_of(stem + ".files")
                                                             : std::vector<Placement>{}};
        suite_.tests.push_back(
            {.name = name, .entry = *entry, .data = std::move(data), .place = suite_.tests.size()});
        ++suite_.entries.back().test_count;
        entry = has_own ? std::nullopt : entry;
        return {.name = name, .accepted = settings.accepted, .rejected = settings.rejected};
    }

    [[nodiscard]] Entry make_entry(const std::string& name, const Settings& settings) const {
        Step step = model_;
        step.arguments = std::vector<Template>(settings.arguments.begin(), settings.arguments.end());
        std::vector<std::string> flags = flags_;
        flags.insert(flags.end(), settings.validator_arguments.begin(), settings.validator_arguments.end());
        if (auto& judge = step.checker ? step.checker : step.interactor) {
            judge->arguments = std::vector<Template>(flags.begin(), flags.end());
        } else {
            try {
                step.comparison = default_validator(flags);
            } catch (const std::invalid_argument& reason) {
                refuse_path(data_ / name, reason.what());
            }
        }
        return {.name = name,
                .steps = {std::move(step)},
                .programs = {0},
                .hidden = !settings.is_open,
                .has_own_score_scale = true,
                .test_count = 0};
    }

    Package& package_;
    Suite& suite_;
    const Step& model_;
    const std::vector<std::string>& flags_;
    fs::path data_;
    bool old_scoring_ = package_.is_legacy;
    std::set<std::string> groups_;
};

} // namespace

Comparison default_validator(std::span<const std::string> flags) {
    Comparison comparison{.mode = CompareMode::tokens, .ignore_case = true};
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
        const bool absolute = *flag == "float_tolerance" || *flag == "float_absolute_tolerance";
        const bool relative = *flag == "float_tolerance" || *flag == "float_relative_tolerance";
        if (*flag == "case_sensitive") {
            comparison.ignore_case = false;
        } else if (*flag == "space_change_sensitive") {
            comparison.exact_spaces = true;
        } else if (!absolute && !relative) {
            throw std::invalid_argument(fmt::format("the default validator has no flag {}", quote(*flag)));
        } else if (const auto tolerance = flag + 1 != flags.end() ? parse_decimal(*++flag) : std::nullopt;
                   tolerance >= 0.0) {
            comparison.absolute_tolerance = absolute ? tolerance : comparison.absolute_tolerance;
            comparison.relative_tolerance = relative ? tolerance : comparison.relative_tolerance;
        } else {
            throw std::invalid_argument("a tolerance of the default validator needs a number");
        }
    }
    return comparison;
}

void read_data(Package& package, const Step& model, const std::vector<std::string>& flags) {
    const fs::path data = package.suite.folder / "data";
    Rubric tree = fs::is_directory(data) ? DataReader(package, model, flags).read("", {}, 0) : Rubric{};
    if (package.suite.tests.empty()) {
        refuse_path(data, "there are no test cases in sample or secret");
    }
    if (!package.is_scoring) {
        // One point, for passing every case.
        std::vector<Rubric> leaves;
        collect_leaves(tree, leaves);
        tree = {.parts = std::move(leaves), .aggregate = Aggregate::mean};
    }
    package.suite.rubric = std::move(tree);
}

} // namespace usbox
