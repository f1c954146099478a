#include "harness/runner/session.hpp"

#include "harness/runner/batch.hpp"
#include "harness/runner/submitted_build.hpp"
#include "harness/store/result_store.hpp"

namespace usbox {

Session::Session(const Suite& suite, Host& host, const PathSet& secrets, std::filesystem::path cache_folder,
                 std::stop_token interrupt)
    : secrets_(secrets), cache_folder_(cache_folder),
      resources_{.fixed = FixedFiles(host.folder()),
                 .suite = {.folder = suite.folder, .languages = suite.languages},
                 .host = host,
                 .interrupt = interrupt,
                 .stages = Stages(host, ViewBuilder(secrets, suite.folder)),
                 .builder = Builder(host, resources_.stages, suite.folder, std::move(cache_folder),
                                    std::move(interrupt)),
                 .own_builds = std::vector<std::unique_ptr<Build>>(suite.programs.size())} {
    resources_.fixed.add(suite);
    for (const Program& program : suite.programs) {
        resources_.suite.programs.push_back(resources_.fixed.copy_of(program));
    }
}

std::vector<Evidence> Session::run(const Suite& suite, std::span<const Submission> submissions,
                                   const RunOptions& options, const EventSink& events) {
    const bool has_students = !submissions.empty() && submissions.front().role == Submission::Role::student;
    if (has_students && resources_.sanitized_programs.empty()) {
        resources_.sanitized_programs = resources_.suite.programs;
        for (Program& program : resources_.sanitized_programs) {
            program.sanitizers = {Sanitizer::address, Sanitizer::undefined};
        }
    }
    resources_.builder.expect(sample_recipes(resources_.suite, submissions));
    const SlowTests stored = options.store != nullptr ? options.store->slow_tests() : SlowTests();
    // What this session has measured stands.
    resources_.slow_tests.insert(stored.begin(), stored.end());
    std::vector<Evidence> evidence = run_batch(resources_, suite, submissions, options, events);
    if (options.store != nullptr && resources_.slow_tests != stored) {
        options.store->set_slow_tests(resources_.slow_tests);
    }
    return evidence;
}

Evidence Session::run_apart(const Suite& suite, const RunOptions& options) const {
    Session own(suite, resources_.host, secrets_, cache_folder_, resources_.interrupt);
    return std::move(own.run(suite, {&suite.reference, 1}, options, [](const Event&) {}).front());
}

bool Session::can_build(const Language& language) {
    try {
        const auto stage = resources_.stages.get({.mounts = language.mounts});
        std::ignore = stage->command({"true"}, {}, "", language.tools, {});
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace usbox
