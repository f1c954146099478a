#include "harness/course/group_work.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

// Without their folders, and as the suite calls them.
std::set<std::string> files_used(const Sheet& sheet) {
    std::set<std::string> names;
    for (const SubmittedFile& file : sheet.files) {
        if (file.fate == SubmittedFile::Fate::used || file.fate == SubmittedFile::Fate::renamed) {
            const std::string& path = file.name.empty() ? file.path : file.name;
            names.insert(path.substr(path.rfind('/') + 1));
        }
    }
    return names;
}

bool has_failed_build(const Sheet& sheet) {
    return std::ranges::count(sheet.tests, Verdict::build_error, &TestResult::verdict) > 0;
}

bool could_be_the_work(const GroupUpload& upload) {
    return !upload.score || !has_failed_build(*upload.sheet) || !files_used(*upload.sheet).empty();
}

// What another upload has over one that went badly. Empty if nothing.
std::string advantage_of(const GroupUpload& other, const GroupUpload& chosen) {
    const std::set<std::string> own = files_used(*chosen.sheet);
    for (const std::string& name : files_used(*other.sheet)) {
        if (!own.contains(name)) {
            return fmt::format("lacks {}, which that of {} has", quote(name), other.sheet->id);
        }
    }
    if (!other.score) {
        return fmt::format("went badly, and that of {} needs review", other.sheet->id);
    }
    if (other.score > chosen.score) {
        return fmt::format("went badly, and that of {} earns more", other.sheet->id);
    }
    return {};
}

GroupChoice in_doubt(std::string_view reason) {
    return {.doubt =
                fmt::format("{}; staff must name the files of the upload that counts or give the group a "
                            "score, in the overrides, or remove an upload",
                            reason)};
}

} // namespace

GroupChoice choose_group_work(std::span<const GroupUpload> uploads) {
    const bool is_ruled = std::ranges::any_of(uploads, &GroupUpload::has_ruled_files);
    std::vector<std::size_t> considered;
    for (std::size_t index = 0; index < uploads.size(); ++index) {
        if (uploads[index].has_ruled_files || !is_ruled) {
            considered.push_back(index);
        }
    }
    std::vector<std::size_t> candidates = considered;
    std::erase_if(candidates, [&](std::size_t index) { return !could_be_the_work(uploads[index]); });
    if (candidates.empty()) {
        return {.upload = considered.front()};
    }
    for (const GroupUpload& upload : uploads) {
        if (upload.has_ruled_time && !could_be_the_work(upload)) {
            return {.doubt =
                        fmt::format("have a time in the overrides for the upload of {}, which has no work in "
                                    "it; staff must give that time to whoever handed in the work",
                                    upload.sheet->id)};
        }
    }

    const auto time_of = [&](std::size_t index) { return uploads[index].time; };
    const auto is_timed = [&](std::size_t index) { return time_of(index).has_value(); };
    if (std::ranges::all_of(candidates, is_timed)) {
        const std::optional<LocalTime> latest = time_of(std::ranges::max(candidates, {}, time_of));
        std::erase_if(candidates, [&](std::size_t index) { return time_of(index) != latest; });
    }
    const GroupUpload& chosen = uploads[candidates.front()];
    const auto scores_otherwise = [&](std::size_t index) { return uploads[index].score != chosen.score; };
    if (std::ranges::any_of(candidates, scores_otherwise)) {
        return in_doubt("handed in different work");
    }

    const bool went_badly = chosen.score && (*chosen.score == 0 || has_failed_build(*chosen.sheet));
    if (!went_badly) {
        return {.upload = candidates.front()};
    }
    for (const std::size_t index : considered) {
        if (const std::string advantage = advantage_of(uploads[index], chosen); !advantage.empty()) {
            return in_doubt(
                fmt::format("handed in different files: the upload of {} {}", chosen.sheet->id, advantage));
        }
    }
    return {.upload = candidates.front()};
}

} // namespace usbox
