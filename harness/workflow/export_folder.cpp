#include "harness/workflow/export_folder.hpp"

#include "harness/course/gradebook.hpp"
#include "harness/os/file.hpp"
#include "harness/os/path.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/graded_files.hpp"
#include "harness/workflow/output_folder.hpp"
#include "harness/workflow/requests.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string text_of(const TakenFile& file) {
    return cleaned_text(os::Contents::of(file.source).bytes());
}

bool holds_a_copy_of(const fs::path& path, const TakenFile& file) {
    return fs::is_regular_file(fs::symlink_status(path)) && os::Contents::of(path).bytes() == text_of(file);
}

// Two programs may each have a file of one name. The second goes by this one.
fs::path second_name(const TakenFile& file) {
    const fs::path name = file.name;
    return name.parent_path() / fmt::format("{}-{}", file.index, name.filename().native());
}

// The path need not exist yet.
std::string resolved(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

// The first thing at or beneath `folder` that an export of the submission would not have put there.
std::optional<fs::path> foreign_item_in(const fs::path& folder, const Submission& submission) {
    const fs::file_status status = fs::symlink_status(folder);
    if (!fs::exists(status)) {
        return std::nullopt;
    }
    if (!fs::is_directory(status)) {
        return folder;
    }
    std::multimap<fs::path, const TakenFile*> own;
    for (const TakenFile* file : files_of_all_readings(submission)) {
        own.emplace(folder / file->name, file);
        own.emplace(folder / second_name(*file), file);
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const auto [first, last] = own.equal_range(entry.path());
        const auto is_there = [&](const auto& item) { return holds_a_copy_of(item.first, *item.second); };
        if (!fs::is_directory(entry.symlink_status()) && std::none_of(first, last, is_there)) {
            return entry.path();
        }
    }
    return std::nullopt;
}

void write_files(const fs::path& folder, std::span<const TakenFile* const> files) {
    std::set<std::string_view> names;
    for (const TakenFile* file : files) {
        const bool is_first = names.insert(file->name).second;
        const fs::path path = folder / (is_first ? fs::path(file->name) : second_name(*file));
        if (holds_a_copy_of(path, *file)) {
            continue;
        }
        fs::create_directories(path.parent_path());
        os::write_all(os::open(path, O_WRONLY | O_CREAT | O_EXCL, 0666).get(), text_of(*file));
    }
}

} // namespace

ExportFolder::ExportFolder(fs::path path, std::span<const Submission> submissions,
                           std::span<const std::string> downloads, const fs::path& output_folder)
    : path_(std::move(path)), submissions_(submissions) {
    for (const std::string& download : downloads) {
        if (os::lies_within(resolved(path_), resolved(download))) {
            throw UsageError(fmt::format("--export: {} is within the download {}; choose another folder",
                                         quote(path_.native()), quote(download)));
        }
    }
    if (os::lies_within(resolved(path_), resolved(output_folder))) {
        throw UsageError(fmt::format("--export: {} is within the output folder {}, parts of which are handed "
                                     "to students; choose another folder",
                                     quote(path_.native()), quote(output_folder.native())));
    }
    for (const Submission& submission : submissions_) {
        if (const auto item = foreign_item_in(path_ / file_name_for(submission.origin.id), submission)) {
            throw UsageError(fmt::format("--export: {} is not among this download's files, and nothing is "
                                         "written over; remove it, or choose another folder",
                                         quote(item->native())));
        }
    }
    require_writable(path_ / ".usbox");
}

bool ExportFolder::write(std::span<const Evidence> evidence, std::vector<std::string>& notes) const {
    std::vector<std::string> empty;
    std::vector<std::string> failed;
    std::string first_failure;
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        const std::string& id = submissions_[index].origin.id;
        const std::vector<const TakenFile*> files = graded_files(submissions_[index], evidence[index].files);
        if (files.empty()) {
            empty.push_back(id);
        }
        try {
            write_files(path_ / file_name_for(id), files);
        } catch (const std::system_error& error) {
            if (failed.empty()) {
                first_failure = visible_line(error.what());
            }
            failed.push_back(id);
        }
    }
    notes.push_back(fmt::format("exported {} to {}",
                                counted(evidence.size() - empty.size() - failed.size(), "submission"),
                                visible_line(path_.native())));
    note_names("not exported, since no file of theirs was graded", empty, notes);
    note_names(fmt::format("not exported whole ({})", first_failure), failed, notes);
    return failed.empty();
}

} // namespace usbox
