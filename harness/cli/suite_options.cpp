#include "harness/cli/suite_options.hpp"

#include "harness/cli/console.hpp"
#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

void check_variables(const SuiteOptions& options, std::span<const Suite> suites) {
    std::vector<std::string_view> variables;
    for (const Suite& suite : suites) {
        variables.insert(variables.end(), suite.variables.begin(), suite.variables.end());
    }
    for (const auto& [name, value] : options.variables) {
        if (std::ranges::count(variables, name) == 0) {
            throw UsageError(
                fmt::format("--set: no suite has the variable {}{}", quote(name), advice(name, variables)));
        }
    }
}

Sandboxes::Sandboxes(const ModeChoice& choice) {
    try {
        host.emplace(choice);
    } catch (const Unavailable& unavailable) {
        print_error(unavailable);
        refusal = visible_line(fmt::format("no sandbox: {}", unavailable.what()));
    }
}

Sheet Sandboxes::refuse(const Suite& suite, const Submission& submission) const {
    Sheet sheet{.id = submission.id,
                .name = submission.name,
                .notes = submission.notes,
                .reviews = submission.reviews};
    fill_sheet(suite, ResultsByTest(suite.tests.size()),
               {.status = Status::error, .verdict = Verdict::harness_error, .message = refusal}, sheet);
    return sheet;
}

} // namespace usbox
