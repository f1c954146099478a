#include "harness/package/read_data.hpp"

#include "harness/os/directory.hpp"
#include "harness/package/config.hpp"
#include "harness/package/group_settings.hpp"
#include "harness/package/names.hpp"
#include "harness/text/repeats.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

fs::path config_in(const fs::path& folder) {
    return folder / (fs::exists(folder / "test_group.yaml") ? "test_group.yaml" : "testdata.yaml");
}

// A case, or a folder of cases.
struct Item {
    std::string name; // A case's is without its .in.
    bool is_folder = false;
    std::string order;
};

// In the order of their names. In 2025-09 a folder that is no group is only a part of its cases' names.
std::vector<Item> items_in(const fs::path& folder, bool is_legacy) {
    std::vector<Item> items;
    for (const std::string& name : names_in(folder)) {
        if (fs::is_directory(folder / name) && !name.ends_with(".files")) {
            const bool is_group = is_legacy || fs::exists(config_in(folder / name));
            items.push_back({.name = name, .is_folder = true, .order = is_group ? name : name + "/"});
        } else if (name.ends_with(".in")) {
            const std::string stem = fs::path(name).stem();
            items.push_back({.name = stem, .order = stem});
        }
    }
    std::ranges::sort(items, {}, [](const Item& item) { return std::tie(item.order, item.is_folder); });
    return items;
}

class DataReader {
public:
    DataReader(Package& package, const Step& model, const std::vector<std::string>& flags)
        : package_(package), suite_(package.suite), model_(model), flags_(flags),
          data_(suite_.folder / "data") {
        for (const Placement& file : files_of(data_)) {
            if (is_answer_without_input(file)) {
                lone_answers_.push_back(file.name);
            }
            if (!has_legacy_scoring_ && file.name.filename() == "testdata.yaml") {
                has_legacy_scoring_ = has_legacy_keys(file.source);
            }
        }
    }

    Rubric read(const std::string& name, GroupSettings settings, int depth) {
        const fs::path folder = data_ / name;
        if (depth > os::max_depth / 4) {
            refuse_path(folder, "the folders of test data are nested too deeply");
        }
        Config config(config_in(folder));
        settings.is_open = settings.is_open || name == "sample";
        read_settings(config, settings);
        Rubric group{.name = name};
        bool has_groups = false;
        bool shares_last_entry = false;
        for (const Item& item : items_in(folder, package_.is_legacy)) {
            const std::string inner = fs::path(name) / item.name;
            if (name.empty() && !is_top_group(item)) {
                package_.notes.push_back(
                    fmt::format("ignored data/{}, which is neither sample nor secret", inner));
            } else if (item.is_folder) {
                has_groups = has_groups || fs::exists(config_in(data_ / inner));
                if (Rubric part = read(inner, settings, depth + 1); !part.parts.empty()) {
                    part.is_ignored = inner == "sample" && ignores_sample(settings);
                    group.parts.push_back(std::move(part));
                }
                shares_last_entry = false;
            } else {
                group.parts.push_back(add_case(inner, name, settings, shares_last_entry));
            }
        }
        if (has_legacy_scoring_) {
            apply_grader_flags(config, settings, group);
            if (verdict_mode(settings) == "first_error") {
                package_.legacy_groups.take_first_error.insert(name);
            }
        } else if (package_.is_scoring && is_scored_group(name, depth)) {
            apply_aggregation(config, has_groups, group);
            check_needs(config, group);
            check_bounds(config, group);
        }
        config.finish();
        groups_.insert(name);
        return group;
    }

    // Says at once all that is amiss with the cases' files.
    void finish() {
        if (!unanswered_.empty()) {
            refuse_path(data_, fmt::format("no answer for {}: {}; put a .ans file beside each .in file",
                                           counted(unanswered_.size(), "case"), first_few(unanswered_)));
        }
        if (!lone_answers_.empty()) {
            package_.notes.push_back("ignored the answers that have no .in file: " +
                                     first_few(lone_answers_));
        }
    }

private:
    static bool is_top_group(const Item& item) {
        return item.is_folder && (item.name == "sample" || item.name == "secret");
    }

