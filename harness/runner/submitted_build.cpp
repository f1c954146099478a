#include "harness/runner/submitted_build.hpp"

#include "harness/os/file.hpp"
#include "harness/suite/choose_reading.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Build> failure(const Program& program, Verdict verdict, const std::string& reason) {
    const BuildResult result{
        .program = program.name, .verdict = verdict, .hidden = !program.is_visible, .message = reason};
    return std::make_unique<Build>(Build{.recipe = {.program = &program}, .result = result});
}

// What a student handed in is never changed.
void write_repaired_copy(const TakenFile& file, const fs::path& copy) {
    std::string bytes(os::Contents::of(file.source).bytes());
    for (const Repair repair : file.repairs) {
        bytes = repaired(repair, bytes);
    }
    const bool is_program =
        file.repairs.contains(Repair::execute_bit) ||
        (fs::status(file.source).permissions() & fs::perms::owner_exec) != fs::perms::none;
    os::write_all(os::open(copy, O_WRONLY | O_CREAT | O_EXCL, is_program ? 0700 : 0600).get(), bytes);
}

ReadingTrial trial_of(const SubmittedBuild& tried) {
    if (!tried.build) {
        return ReadingTrial::unusable;
    }
    if (tried.build->result.verdict == Verdict::harness_error) {
        return ReadingTrial::unjudged;
    }
    return tried.build->result.verdict == Verdict::ok && tried.build->can_start ? ReadingTrial::starts
                                                                                : ReadingTrial::fails;
}

// Says where the program was started, if that was a choice.
void explain_entry_point(const Reading& reading, const Build& build, Findings& findings) {
    const bool is_by_toolchain = !build.entry_points.empty();
    const std::vector<std::string>& likeliest =
        is_by_toolchain ? build.entry_points : build.recipe.entry_points;
    if (build.recipe.entry_points.size() > 1 && build.result.verdict == Verdict::ok) {
        findings.tell(Finding::Kind::files,
                      visible_line(fmt::format("started the program at {}", likeliest.front())));
    }
    if (likeliest.empty()) {
        return;
    }
    // The toolchain's own tie comes first.
    std::vector<std::string> rivals = is_by_toolchain && likeliest.size() > 1 ? likeliest : reading.rivals;
    std::erase_if(rivals, [&](const fs::path& name) {
        return name == likeliest.front() || (is_by_toolchain && name.filename() == likeliest.front());
    });
    if (!rivals.empty()) {
        findings.note(Finding::Kind::guess,
                      visible_line(fmt::format(
                          "both {0} and {1} could start the program, and the first was graded; to grade the "
                          "second, write \"take {1} as {1}\" in the files column of the overrides, or give a "
                          "score there",
                          likeliest.front(), rivals.front())),
                      Finding::Audience::staff);
    }
}

// Only the files that the reading takes, or that the first one took, can have another fate.
std::map<std::size_t, SubmittedFile> changed_fates(const Submission& submission, const Materials& own,
                                                   const Reading& chosen) {
    std::vector<SubmittedFile> files = submission.files;
    for (const TakenFile& file : own.readings.front().files) {
        files[file.index] = {.path = files[file.index].path};
    }
    for (const Materials& materials : submission.programs) {
        if (!materials.readings.empty()) {
            record_fates(&materials == &own ? chosen : materials.readings.front(), files);
        }
    }
    std::map<std::size_t, SubmittedFile> changed;
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (files[index] != submission.files[index]) {
            changed.emplace(index, std::move(files[index]));
        }
    }
    return changed;
}

// Builds one program from whichever files it is given.
struct ProgramBuilder {
    const Suite& suite;
    const Program& program;
    Builder& builder;
    Worker& worker;
    EventLog& log;

    [[nodiscard]] SubmittedBuild build(const Materials& materials, std::string_view next_step) const {
        SubmittedBuild submitted;
        try {
            submitted.build = builder.build(make_recipe(program, suite.languages, materials), worker, log);
        } catch (const std::invalid_argument& reason) {
            submitted.findings.hold(Finding::Kind::files, visible_line(reason.what()).append(next_step));
        }
        return submitted;
    }

    [[nodiscard]] SubmittedBuild build(const Reading& reading) const {
        Materials materials{.files = placements_of(reading),
                            .entry_points = reading.entry_points,
                            .only_included = reading.only_included};
        std::optional<os::LeasedDirectory> copies;
        for (std::size_t index = 0; index < reading.files.size(); ++index) {
            if (reading.files[index].repairs.empty()) {
                continue;
            }
            if (!copies) {
                copies.emplace(builder.make_shared_folder());
            }
            materials.files[index].source = copies->path() / std::to_string(index);
            write_repaired_copy(reading.files[index], materials.files[index].source);
        }
        SubmittedBuild submitted = build(materials, " in the suite, or give a score in the overrides");
        submitted.findings.add(reading.findings);
        if (submitted.build) {
            explain_entry_point(reading, *submitted.build, submitted.findings);
        }
        if (submitted.build && copies) {
            submitted.build->repaired.emplace(std::move(*copies));
        }
        return submitted;
    }

    [[nodiscard]] SubmittedBuild build_best(const Submission& submission, const Materials& materials) const {
        std::vector<SubmittedBuild> tried;
        const std::size_t chosen = choose_reading(materials.readings.size(), [&](std::size_t index) {
            return trial_of(tried.emplace_back(build(materials.readings[index])));
        });
        if (chosen > 0) {
            tried[chosen].fates = changed_fates(submission, materials, materials.readings[chosen]);
        }
        return std::move(tried[chosen]);
    }
};

} // namespace

SubmittedBuild build_submitted(const Suite& suite, std::size_t program, const Submission& submission,
                               Builder& builder, Worker& worker, EventLog& log) {
    const Materials& materials = submission.programs[program];
    if (materials.state == Materials::State::unclear) {
        return {};
    }
    if (materials.state == Materials::State::absent) {
        return {.build = failure(suite.programs[program], Verdict::build_error, materials.reason)};
    }
    const ProgramBuilder own{suite, suite.programs[program], builder, worker, log};
    try {
        return materials.readings.empty() ? own.build(materials, "") : own.build_best(submission, materials);
    } catch (const std::system_error& error) {
        return {.build =
                    failure(suite.programs[program], Verdict::harness_error, visible_line(error.what()))};
    }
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
    for (const auto& [index, file] : submitted.fates) {
        evidence.files.at(index) = file;
    }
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
