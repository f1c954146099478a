#include "harness/intake/matching.hpp"

#include "harness/intake/accounting.hpp"
#include "harness/intake/missing_work.hpp"
#include "harness/intake/renames.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using State = Materials::State;

// One program's part of a submission.
struct Part {
    Part(const WorkFiles& work, std::size_t index, std::string_view student_id)
        : program(index), needs(work, index), matches(match_patterns(work, needs, student_id)) {
        if (is_complete()) {
            drafts = draft_readings(work, needs, matches);
        }
    }

    [[nodiscard]] bool is_complete() const { return matches.front().missing.empty(); }
    [[nodiscard]] const NamedFiles& first_files() const {
        return drafts.empty() ? matches.front().files : drafts.front().files;
    }

    std::size_t program;
    ProgramNeeds needs;
    std::vector<PatternMatch> matches;
    std::vector<ReadingDraft> drafts;
};

// After a bad archive, what could be read may not be all that there is.
bool is_unreadable(const Submission& submission) {
    return std::ranges::any_of(submission.findings.all(), [](const Finding& finding) {
        return finding.holds_grade && finding.kind == Finding::Kind::files;
    });
}

std::vector<std::string> work_only_in_earlier_attempts(const Suite& suite, const RawSubmission& raw) {
    std::vector<std::string> paths;
    if (raw.superseded.empty()) {
        return paths;
    }
    std::set<std::string> names;
    for (const SubmittedFile& file : raw.submission.files) {
        names.insert(ascii_lower(bare_name(file.path)));
    }
    for (const Item& item : raw.superseded) {
        const bool is_work = item.is_online_entry || could_be_work(suite, item.path);
        const bool is_new = names.insert(ascii_lower(bare_name(visible_line(item.path)))).second;
        if (is_work && is_new && litter_in(item.path, suite.languages).empty()) {
            paths.push_back(item.path);
        }
    }
    return paths;
}

std::vector<std::string> left_unopened(const RawSubmission& raw) {
    std::vector<std::string> paths;
    for (const SubmittedFile& file : raw.submission.files) {
        if (file.fate == SubmittedFile::Fate::litter && !is_system_litter(name_of_file(file.path))) {
            paths.push_back(file.path);
        }
    }
    for (const Item& item : raw.superseded) {
        if (is_archive_name(item.path)) {
            paths.push_back(item.path + " of an earlier attempt");
        }
    }
    return paths;
}

std::set<const WorkFile*> explained_beside(const Part& own, const std::deque<Part>& parts,
                                           const WorkFiles& work) {
    std::set<const WorkFile*> explained;
    for (const Part& part : parts) {
        const PatternMatch& match = part.matches.front();
        explained.insert(match.prebuilt.begin(), match.prebuilt.end());
        explained.insert(match.replaced.begin(), match.replaced.end());
        for (const WorkFile& file : work.all()) {
            if (part.needs.is_instructors(name_of_file(file.path))) {
                explained.insert(&file);
            }
        }
        if (&part != &own) {
            for (const auto& [name, file] : part.first_files()) {
                explained.insert(file);
            }
        }
    }
    return explained;
}

void check_renames_took_effect(const WorkFiles& work, const std::deque<Part>& parts) {
    for (const WorkFile& file : work.all()) {
        const auto takes_it = [&](const Part& part) {
            return std::ranges::any_of(part.first_files(),
                                       [&](const auto& item) { return item.second == &file; });
        };
        if (file.is_ruled && std::ranges::none_of(parts, takes_it)) {
            throw std::invalid_argument(
                fmt::format("no program of the suite takes {} from the submission", quote(file.path)));
        }
    }
}

void report_missing(const WorkFiles& work, const PatternMatch& match, const Surroundings& around,
                    Materials& materials, Findings& findings) {
    materials.state = State::absent;
    materials.reason =
        visible_line(fmt::format("the submission has no {}", fmt::join(match.missing, " and no ")));
    if (const auto doubt = doubt_about_missing(work, match, around)) {
        materials.state = State::unclear;
        findings.tell(Finding::Kind::files, materials.reason);
        findings.hold(Finding::Kind::files, fmt::format("{}, but {}", materials.reason, visible_line(*doubt)),
                      Finding::Audience::staff);
    }
}

void fill_materials(const WorkFiles& work, const Part& part, const Surroundings& around, RawSubmission& raw) {
    Submission& submission = raw.submission;
    Materials& materials = submission.programs[part.program];
    for (const WorkFile* file : part.matches.front().prebuilt) {
        submission.files[file->index].fate = SubmittedFile::Fate::litter;
    }
    if (!part.is_complete()) {
        report_missing(work, part.matches.front(), around, materials, submission.findings);
        return;
    }
    if (part.drafts.empty()) {
        materials.state = State::unclear;
        raw.review("it has a file and a folder of one name; put a mended copy in the download, or give a "
                   "score in the overrides");
        return;
    }
    for (const ReadingDraft& draft : part.drafts) {
        materials.readings.push_back(explain(work, part.needs, draft, around));
    }
    materials.files = placements_of(materials.readings.front());
    materials.entry_points = materials.readings.front().entry_points;
    record_fates(materials.readings.front(), submission.files);
}

} // namespace

void match_files(const Suite& suite, RawSubmission& raw, const FileAccess& access) {
    Submission& submission = raw.submission;
    const WorkFiles work(suite, list_with_renames(raw), access);
    if (is_unreadable(submission)) {
        submission.programs.assign(suite.programs.size(), {.state = State::unclear});
        return;
    }
    submission.programs.resize(suite.programs.size());
    std::deque<Part> parts;
    for (std::size_t index = 0; index < suite.programs.size(); ++index) {
        if (!suite.programs[index].wanted.empty()) {
            parts.emplace_back(work, index, submission.origin.id);
        }
    }
    check_renames_took_effect(work, parts);
    Surroundings around{.earlier = work_only_in_earlier_attempts(suite, raw), .unopened = left_unopened(raw)};
    for (const Part& part : parts) {
        around.explained = explained_beside(part, parts, work);
        fill_materials(work, part, around, raw);
    }
}

void match_files(const Suite& suite, RawSubmission& raw) {
    const FileAccess on_disk{.contents = [](const fs::path& source) { return os::Contents::of(source); },
                             .is_executable =
                                 [](const fs::path& source) {
                                     return (fs::status(source).permissions() & fs::perms::owner_exec) !=
                                            fs::perms::none;
                                 }};
    match_files(suite, raw, on_disk);
}

} // namespace usbox
