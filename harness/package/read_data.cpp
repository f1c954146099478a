#include "harness/package/read_data.hpp"

#include "harness/os/directory.hpp"
#include "harness/package/config.hpp"
#include "harness/package/group_settings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

class DataReader {
public:
    DataReader(Package& package, const Step& model, const std::vector<std::string>& flags)
        : package_(package), suite_(package.suite), model_(model), flags_(flags),
          data_(suite_.folder / "data") {
        for (const Placement& file : files_of(data_)) {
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
        if (package_.is_scoring && has_legacy_scoring_) {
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

    // Neighbouring cases with their folder's settings share `entry`.
    Rubric add_case(const std::string& name, const std::string& group, GroupSettings settings,
                    std::optional<std::size_t>& entry) {
        const std::string stem = data_ / name;
        const bool has_own_settings = fs::exists(stem + ".yaml");
        if (has_own_settings) {
            Config config(stem + ".yaml");
            read_settings(config, settings);
            config.finish();
        }
        if (has_own_settings || !entry) {
            entry = suite_.entries.size();
            suite_.entries.push_back(make_entry(has_own_settings ? name : group, settings));
        }
        if (!fs::is_regular_file(stem + ".in") || !fs::is_regular_file(stem + ".ans")) {
            refuse_path(stem + ".in", "this case is no file, or has no .ans beside it");
        }
        Case data{.input = stem + ".in", .answer = stem + ".ans"};
        if (fs::is_directory(stem + ".files")) {
            data.files = files_of(stem + ".files");
        }
        suite_.tests.push_back(
            {.name = name, .entry = *entry, .data = std::move(data), .place = suite_.tests.size()});
        ++suite_.entries.back().test_count;
        if (has_own_settings) {
            entry.reset();
        }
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
};

} // namespace

void read_data(Package& package, const Step& model, const std::vector<std::string>& flags) {
    const fs::path data = package.suite.folder / "data";
    Rubric tree;
    if (fs::is_directory(data)) {
        tree = DataReader(package, model, flags).read("", {}, 0);
    }
    if (package.suite.tests.empty()) {
        refuse_path(data, "there are no test cases in sample or secret");
    }
    if (!package.is_scoring) {
        // One point, for passing every case.
        tree = {.parts = take_leaves(tree), .aggregate = Rubric::Aggregate::mean};
    }
    package.suite.rubric = std::move(tree);
}

} // namespace usbox
