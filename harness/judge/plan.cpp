#include "harness/judge/plan.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

void show_build(const Build& build, StageRequest& request) {
    for (const std::filesystem::path& mount : build.recipe.mounts) {
        if (std::ranges::count(request.mounts, mount) == 0) {
            request.mounts.push_back(mount);
        }
    }
    if (build.shelf && std::ranges::count(build.files, Placement::Kind::link, &Placement::kind) > 0) {
        request.shelves.push_back(build.shelf->path());
    }
}

void add_judges(Plan& plan, std::span<const std::unique_ptr<Build>> own_builds, Stages& stages) {
    for (const Step& step : plan.entry.steps) {
        for (const std::optional<Judge>* judge : {&step.checker, &step.interactor}) {
            if (!*judge) {
                continue;
            }
            const Build& build = *own_builds[(*judge)->program];
            if (build.result.verdict != Verdict::ok) {
                throw std::runtime_error(fmt::format("the judge {} did not build: {}",
                                                     quote(build.result.program), build.result.message));
            }
            StageRequest request;
            show_build(build, request);
            plan.judges[(*judge)->program] = {&build, stages.get(request)};
        }
    }
}

} // namespace

Plan make_plan(const Suite& suite, const Entry& entry, std::vector<const Build*> builds,
               std::span<const std::unique_ptr<Build>> own_builds, Stages& stages) {
    Plan plan{.suite = suite, .entry = entry, .builds = std::move(builds)};
    StageRequest request{.mounts = entry.mounts};
    for (const Build* build : plan.builds) {
        if (const BuildResult& result = build->result;
            result.verdict != Verdict::ok && (!plan.obstacle || result.verdict == Verdict::harness_error)) {
            plan.obstacle = {.verdict = result.verdict,
                             .message = fmt::format("{}: {}", visible_line(result.program), result.message),
                             .details = result.log};
        }
        plan.files = overlay(build->files, plan.files);
        show_build(*build, request);
    }
    plan.files = overlay(std::move(plan.files), entry.files);
    if (entry.report) {
        // Only the run may write it.
        std::erase_if(plan.files, [&](const Placement& file) { return file.name == entry.report->file; });
    }
    for (const Step& step : entry.steps) {
        if (const auto* binary = std::get_if<HostBinary>(&step.launch)) {
            request.binaries.push_back(binary->path);
        }
    }
    try {
        add_judges(plan, own_builds, stages);
        plan.stage = plan.obstacle ? nullptr : stages.get(request);
    } catch (const std::runtime_error& error) {
        plan.obstacle = {.verdict = Verdict::harness_error, .message = visible_line(error.what())};
    }
    return plan;
}

} // namespace usbox
