#include "harness/judge/plan.hpp"

#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Adds what a run of the built program must see.
void show_build(const Build& build, StageRequest& request) {
    for (const std::filesystem::path& mount : build.recipe.mounts) {
        if (std::ranges::count(request.mounts, mount) == 0) {
            request.mounts.push_back(mount);
        }
    }
    const bool has_links = std::ranges::count(build.files, Placement::Kind::link, &Placement::kind) > 0;
    if (build.shared_folder && has_links) {
        request.shared_folders.push_back(build.shared_folder->path());
    }
}

StageRequest stage_request_for(const Plan& plan) {
    StageRequest request{.mounts = plan.entry.mounts};
    for (const Build* build : plan.builds) {
        show_build(*build, request);
    }
    for (const Step& step : plan.entry.steps) {
        if (const auto* binary = std::get_if<HostBinary>(&step.launch)) {
            request.binaries.push_back(binary->path);
        }
    }
    return request;
}

// A harness error comes before a build error, since it must not be taken for the program's fault.
std::optional<StepVerdict> failed_build_among(std::span<const Build* const> builds) {
    std::optional<StepVerdict> failure;
    for (const Build* build : builds) {
        const BuildResult& result = build->result;
        if (result.verdict == Verdict::harness_error || (result.verdict != Verdict::ok && !failure)) {
            failure = {.verdict = result.verdict,
                       .message = fmt::format("{}: {}", visible_line(result.program), result.message),
                       .details = result.log};
            // A driver's build is not among a submission's own, so its tests must say what was wrong.
            if (!build->first_calls.empty()) {
                failure->explanation.mistake = result.mistake;
            }
        }
    }
    return failure;
}

// Of two files with one name, the entry's wins over a program's, and an earlier program's over a later one's.
std::vector<Placement> working_files(const Plan& plan) {
    const Entry& entry = plan.entry;
    std::vector<Placement> files;
    for (const Build* build : plan.builds) {
        files = overlay(build->files, files);
    }
    files = overlay(std::move(files), plan.fixed.copies_of(entry.files, entry.input_form));
    if (entry.report) {
        // Only the run may write a report. A glob may take in other files of the entry's, such as pom.xml.
        const std::string& report = entry.report->file;
        std::erase_if(files, [&](const Placement& file) {
            return file.name == report || (glob_matches(report, file.name.native()) &&
                                           std::ranges::count(entry.files, file.name, &Placement::name) == 0);
        });
    }
    return files;
}

// An entry with calls runs their driver, and not the program itself. One that failed to build has none.
void put_driver_in_place(Plan& plan) {
    for (const Build*& build : plan.builds) {
        if (const auto driver = build->drivers.find(plan.entry.name); driver != build->drivers.end()) {
            build = driver->second.get();
        }
    }
}

Plan::BuiltJudge prepare_judge(const Build& build, const StageSource& stage_for) {
    if (build.result.verdict != Verdict::ok) {
        throw std::runtime_error(
            fmt::format("the judge {} did not build: {}", quote(build.result.program), build.result.message));
    }
    StageRequest request;
    show_build(build, request);
    return {.build = &build, .stage = stage_for(request)};
}

} // namespace

Plan make_plan(const Suite& suite, const Entry& entry, const FixedFiles& fixed,
               std::vector<const Build*> builds, std::span<const std::unique_ptr<Build>> own_builds,
               const StageSource& stage_for) {
    Plan plan{.suite = suite, .entry = entry, .fixed = fixed, .builds = std::move(builds)};
    put_driver_in_place(plan);
    plan.obstacle = failed_build_among(plan.builds);
    try {
        plan.files = working_files(plan);
        for (const Step& step : entry.steps) {
            for (const std::optional<Judge>* judge : {&step.checker, &step.interactor}) {
                if (*judge) {
                    const std::size_t program = (*judge)->program;
                    plan.judges[program] = prepare_judge(*own_builds[program], stage_for);
                }
            }
        }
        if (!plan.obstacle) {
            plan.stage = stage_for(stage_request_for(plan));
        }
    } catch (const std::runtime_error& error) {
        plan.obstacle = {.verdict = Verdict::harness_error, .message = visible_line(error.what())};
    }
    return plan;
}

} // namespace usbox
