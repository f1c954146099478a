#include "harness/digest/digest.hpp"

#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <array>

#include <fmt/format.h>
#include <sodium.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace usbox {
namespace {

constexpr std::size_t hash_size = crypto_generichash_BYTES;

} // namespace

Digest::Digest() : state_(std::make_unique<crypto_generichash_state>()) {
    // Picks the fastest code for this processor; hashing works without it.
    [[maybe_unused]] static const int initialised = ::sodium_init();
    ::crypto_generichash_init(state_.get(), nullptr, 0, hash_size);
}

Digest::~Digest() = default;

Digest& Digest::add(std::string_view field) {
    const std::uint64_t size = field.size();
    ::crypto_generichash_update(state_.get(), reinterpret_cast<const unsigned char*>(&size), sizeof size);
    ::crypto_generichash_update(state_.get(), reinterpret_cast<const unsigned char*>(field.data()),
                                field.size());
    return *this;
}

Digest& Digest::add(std::span<const std::string> fields) {
    add(std::to_string(fields.size()));
    for (const std::string& field : fields) {
        add(field);
    }
    return *this;
}

Digest& Digest::add(std::span<const Placement> files) {
    add(std::to_string(files.size()));
    for (const Placement& file : files) {
        add(file.name.native());
        if (file.kind == Placement::Kind::folder) {
            add("folder");
        } else {
            const os::Fd fd = os::open(file.source, O_RDONLY | O_NONBLOCK);
            add((os::status_of(fd.get()).st_mode & S_IXUSR) != 0 ? "program" : "file")
                .add(os::Contents(fd).bytes());
        }
    }
    return *this;
}

Digest& Digest::add_trusted_bytes(std::string_view bytes) {
    const WideHash hash = wide_hash(bytes);
    return add({reinterpret_cast<const char*>(&hash), sizeof hash});
}

Digest& Digest::add_trusted(const std::filesystem::path& file) {
    // It is read, since a mapped file that someone shortens would end this process.
    constexpr std::size_t block_size = std::size_t{64} << 10;
    const os::Fd fd = os::open(file, O_RDONLY | O_NONBLOCK);
    std::array<char, block_size> block; // NOLINT(*-member-init): only what read fills is used
    XXH3_state_t state{};
    ::XXH3_128bits_reset(&state);
    const auto read_block = [&] { return ::read(fd.get(), block.data(), block.size()); };
    while (const ssize_t count = os::check(os::retry(read_block), "cannot read", file.native())) {
        ::XXH3_128bits_update(&state, block.data(), static_cast<std::size_t>(count));
    }
    const XXH128_hash_t hash = ::XXH3_128bits_digest(&state);
    return add({reinterpret_cast<const char*>(&hash), sizeof hash});
}

Digest& Digest::add_identity(const std::filesystem::path& path) {
    struct stat status{};
    ::stat(path.c_str(), &status);
    return add(path.native())
        .add(fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                         status.st_ctim.tv_nsec));
}

Digest& Digest::add_tree_identity(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    std::error_code not_a_folder;
    for (const auto& entry : fs::recursive_directory_iterator(
             path, fs::directory_options::skip_permission_denied, not_a_folder)) {
        add_identity(entry.path());
    }
    return add_identity(path);
}

std::string Digest::finish() {
    std::array<unsigned char, hash_size> hash{};
    ::crypto_generichash_final(state_.get(), hash.data(), hash.size());
    std::array<char, 2 * hash_size + 1> digits{};
    return ::sodium_bin2hex(digits.data(), digits.size(), hash.data(), hash.size());
}

std::uint64_t quick_hash(std::string_view bytes) {
    return ::XXH3_64bits(bytes.data(), bytes.size());
}

WideHash wide_hash(std::string_view bytes) {
    const XXH128_hash_t hash = ::XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

} // namespace usbox
