#include "harness/suite/suite.hpp"

#include "harness/model/overloaded.hpp"

#include <algorithm>

namespace usbox {
namespace {

Rubric::Aggregate aggregate_for(Scoring scoring) {
    switch (scoring) {
    case Scoring::all:
        return Rubric::Aggregate::all_or_nothing;
    case Scoring::min:
        return Rubric::Aggregate::least_share;
    case Scoring::sum:
        break;
    }
    return Rubric::Aggregate::sum;
}

} // namespace

std::set<std::size_t> Entry::all_programs() const {
    std::set<std::size_t> all(programs.begin(), programs.end());
    for (const Step& step : steps) {
        for (const std::optional<Judge>* judge : {&step.checker, &step.interactor}) {
            if (*judge) {
                all.insert((*judge)->program);
            }
        }
    }
    return all;
}

std::vector<TestEvidence> for_each_case(const Entry& entry, TestEvidence result) {
    if (!entry.report || entry.report->cases.empty()) {
        return {std::move(result)};
    }
    std::vector<TestEvidence> results;
    for (const std::string& name : entry.report->cases) {
        results.emplace_back(result).name = entry.name + "/" + name;
    }
    return results;
}

Bindings bindings_for(const std::filesystem::path& suite_folder, const std::optional<Case>& data) {
    Bindings bindings{{Slot::suite_dir, {suite_folder}}};
    if (data) {
        const std::filesystem::path name = data->path().substr(data->path().rfind('/') + 1);
        bindings[Slot::case_file] = {name};
        bindings[Slot::stem] = {data->folder ? name : name.stem()};
    }
    return bindings;
}

std::string file_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings) {
    const CaseFolder* folder = data ? data->folder.get() : nullptr;
    return match(
        source, [](const Template&) { return std::string(); },
        [&](const FileSource& file) {
            if (file.is_beside_case && data) {
                return data->path().substr(0, data->path().rfind('/') + 1) + file.path.fill(bindings);
            }
            return file.path.fill(bindings);
        },
        [&](CaseErrors) { return folder != nullptr ? folder->errors : ""; },
        [&](CaseExitCode) { return folder != nullptr ? folder->exit_code : ""; },
        [&](CaseInput) { return data ? data->input : ""; },
        [&](CaseAnswer) { return data ? data->answer : ""; });
}

std::vector<std::string> data_files_of(const Suite& suite, const Test& test) {
    const Bindings bindings = bindings_for(suite.folder, test.data);
    std::vector<std::string> files;
    const auto add = [&](const Source& source) {
        if (std::string file = file_of(source, test.data, bindings); !file.empty()) {
            files.push_back(std::move(file));
        }
    };
    const auto add_whole = [&](const TextExpectation& text) {
        if (text.whole) {
            add(*text.whole);
        }
    };
    for (const Step& step : suite.entries[test.entry].steps) {
        add(step.input);
        if (step.expect.exit_code_file) {
            add(*step.expect.exit_code_file);
        }
        if (step.expect.output) {
            add_whole(*step.expect.output);
        }
        if (step.expect.errors) {
            add_whole(*step.expect.errors);
        }
        for (const auto& [name, expected] : step.expect.files) {
            add_whole(expected);
        }
    }
    return files;
}

Rubric rubric_of(std::span<const Entry> entries) {
    Rubric whole{.passes = Rubric::Passes::always};
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Entry& entry = entries[index];
        EntryPoints points{.entry = index,
                           .total = entry.points,
                           .counting = entry.counting,
                           .is_manual = entry.is_manual,
                           .only_builds = entry.steps.empty()};
        if (entry.report) {
            points.by_pattern = entry.report->points_by_pattern;
        } else {
            points.shares = entry.test_count;
        }
        whole.parts.push_back({.name = entry.name,
                               .entry = std::move(points),
                               .aggregate = aggregate_for(entry.scoring),
                               .passes = Rubric::Passes::always});
    }
    return whole;
}

} // namespace usbox
