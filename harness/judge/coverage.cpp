#include "harness/judge/coverage.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/path.hpp"
#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr const char* counts_folder = ".usbox-coverage";
constexpr const char* profiles_folder = "profraw";
constexpr std::string_view profile_extension = ".profraw";
// A file may claim any size, and take no room.
constexpr Bytes largest_file = mebibytes(1024);

os::Fd open_folder(const os::Fd& parent, const std::string& name) {
    return os::try_open(parent.get(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
}

// Empty unless `path` lies within `folder` once its links are followed.
fs::path place_within(const fs::path& folder, const fs::path& path) {
    std::error_code missing;
    const fs::path parent = fs::canonical(path.parent_path(), missing);
    const bool is_within = os::lies_within(parent.native(), folder.native());
    return !missing && is_within ? parent / path.filename() : fs::path();
}

std::string start_of_notes(fs::path counts) {
    const os::Fd notes = os::try_open(AT_FDCWD, counts.replace_extension(".gcno"), O_RDONLY | O_NONBLOCK);
    return notes ? os::read_all(notes, 64) : std::string();
}

// With the lock that the runtimes take, so that other harnesses and programs may be adding to it too.
void add_to_file(const fs::path& path, Gcda counts) {
    const os::Fd file = os::open(path, O_RDWR | O_CREAT | O_NOFOLLOW, 0666);
    struct flock whole_file{};
    whole_file.l_type = F_WRLCK;
    os::check(os::retry([&] { return ::fcntl(file.get(), F_SETLKW, &whole_file); }), "cannot lock",
              path.native());
    // Counts for an earlier compilation are dropped, as the runtimes drop them.
    if (const std::optional<Gcda> earlier = parse_gcda(os::read_all(file))) {
        add_counts(counts, *earlier);
    }
    os::check(::ftruncate(file.get(), 0), "cannot write", path.native());
    os::write_all(file.get(), to_bytes(counts));
}

} // namespace

void Coverage::direct_counts(std::vector<std::string>& environment, const std::string& temporary) {
    const std::string folder = fmt::format("{}/{}", temporary, counts_folder);
    // With %m, all the runs of one program in one test add to one file.
    for (const auto& [assignment, value] :
         {std::pair("GCOV_PREFIX=", folder),
          {"LLVM_PROFILE_FILE=", fmt::format("{}/%m{}", folder, profile_extension)}}) {
        const std::string_view start = assignment;
        if (std::ranges::none_of(environment,
                                 [&](const std::string& set) { return set.starts_with(start); })) {
            environment.push_back(assignment + value);
        }
    }
}

void Coverage::collect(const os::Fd& temporary, std::optional<Bytes> disk) {
    if (const os::Fd folder = open_folder(temporary, counts_folder)) {
        Bytes room = disk.value_or(Bytes{std::numeric_limits<std::uint64_t>::max()});
        collect_folder(folder, "/", 0, room);
    }
}

void Coverage::collect_folder(const os::Fd& folder, const fs::path& path, int depth, Bytes& room) {
    for (const std::string& name : os::list_directory(folder)) {
        if (const os::Fd inner = depth < os::max_depth ? open_folder(folder, name) : os::Fd()) {
            collect_folder(inner, path / name, depth + 1, room);
            continue;
        }
        const os::Fd file = os::open_regular_beneath(folder, name);
        const Bytes size{file ? static_cast<std::uint64_t>(os::status_of(file.get()).st_size) : 0};
        if (!file || size > largest_file) {
            leave_out(path / name, "is no regular file of at most 1 GiB");
        } else if (size > room) {
            leave_out(path / name, "is past its test's disk limit");
        } else if (name.ends_with(".gcda")) {
            room = room - size;
            take_counts(file, path / name);
        } else if (name.ends_with(profile_extension)) {
            room = room - size;
            take_profile(file);
        }
    }
}

void Coverage::take_counts(const os::Fd& file, const fs::path& path) {
    const fs::path place = place_within(folder_, path);
    if (place.empty()) {
        leave_out(path, "was compiled outside " + visible_line(folder_.native()));
        return;
    }
    std::optional<Gcda> counts = parse_gcda(os::Contents(file).bytes());
    if (!counts) {
        leave_out(path, "is cut short, or is in a format that cannot be merged");
        return;
    }
    if (!belongs_to(*counts, start_of_notes(place))) {
        leave_out(path, "has no .gcno file from the same compilation");
        return;
    }
    std::unique_lock lock(mutex_);
    const auto total = counts_.find(place);
    if (total == counts_.end()) {
        counts_.emplace(place, std::move(*counts));
    } else if (!add_counts(total->second, *counts)) {
        lock.unlock();
        leave_out(path, "has other functions than in another test");
    }
}

void Coverage::take_profile(const os::Fd& file) {
    // The magic number, but for the byte that tells 32 bits from 64.
    const std::string start = os::read_all(file, 8);
    if (start.size() < 8 || start.substr(2, 6) != "forpl\xff") {
        leave_out("a .profraw file", "is cut short, or is in a format that cannot be merged");
        return;
    }
    fs::create_directories(folder_ / profiles_folder);
    std::string name = (folder_ / profiles_folder / "XXXXXX").string().append(profile_extension);
    const os::Fd copy(::mkostemps(name.data(), static_cast<int>(profile_extension.size()), O_CLOEXEC));
    if (!copy) {
        os::throw_errno("cannot create", name);
    }
    ::fchmod(copy.get(), 0644);
    os::write_all(copy.get(), os::Contents(file).bytes());
    const std::scoped_lock lock(mutex_);
    ++profiles_;
}

void Coverage::leave_out(const std::string& name, const std::string& reason) {
    constexpr std::size_t most_named = 1000;
    const std::scoped_lock lock(mutex_);
    if (std::set<std::string>& names = left_out_[reason]; names.size() < most_named) {
        names.insert(quote(name));
    }
}

std::vector<std::string> Coverage::finish() {
    for (auto& [path, counts] : counts_) {
        add_to_file(path, std::move(counts));
    }
    std::vector<std::string> notes;
    if (counts_.empty() && profiles_ == 0) {
        notes.emplace_back(
            "coverage: no counts came back; build with --coverage or -fprofile-instr-generate");
    } else {
        notes.push_back(fmt::format("coverage: wrote {} and {} in {}", counted(counts_.size(), ".gcda file"),
                                    counted(profiles_, ".profraw file"), visible_line(folder_.native())));
    }
    for (const auto& [reason, names] : left_out_) {
        notes.push_back(fmt::format("coverage: left out what {}: {}", reason,
                                    first_few(std::vector<std::string>(names.begin(), names.end()))));
    }
    return notes;
}

} // namespace usbox
