#include "harness/intake/commit_times.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/path.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace usbox {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view git_folder = ".git";

// The path before the outermost .git, with its closing slash.
std::optional<std::string> work_tree_of(const Upload& upload) {
    std::optional<std::string> top;
    for (const UploadedFile& file : upload.files) {
        const std::size_t place = ("/" + file.name + "/").find("/.git/");
        if (place != std::string::npos && (!top || place < top->size())) {
            top = file.name.substr(0, place);
        }
    }
    return top;
}

std::vector<UploadedFile> repository_files(const Upload& upload) {
    const std::optional<std::string> top = work_tree_of(upload);
    if (!top) {
        return {};
    }
    const std::string folder = *top + std::string(git_folder);
    std::vector<UploadedFile> files;
    for (const UploadedFile& file : upload.files) {
        const bool is_beside_the_tree = !file.name.starts_with(*top) && !os::lies_within(*top, file.name);
        if (is_beside_the_tree && !is_system_litter(file.name)) {
            return {};
        }
        if (os::lies_within(file.name, folder)) {
            files.push_back(file);
            files.back().name.erase(0, folder.size() + 1);
        }
    }
    return files;
}

std::optional<os::Contents> contents_of(const os::Fd& file) {
    if (!file) {
        return std::nullopt;
    }
    return os::Contents(file);
}

std::chrono::seconds commonest_offset(const std::map<std::size_t, Timestamp>& times) {
    std::map<std::chrono::seconds, std::size_t> counts{{0s, 0}};
    for (const auto& [upload, time] : times) {
        ++counts[time.offset.value()];
    }
    return std::ranges::max_element(counts, {}, [](const auto& item) { return item.second; })->first;
}

} // namespace

Timestamp commit_time(std::string_view commit) {
    static const BytePattern committer(
        R"(committer .*> (?P<moment>\d{1,10}) (?P<sign>[-+])(?P<hours>[01]\d)(?P<minutes>[0-5]\d))");
    // The headers end at an empty line, after which the message could say anything.
    for (std::string_view headers = commit.substr(0, commit.find("\n\n")); !headers.empty();) {
        auto parts = committer.match(os::take_field(headers, '\n'));
        if (!parts) {
            continue;
        }
        std::chrono::seconds offset =
            1h * std::stoi(parts->at("hours")) + 1min * std::stoi(parts->at("minutes"));
        if (parts->at("sign") == "-") {
            offset = -offset;
        }
        return {.clock = LocalTime(1s * std::stoll(parts->at("moment")) + offset), .offset = offset};
    }
    throw UnreadableRepository("the commit has no date");
}

std::vector<Repository> find_repositories(std::span<const Upload> uploads) {
    if (std::ranges::any_of(uploads, &Upload::is_from_an_lms)) {
        return {};
    }
    std::vector<Repository> repositories;
    for (std::size_t index = 0; index < uploads.size(); ++index) {
        if (std::vector<UploadedFile> files = repository_files(uploads[index]); !files.empty()) {
            repositories.push_back({.upload = index, .files = std::move(files)});
        }
    }
    return repositories;
}

GitFiles git_files_in(const std::filesystem::path& folder) {
    constexpr int only_a_folder = O_RDONLY | O_DIRECTORY | O_NOFOLLOW;
    const auto top = std::make_shared<os::Fd>(os::try_open(AT_FDCWD, folder, only_a_folder));
    GitFiles files{
        .read = [top](const std::string& path) { return contents_of(os::open_regular_beneath(*top, path)); }};
    const os::Fd objects = os::try_open(top->get(), "objects", only_a_folder);
    if (const os::Fd packs = os::try_open(objects.get(), "pack", only_a_folder)) {
        files.packs = os::list_directory(packs);
        std::ranges::sort(files.packs);
    }
    return files;
}

GitFiles git_files_among(std::span<const UploadedFile> files, std::span<const Listing> listings) {
    constexpr std::string_view pack_folder = "objects/pack/";
    std::map<std::string, std::filesystem::path> sources;
    std::vector<std::string> packs;
    for (const UploadedFile& file : files) {
        const Item& item = listings[file.listing].items[file.item];
        if (item.kind != Item::Kind::file || item.source.empty()) {
            continue;
        }
        sources.emplace(file.name, item.source);
        if (file.name.starts_with(pack_folder)) {
            packs.push_back(file.name.substr(pack_folder.size()));
        }
    }
    const auto read = [sources = std::move(sources)](const std::string& path) -> std::optional<os::Contents> {
        const auto found = sources.find(path);
        if (found == sources.end()) {
            return std::nullopt;
        }
        return os::Contents::of(found->second);
    };
    return {.read = read, .packs = std::move(packs)};
}

void time_by_commits(std::span<const Repository> repositories,
                     const std::function<GitFiles(const Repository&)>& open, const TimeZone& zone,
                     std::span<Upload> uploads) {
    const bool is_a_class_of_repositories = 2 * repositories.size() >= uploads.size();
    if (is_a_class_of_repositories) {
        for (Upload& upload : uploads) {
            upload.origin.is_timed_by_commit = true;
            upload.origin.unread_time = "it is not a Git repository, as others' work is";
        }
    }
    std::map<std::size_t, Timestamp> times;
    for (const Repository& repository : repositories) {
        Origin& origin = uploads[repository.upload].origin;
        origin.is_timed_by_commit = true;
        try {
            times.emplace(repository.upload, commit_time(head_commit(open(repository))));
            origin.unread_time.clear();
        } catch (const UnreadableRepository& reason) {
            origin.unread_time = reason.what();
        } catch (const std::system_error& error) {
            origin.unread_time = error.code().message();
        }
    }
    const std::chrono::seconds usual_offset = commonest_offset(times);
    for (const auto& [upload, time] : times) {
        Origin& origin = uploads[upload].origin;
        set_time(time, zone, origin);
        if (!zone(time.moment())) {
            origin.time_elsewhere = time.on_clock_at(usual_offset);
        }
    }
}

} // namespace usbox
