#include "harness/runner/build_task.hpp"

#include "harness/build/call_builds.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

// `make` returns the build that it has made, or null.
template <typename Make>
void run_build(const BatchContext& batch, std::string_view submission, std::size_t program, Make make) {
    Build* built = nullptr;
    batch.logged(submission, batch.suite.programs[program].name + ".build", [&](EventLog& log) {
        const Machine::Turn turn(batch.machine);
        const auto worker = batch.resources.builders.borrow();
        built = make(*worker, log);
        if (built == nullptr) {
            return;
        }
        build_drivers(*built, batch.suite, program, batch.resources.builder, *worker, log);
        log.write(Component::sandbox, [&] {
            return fmt::format("verdict: {}{}", name_of(built->result.verdict),
                               built->result.cached ? " (cached)" : "");
        });
    });
    if (built != nullptr && built->recipe.build != nullptr) {
        batch.events(BuildFinished{built->result});
    }
}

} // namespace

void build_own_program(const BatchContext& batch, std::size_t program) {
    Session::Resources& resources = batch.resources;
    std::unique_ptr<Build>& built = resources.own_builds[program];
    if (built) {
        return;
    }
    run_build(batch, "", program, [&](Worker& worker, EventLog& log) {
        const Suite& suite = resources.suite;
        built =
            resources.builder.build(make_recipe(suite.programs[program], suite.languages, {}), worker, log);
        return built.get();
    });
}

SubmittedBuild build_submitted_program(const BatchContext& batch, std::size_t program,
                                       const Submission& submission) {
    SubmittedBuild built;
    if (submission.role == Submission::Role::do_nothing) {
        return built;
    }
    run_build(batch, submission.origin.id, program, [&](Worker& worker, EventLog& log) {
        built =
            build_submitted(batch.resources.suite, program, submission, batch.resources.builder, worker, log);
        return built.build.get();
    });
    return built;
}

} // namespace usbox
