#include "harness/workflow/requests.hpp"

#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/output_folder.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

std::string glob_for_exactly(std::string_view name) {
    std::string glob;
    for (const char character : name) {
        if (std::string_view("*?[\\").find(character) != std::string_view::npos) {
            glob += '\\';
        }
        glob += character;
    }
    return glob;
}

} // namespace

std::filesystem::path results_folder(const SuiteRequest& request, const Suite& suite,
                                     std::size_t suite_count) {
    if (request.out && suite_count == 1) {
        return *request.out;
    }
    return std::filesystem::path(request.out.value_or("usbox-out")) / file_name_for(suite.name);
}

std::vector<std::string> test_filters(const SuiteRequest& request) {
    if (request.replay) {
        return {glob_for_exactly(*request.replay)};
    }
    return request.filters;
}

std::string replay_prefix(const SuiteRequest& request, const std::vector<std::string>& words) {
    std::string command = shell_word(request.program);
    const auto add = [&](const std::string& word) { command += " " + shell_word(word); };
    for (const std::string& word : words) {
        add(word);
    }
    for (const auto& [name, value] : request.variables) {
        add(fmt::format("--set={}={}", name, value));
    }
    if (request.modes.isolation) {
        add(fmt::format("--isolation={}", name_of(*request.modes.isolation)));
    }
    if (request.modes.accounting != AccountingChoice::automatic) {
        add(fmt::format("--accounting={}", name_of(request.modes.accounting)));
    }
    if (request.modes.startup == Startup::cold) {
        add("--cold");
    }
    if (request.out && !request.shard) {
        add("--out=" + *request.out);
    }
    return command;
}

void check_variables(const SuiteRequest& request, std::span<const Suite> suites) {
    std::vector<std::string_view> variables;
    for (const Suite& suite : suites) {
        variables.insert(variables.end(), suite.variables.begin(), suite.variables.end());
    }
    for (const auto& [name, value] : request.variables) {
        if (std::ranges::count(variables, name) == 0) {
            throw UsageError(
                fmt::format("--set: no suite has the variable {}{}", quote(name), advice(name, variables)));
        }
    }
}

} // namespace usbox
