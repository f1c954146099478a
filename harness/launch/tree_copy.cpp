#include "harness/launch/tree_copy.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

class Copier {
public:
    Copier(const os::Fd& top, const fs::path& to, std::optional<Bytes> most)
        : top_(top), to_(to), most_(most) {}

    bool copy(const os::Fd& folder, const fs::path& prefix, int depth) {
        std::vector<std::string> names = os::list_directory(folder);
        std::ranges::sort(names);
        return std::ranges::all_of(names, [&](const std::string& name) {
            const fs::path inner = prefix / name;
            const fs::path target = to_ / inner;
            if (depth == os::max_depth || target.native().size() >= PATH_MAX / 2) {
                return false;
            }
            if (const os::Fd child = os::try_open(folder.get(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW)) {
                fs::create_directory(target);
                fs::permissions(target, static_cast<fs::perms>(0755));
                files.push_back({.name = inner, .kind = Placement::Kind::folder});
                return copy(child, inner, depth + 1);
            }
            const os::Fd file = open_file(inner);
            return !file || copy_file(file, inner);
        });
    }

    std::vector<Placement> files;

private:
    // Links are followed as text, so that each step stays beneath the top.
    [[nodiscard]] os::Fd open_file(fs::path name) const {
        constexpr int max_links = 8;
        for (int link = 0; link < max_links && name.is_relative() && *name.begin() != ".."; ++link) {
            if (os::Fd file = os::open_regular_beneath(top_, name); file || errno != EINVAL) {
                return file;
            }
            std::array<char, PATH_MAX> target{};
            if (::readlinkat(top_.get(), name.c_str(), target.data(), target.size() - 1) == -1) {
                break;
            }
            name = (name.parent_path() / target.data()).lexically_normal();
        }
        return {};
    }

    bool copy_file(const os::Fd& file, const fs::path& name) {
        // Holes and further names of a file take no space until they are copied.
        size_.count += static_cast<std::uint64_t>(os::status_of(file.get()).st_size);
        if (most_ && size_ > *most_) {
            return false;
        }
        files.push_back({.name = name, .source = to_ / name});
        os::copy_file(file, AT_FDCWD, files.back().source);
        return true;
    }

    const os::Fd& top_;
    const fs::path& to_;
    std::optional<Bytes> most_;
    Bytes size_;
};

} // namespace

std::optional<std::vector<Placement>> copy_tree(const os::Fd& from, const fs::path& to,
                                                std::optional<Bytes> most) {
    Copier copier(from, to, most);
    if (!copier.copy(from, {}, 0)) {
        return std::nullopt;
    }
    return std::move(copier.files);
}

} // namespace usbox
