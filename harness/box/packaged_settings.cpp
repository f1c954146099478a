#include "harness/box/packaged_settings.hpp"

#include <array>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/md5.h>

namespace usbox {

bool was_shipped(std::string_view status, std::string_view path, std::string_view contents) {
    md5_ctx context{};
    std::array<std::uint8_t, MD5_DIGEST_SIZE> digest{};
    ::md5_init(&context);
    ::md5_update(&context, contents.size(), reinterpret_cast<const std::uint8_t*>(contents.data()));
    ::md5_digest(&context, digest.size(), digest.data());
    const std::string line = fmt::format("\n {} {:02x}", path, fmt::join(digest, ""));
    return ::memmem(status.data(), status.size(), line.data(), line.size()) != nullptr;
}

bool PackagedSettings::is_unedited(const std::string& path) {
    if (!status_) {
        const os::Fd status = os::try_open(AT_FDCWD, "/var/lib/dpkg/status", O_RDONLY);
        if (!status) {
            return false;
        }
        status_.emplace(status);
    }
    const auto contents = os::try_read(path);
    return contents && was_shipped(status_->bytes(), path, *contents);
}

} // namespace usbox