    static bool is_answer_without_input(const Placement& file) {
        const std::string& name = file.name.native();
        const bool is_test_data = name.starts_with("sample/") || name.starts_with("secret/");
        const bool is_given_to_a_case = name.find(".files/") != std::string::npos;
        return is_test_data && !is_given_to_a_case && name.ends_with(".ans") &&
               !fs::exists(fs::path(file.source).replace_extension(".in"));
    }

    static void check_bounds(Config& config, const Rubric& group) {
        std::vector<std::string> unbounded;
        for (const Rubric& part : group.parts) {
            if (group.most && is_unbounded(part, false)) {
                unbounded.push_back(part.name);
            }
        }
        if (!unbounded.empty()) {
            config.reader().error(
                config.root(),
                fmt::format("{} has a greatest score, but none is set for {}; give each a max_score, "
                            "or set max_score: unbounded here",
                            group.name, first_few(unbounded)));
        }
    }

    [[nodiscard]] bool is_scored_group(const std::string& name, int depth) const {
        return name == "secret" ||
               (depth == 2 && name.starts_with("secret/") && fs::exists(config_in(data_ / name)));
    }

    [[nodiscard]] bool ignores_sample(const GroupSettings& settings) const {
        return !has_legacy_scoring_ || std::ranges::count(settings.grader_flags, "ignore_sample") > 0;
    }

    static bool has_legacy_keys(const fs::path& file) {
        const Config config(file);
        return std::ranges::any_of(name_list("on_reject", "grader_flags", "accept_score", "range"),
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

    // Neighbouring cases with their folder's settings share an entry.
    Rubric add_case(const std::string& name, const std::string& group, GroupSettings settings,
                    bool& shares_last_entry) {
        const std::string stem = data_ / name;
        const bool has_own_settings = fs::exists(stem + ".yaml");
        if (has_own_settings) {
            Config config(stem + ".yaml");
            read_settings(config, settings);
            config.finish();
        }
        if (has_own_settings || !shares_last_entry) {
            suite_.entries.push_back(make_entry(has_own_settings ? name : group, settings));
        }
        if (!fs::is_regular_file(stem + ".in")) {
            refuse_path(stem + ".in", "this case is no file");
        }
        if (!fs::is_regular_file(stem + ".ans")) {
            unanswered_.push_back(name);
        }
        Case data{.input = stem + ".in", .answer = stem + ".ans"};
        if (fs::is_directory(stem + ".files")) {
            data.files = files_of(stem + ".files");
        }
        suite_.tests.push_back({.name = name,
                                .entry = suite_.entries.size() - 1,
                                .data = std::move(data),
                                .place = suite_.tests.size()});
        ++suite_.entries.back().test_count;
        shares_last_entry = !has_own_settings;
        return {.name = name, .accepted = settings.accepted, .rejected = settings.rejected};
    }

    [[nodiscard]] Entry make_entry(const std::string& name, const GroupSettings& settings) const {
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
    bool has_legacy_scoring_ = package_.is_legacy;
    std::set<std::string> groups_;
    std::vector<std::string> unanswered_;
    std::vector<std::string> lone_answers_;
};

// One point, for passing every case.
Rubric pass_or_fail(Rubric tree) {
    Rubric whole{.parts = take_leaves(tree), .aggregate = Rubric::Aggregate::mean};
    for (Rubric& leaf : whole.parts) {
        leaf.accepted = {.numerator = 1};
        leaf.credits = Rubric::Credits::ignored;
    }
    return whole;
}

} // namespace

void read_data(Package& package, const Step& model, const std::vector<std::string>& flags) {
    const fs::path data = package.suite.folder / "data";
    Rubric tree;
    if (fs::is_directory(data)) {
        DataReader reader(package, model, flags);
        tree = reader.read("", {}, 0);
        reader.finish();
    }
    if (package.suite.tests.empty()) {
        refuse_path(data, "there are no test cases in sample or secret");
    }
    if (package.is_legacy) {
        package.legacy_groups.tree = tree;
    }
    if (package.is_scoring) {
        tree.has_maximum = !is_unbounded(tree, package.has_custom_scores);
        package.suite.rubric = std::move(tree);
    } else {
        package.suite.rubric = pass_or_fail(std::move(tree));
    }
}

} // namespace usbox
