#include "harness/course/copies.hpp"

#include "harness/course/gradebook.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

// By digest.
using FileSet = std::map<std::string_view, const SubmittedFile*>;
// Places of submissions, in order.
using Cluster = std::vector<std::size_t>;

FileSet files_of(const Sheet& sheet) {
    FileSet files;
    for (const SubmittedFile& file : sheet.files) {
        if (!file.bare_digest.empty()) {
            files.emplace(file.bare_digest, &file);
        }
    }
    return files;
}

// Takes out the files that most of the class has, and says who has those that are long enough to matter.
void remove_common_files(std::span<FileSet> works, Report& report) {
    constexpr std::size_t fewest_holders = 4;
    std::unordered_map<std::string_view, std::vector<std::string>> holders;
    for (std::size_t index = 0; index < works.size(); ++index) {
        for (const auto& [digest, file] : works[index]) {
            holders[digest].push_back(report.sheets[index].id);
        }
    }
    FileSet common;
    for (FileSet& work : works) {
        for (const auto& [digest, file] : work) {
            const std::size_t count = holders[digest].size();
            if (count >= fewest_holders && 2 * count > works.size()) {
                common.emplace(digest, file);
            }
        }
        std::erase_if(work, [&](const auto& item) { return common.contains(item.first); });
    }
    for (const auto& [digest, file] : common) {
        if (file->bare_size >= shortest_telling_work) {
            note_names(
                fmt::format("{} of {} have the same {}, so without --starter it is taken for starter code",
                            holders[digest].size(), counted(works.size(), "submission"), quote(file->path)),
                holders[digest], report.notes);
        }
    }
}

// In the order of their first members.
std::vector<Cluster> clusters_of(std::span<const FileSet> works) {
    std::vector<Cluster> clusters;
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t index = 0; index < works.size(); ++index) {
        std::string digests;
        std::size_t size = 0;
        for (const auto& [digest, file] : works[index]) {
            digests += digest;
            size += file->bare_size;
        }
        if (size < shortest_telling_work) {
            continue;
        }
        const auto [place, is_new] = places.emplace(std::move(digests), clusters.size());
        if (is_new) {
            clusters.emplace_back();
        }
        clusters[place->second].push_back(index);
    }
    return clusters;
}

std::optional<std::size_t> group_of(const Enrolment& enrolment, std::size_t submission) {
    const Handin& handin = enrolment.handins[submission];
    return handin.student ? enrolment.students[*handin.student].group : handin.group;
}

bool has_several_authors(const Enrolment& enrolment, const Cluster& cluster) {
    const std::optional<std::size_t> group = group_of(enrolment, cluster.front());
    const auto is_an_outsiders = [&](std::size_t other) {
        return !group || group_of(enrolment, other) != group;
    };
    return std::ranges::any_of(std::span(cluster).subspan(1), is_an_outsiders);
}

// Names only the first few, so that a large cluster's findings stay linear in its size.
std::string others_than(std::size_t own, const Cluster& cluster, std::span<const Sheet> sheets) {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> ids;
    for (const std::size_t other : cluster) {
        if (ids.size() == most_named) {
            break;
        }
        if (other != own) {
            ids.push_back(sheets[other].id);
        }
    }
    if (const std::size_t unnamed = cluster.size() - 1 - ids.size(); unnamed > 0) {
        ids.push_back(fmt::format("and {} more", unnamed));
    }
    return fmt::format("{}", fmt::join(ids, ", "));
}

void name_cluster(const Cluster& cluster, Report& report) {
    std::vector<std::string> labels;
    for (const std::size_t index : cluster) {
        labels.push_back(report.sheets[index].label());
        report.sheets[index].findings.note(Finding::Kind::other,
                                           "identical, but for white space, to the work of " +
                                               others_than(index, cluster, report.sheets),
                                           Finding::Audience::staff);
    }
    report.notes.push_back(fmt::format("identical but for white space: {}", fmt::join(labels, ", ")));
}

} // namespace

void name_copies(const Enrolment& enrolment, bool has_starter, Report& report) {
    std::vector<FileSet> works;
    works.reserve(enrolment.handins.size());
    for (std::size_t index = 0; index < enrolment.handins.size(); ++index) {
        works.push_back(files_of(report.sheets[index]));
    }
    if (!has_starter) {
        remove_common_files(works, report);
    }
    for (const Cluster& cluster : clusters_of(works)) {
        if (has_several_authors(enrolment, cluster)) {
            name_cluster(cluster, report);
        }
    }
}

} // namespace usbox
