#include "harness/intake/intake.hpp"

#include "harness/digest/digest.hpp"
#include "harness/intake/commit_times.hpp"
#include "harness/intake/file_names.hpp"
#include "harness/intake/matching.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string_view download, std::string_view reason) {
    throw InputError(fmt::format("{}: error: {}", visible_line(download), visible_line(reason)));
}

// With `takes_all`, a link or a rename could lead to any of the files.
void plan_unpacking(const Suite& suite, std::span<const UploadedFile> files,
                    std::span<const Listing> listings, bool takes_all, Quota& quota, UnpackingPlan& plan) {
    const auto is_link = [&](const UploadedFile& file) {
        const Item::Kind kind = listings[file.listing].items[file.item].kind;
        return kind == Item::Kind::link || kind == Item::Kind::hard_link;
    };
    takes_all = takes_all || std::ranges::any_of(files, is_link);
    for (const UploadedFile& file : files) {
        const bool is_needed = takes_all || file.is_online_entry || may_be_needed(suite, file.name);
        if (is_needed && litter_in(file.name, suite.languages).empty()) {
            plan[file.listing].emplace(listings[file.listing].items[file.item].path, &quota);
        }
    }
}

AllowanceFor allowance_by_path(const std::unordered_map<std::string, Quota*>& quotas) {
    return [&quotas](const Item& item) {
        const auto found = quotas.find(item.path);
        return found != quotas.end() ? found->second : nullptr;
    };
}

} // namespace

std::vector<std::string> ids_for_single_paths(std::span<const fs::path> paths) {
    std::vector<fs::path> ids;
    std::vector<fs::path> above;
    for (const fs::path& path : paths) {
        ids.push_back(path.filename());
        above.push_back(path.parent_path());
    }
    for (bool has_grown = true; has_grown;) {
        std::map<fs::path, std::set<fs::path>> bearers;
        for (std::size_t index = 0; index < paths.size(); ++index) {
            bearers[ids[index]].insert(paths[index]);
        }
        has_grown = false;
        for (std::size_t index = 0; index < paths.size(); ++index) {
            if (bearers[ids[index]].size() > 1 && above[index].has_filename()) {
                ids[index] = above[index].filename() / ids[index];
                above[index] = above[index].parent_path();
                has_grown = true;
            }
        }
    }
    return {ids.begin(), ids.end()};
}

Downloads::Downloads(const Suite& suite, std::span<const std::string> paths, const IntakeOptions& options) {
    for (const std::string& path : paths) {
        add(suite, path, options.single);
    }
    if (options.single) {
        std::vector<fs::path> bare_paths;
        for (const Source& source : sources_) {
            const std::string name = source.path.filename();
            bare_paths.push_back(fs::is_directory(source.path) ? source.path
                                                               : source.path.parent_path() / stem_of(name));
        }
        const std::vector<std::string> ids = ids_for_single_paths(bare_paths);
        for (std::size_t index = 0; index < ids.size(); ++index) {
            listings_[index].author = ids[index];
        }
    }
    const auto read = [this](std::size_t listing, std::span<const std::size_t> items) {
        return read_items(listing, items);
    };
    sorted_ = sort_into_uploads(suite, listings_, {.layout = options.layout, .read = read});
    if (options.reads_commits) {
        read_commit_times();
    }
}

void Downloads::read_commit_times() {
    const std::vector<Repository> repositories = find_repositories(sorted_.uploads);
    std::vector<Quota> quotas(repositories.size());
    UnpackingPlan plan(listings_.size());
    for (std::size_t index = 0; index < repositories.size(); ++index) {
        for (const UploadedFile& file : repositories[index].files) {
            if (may_lead_to_head_commit(file.name)) {
                plan[file.listing].emplace(listings_[file.listing].items[file.item].path, &quotas[index]);
            }
        }
    }
    unpack_planned(plan);
    const auto open = [this](const Repository& repository) {
        const UploadedFile& first = repository.files.front();
        if (sources_[first.listing].is_packed) {
            return git_files_among(repository.files, listings_);
        }
        return git_files_in(listings_[first.listing].items[first.item].source);
    };
    time_by_commits(repositories, open, host_time_zone, sorted_.uploads);
}

