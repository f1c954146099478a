#pragma once

#include "harness/model/placement.hpp"

#include <array>
#include <memory>
#include <span>
#include <string>

struct crypto_generichash_blake2b_state; // NOLINT(readability-identifier-naming): libsodium's

namespace usbox {

// A BLAKE2b hash of a sequence of fields. No two different sequences run together.
class Digest {
public:
    Digest();
    Digest(const Digest&) = delete;
    Digest& operator=(const Digest&) = delete;
    ~Digest();

    Digest& add(std::string_view field);
    Digest& add(std::span<const std::string> fields);
    // Their names, contents and whether they are executable.
    Digest& add(std::span<const Placement> files);
    // For an instructor's texts and files, which can be large, and are not made to collide: far faster, by
    // way of XXH3.
    Digest& add_trusted_bytes(std::string_view bytes);
    Digest& add_trusted(const std::filesystem::path& file);
    // What changes when a file or folder is replaced, without reading it.
    Digest& add_identity(const std::filesystem::path& path);
    // The same for all that is beneath it too.
    Digest& add_tree_identity(const std::filesystem::path& path);

    // In hexadecimal. Ends the sequence.
    std::string finish();

private:
    std::unique_ptr<crypto_generichash_blake2b_state> state_;
};

// For telling texts apart where a collision would do no harm.
std::uint64_t quick_hash(std::string_view bytes);
// For telling apart texts that are not made to collide.
using WideHash = std::array<std::uint64_t, 2>;
WideHash wide_hash(std::string_view bytes);

} // namespace usbox
