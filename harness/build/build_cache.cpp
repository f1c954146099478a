#include "harness/build/build_cache.hpp"

#include "harness/digest/digest.hpp"
#include "harness/launch/tree_copy.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/lease.hpp"

namespace usbox {
namespace {

namespace fs = std::filesystem;

// An entry is a folder that holds these.
constexpr const char* files_name = "files";
constexpr const char* log_name = "log";
constexpr const char* failure_name = "failure"; // Only that of a build that failed has this and the next.
constexpr const char* printed_name = "printed";
constexpr const char* digest_name = "digest";

std::string digest_of(const BuildOutcome& outcome) {
    return Digest().add(outcome.files).add(outcome.log).add(outcome.failure).add(outcome.printed).finish();
}

void vacate(const os::Fd& folder) {
    os::empty_directory(folder);
}

} // namespace

BuildCache::BuildCache(fs::path folder) : folder_(std::move(folder)) {
    const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
    for (const std::string& key : os::list_directory(folder_)) {
        std::error_code missing;
        if (const auto used = fs::last_write_time(folder_ / key / digest_name, missing);
            !missing && used < oldest) {
            fs::remove_all(folder_ / key, missing);
        }
    }
    os::LeasedDirectory::sweep(folder_, vacate);
}

std::optional<BuildOutcome> BuildCache::fetch(const std::string& key, const fs::path& to) const {
    const fs::path entry = folder_ / key;
    const os::Fd stored = os::try_open(AT_FDCWD, entry / files_name, O_RDONLY | O_DIRECTORY);
    if (!stored) {
        return std::nullopt;
    }
    BuildOutcome outcome{.files = copy_tree(stored, to, std::nullopt).value_or(std::vector<Placement>{}),
                         .log = os::try_read(entry / log_name).value_or(""),
                         .failure = os::try_read(entry / failure_name).value_or(""),
                         .printed = os::try_read(entry / printed_name).value_or("")};
    std::error_code ignored;
    if (os::try_read(entry / digest_name) != digest_of(outcome)) {
        fs::remove_all(entry, ignored);
        return std::nullopt;
    }
    fs::last_write_time(entry / digest_name, fs::file_time_type::clock::now(), ignored);
    return outcome;
}

void BuildCache::store(const std::string& key, const fs::path& from, const BuildOutcome& outcome) const {
    try {
        fs::create_directories(folder_);
        const os::LeasedDirectory draft(folder_, vacate);
        const fs::path entry = draft.path() / key;
        fs::create_directories(entry / files_name);
        // Other users of this host must not read a model solution.
        fs::permissions(entry, fs::perms::owner_all);
        if (outcome.has_failed()) {
            os::replace_file(entry / failure_name, outcome.failure);
            os::replace_file(entry / printed_name, outcome.printed);
        } else {
            copy_tree(os::open(from, O_RDONLY | O_DIRECTORY), entry / files_name, std::nullopt);
        }
        os::replace_file(entry / log_name, outcome.log);
        os::replace_file(entry / digest_name, digest_of(outcome));
        fs::rename(entry, folder_ / key);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): it is built again next time
    }
}

} // namespace usbox
