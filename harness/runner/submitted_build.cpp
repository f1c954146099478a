#include "harness/runner/submitted_build.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

std::unique_ptr<Build> failure_for_want_of_files(const Program& program, const std::string& reason) {
    const BuildResult result{.program = program.name,
                             .verdict = Verdict::build_error,
                             .hidden = !program.is_visible,
                             .message = reason};
    return std::make_unique<Build>(Build{.recipe = {.program = &program}, .result = result});
}

} // namespace

SubmittedBuild build_submitted(const Suite& suite, std::size_t program, const Submission& submission,
                               Builder& builder, Worker& worker, EventLog& log) {
    const Materials& materials = submission.programs[program];
    SubmittedBuild submitted;
    if (materials.state == Materials::State::absent) {
        submitted.build = failure_for_want_of_files(suite.programs[program], materials.reason);
    } else if (materials.state == Materials::State::found) {
        try {
            submitted.build =
                builder.build(make_recipe(suite.programs[program], suite.languages, materials), worker, log);
        } catch (const std::invalid_argument& reason) {
            submitted.findings.hold(Finding::Kind::files, visible_line(reason.what()));
        }
    }
    return submitted;
}

void record_build(const Build& build, Evidence& evidence) {
    if (build.recipe.build != nullptr || build.result.verdict != Verdict::ok) {
        evidence.builds.push_back(build.result);
    }
}

void record_build(const SubmittedBuild& submitted, Evidence& evidence) {
    if (submitted.build) {
        record_build(*submitted.build, evidence);
    }
    evidence.findings.add(submitted.findings);
}

std::vector<Recipe> sample_recipes(const Suite& suite, std::span<const Submission> submissions) {
    constexpr std::size_t enough = 200;
    std::vector<Recipe> recipes;
    for (const Submission& submission : submissions.first(std::min(submissions.size(), enough))) {
        for (std::size_t index = 0; index < submission.programs.size(); ++index) {
            const Materials& materials = submission.programs[index];
            if (materials.files.empty()) {
                continue;
            }
            try {
                recipes.push_back(make_recipe(suite.programs[index], suite.languages, materials));
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): building it will say so
            }
        }
    }
    return recipes;
}

} // namespace usbox
