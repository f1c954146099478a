#include "harness/suite/suite.hpp"

#include "harness/model/overloaded.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace usbox {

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

Bindings bindings_for(const std::filesystem::path& suite_folder, const std::optional<Case>& data) {
    Bindings bindings{{Slot::suite_dir, {suite_folder}}};
    if (data) {
        const std::filesystem::path name = data->input.substr(data->input.rfind('/') + 1);
        bindings[Slot::case_file] = {name};
        bindings[Slot::stem] = {name.stem()};
    }
    return bindings;
}

std::string file_of(const Source& source, const std::optional<Case>& data, const Bindings& bindings) {
    return match(
        source, [](const Template&) { return std::string(); },
        [&](const FileSource& file) { return file.path.fill(bindings); },
        [&](CaseInput) { return data ? data->input : ""; },
        [&](CaseAnswer) { return data ? data->answer : ""; });
}

bool names_case(const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void select_tests(Suite& suite, std::span<const std::string> filters) {
    if (filters.empty()) {
        return;
    }
    const auto is_chosen = [&](const Test& test) {
        const Entry& entry = suite.entries[test.entry];
        return std::ranges::any_of(filters, [&](const std::string& filter) {
            if (names_case(filter, test.name) || names_case(filter, entry.name)) {
                return true;
            }
            // Unless they are listed, a framework's cases have no names until it has run.
            const auto is_named = [&](const std::string& name) {
                return names_case(filter, entry.name + "/" + name);
            };
            return entry.report &&
                   (entry.report->cases.empty() ? filter.starts_with(entry.name + "/")
                                                : std::ranges::any_of(entry.report->cases, is_named));
        });
    };
    std::set<std::size_t> chosen;
    for (const Test& test : suite.tests) {
        if (is_chosen(test)) {
            chosen.insert(test.entry);
        }
    }
    std::set<std::size_t> needed;
    for (std::vector pending(chosen.begin(), chosen.end()); !pending.empty();) {
        const Entry& entry = suite.entries[pending.back()];
        pending.pop_back();
        std::ranges::copy_if(entry.needs, std::back_inserter(pending),
                             [&](std::size_t need) { return needed.insert(need).second; });
    }
    std::erase_if(suite.tests,
                  [&](const Test& test) { return !needed.contains(test.entry) && !is_chosen(test); });
}

} // namespace usbox
