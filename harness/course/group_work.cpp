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

// Empty if there is no such file.
std::string file_that_only_others_had(const GroupUpload& chosen, std::span<const GroupUpload> uploads) {
    const std::set<std::string> own = files_used(*chosen.sheet);
    for (const GroupUpload& other : uploads) {
        for (const std::string& name : files_used(*other.sheet)) {
            if (!own.contains(name)) {
                return fmt::format("{}, which that of {} has", quote(name), other.sheet->id);
            }
        }
    }
    return {};
}

} // namespace

GroupChoice choose_group_work(std::span<const GroupUpload> uploads) {
    std::vector<std::size_t> candidates;
    for (std::size_t index = 0; index < uploads.size(); ++index) {
        if (could_be_the_work(uploads[index])) {
            candidates.push_back(index);
        }
    }
    if (candidates.empty()) {
        return {.upload = 0};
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
        return {.doubt = "handed in different work"};
    }

    const bool went_badly = chosen.score && (*chosen.score == 0 || has_failed_build(*chosen.sheet));
    const std::string missing = went_badly ? file_that_only_others_had(chosen, uploads) : "";
    if (!missing.empty()) {
        return {.doubt = fmt::format("handed in different files: the upload of {} lacks {}", chosen.sheet->id,
                                     missing)};
    }
    return {.upload = candidates.front()};
}

} // namespace usbox