void Downloads::add(const Suite& suite, const std::string& given, bool single) {
    if (::access(given.c_str(), R_OK) == -1) {
        refuse(given, os::error_text(errno));
    }
    Source source{.given = given, .path = fs::canonical(given)};
    Listing listing{.name = source.path.filename()};
    if (fs::is_directory(source.path)) {
        listing.items = read_folder(source.path, suite.languages);
    } else if (!fs::is_regular_file(source.path)) {
        refuse(given, "expected a folder or a file");
    } else if (single) {
        listing.items = {{.path = listing.name, .source = source.path}};
    } else {
        source.is_packed = true;
        listing.items = read_packed(source, [](const Item&) { return nullptr; });
    }
    sources_.push_back(std::move(source));
    listings_.push_back(std::move(listing));
}

std::vector<Item> Downloads::read_packed(const Source& source, const AllowanceFor& allowance_for) {
    try {
        return read_archive(source.path, unpack_folder_, allowance_for);
    } catch (const BadArchive& error) {
        refuse(source.given, fmt::format("it cannot be read as an archive of a class: {}", error.what()));
    }
}

std::vector<std::string> Downloads::read_items(std::size_t listing, std::span<const std::size_t> items) {
    const Source& source = sources_[listing];
    std::vector<Item> unpacked;
    if (source.is_packed && !items.empty()) {
        Quota quota{.items = SIZE_MAX};
        std::unordered_map<std::string, Quota*> quotas;
        for (const std::size_t item : items) {
            quotas.emplace(listings_[listing].items[item].path, &quota);
        }
        unpacked = read_packed(source, allowance_by_path(quotas));
    }
    std::vector<std::string> texts;
    for (const std::size_t index : items) {
        const Item& item = (source.is_packed ? unpacked : listings_[listing].items).at(index);
        if (item.kind != Item::Kind::file || item.source.empty()) {
            refuse(source.given, fmt::format("{} cannot be read; download the class again", item.path));
        }
        texts.push_back(os::read_all(os::open(item.source, O_RDONLY)));
    }
    return texts;
}

std::string Downloads::digest(const Suite& suite) const {
    Digest digest;
    for (const Source& source : sources_) {
        if (source.is_packed) {
            digest.add_trusted(source.path);
        }
    }
    for (const Upload& upload : sorted_.uploads) {
        for (const UploadedFile& file : upload.files) {
            const Item& item = listings_[file.listing].items[file.item];
            if (sources_[file.listing].is_packed || item.kind != Item::Kind::file ||
                !litter_in(file.name, suite.languages).empty()) {
                continue;
            }
            digest.add(upload.origin.id).add(file.name).add_trusted(item.source);
        }
    }
    return digest.finish();
}

void Downloads::unpack_planned(const UnpackingPlan& plan) {
    for (std::size_t index = 0; index < listings_.size(); ++index) {
        if (!sources_[index].is_packed || plan[index].empty()) {
            continue;
        }
        std::vector<Item> items = read_packed(sources_[index], allowance_by_path(plan[index]));
        if (!std::ranges::equal(items, listings_[index].items, {}, &Item::path, &Item::path)) {
            refuse(sources_[index].given, "it changed while it was being read");
        }
        listings_[index].items = std::move(items);
    }
}

std::vector<RawSubmission> Downloads::unpack(const Suite& suite, std::span<const std::size_t> chosen,
                                             std::vector<std::vector<Rename>> renames) {
    // Earlier attempts have a quota of their own, so that they cost the latest nothing.
    std::vector<Quota> quotas(chosen.size());
    std::vector<Quota> earlier_quotas(chosen.size());
    UnpackingPlan plan(listings_.size());
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const Upload& upload = sorted_.uploads[chosen[index]];
        const bool has_renames = !renames[index].empty();
        plan_unpacking(suite, upload.files, listings_, has_renames, quotas[index], plan);
        plan_unpacking(suite, upload.superseded, listings_, has_renames, earlier_quotas[index], plan);
    }
    unpack_planned(plan);

    std::vector<RawSubmission> raw_submissions;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        RawSubmission raw = raw_submission_of(sorted_.uploads[chosen[index]], listings_);
        raw.renames = std::move(renames[index]);
        raw.quota = quotas[index];
        raw_submissions.push_back(std::move(raw));
    }
    return raw_submissions;
}

void Downloads::open(const Suite& suite, RawSubmission& raw) {
    unpack_submission(suite, raw, unpack_folder_);
    match_files(suite, raw);
}

} // namespace usbox
