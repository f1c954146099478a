#include "harness/intake/git_objects.hpp"

#include "harness/intake/git_pack.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <charconv>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t most_packed_refs = std::size_t{64} << 20;
constexpr std::size_t most_packs = 1000;

bool is_branch(std::string_view name) {
    static const BytePattern branch(R"(refs/heads(?:/[^/.\x00-\x20][^/\x00-\x20]*)+)");
    return branch.match(name).has_value();
}

std::string first_line_of(const os::Contents& file) {
    constexpr std::size_t longest = 4096;
    std::string_view text = file.bytes().substr(0, longest);
    return std::string(trim(os::take_field(text, '\n')));
}

std::string packed_ref(const GitFiles& files, std::string_view branch) {
    const os::Contents refs = files.read("packed-refs").value_or(os::Contents());
    for (std::string_view text = refs.bytes().substr(0, most_packed_refs); !text.empty();) {
        std::string_view line = trim(os::take_field(text, '\n'));
        const std::string_view id = os::take_field(line, ' ');
        if (line == branch) {
            return std::string(id);
        }
    }
    throw UnreadableRepository("its branch has no commit");
}

// In hexadecimal, of SHA-1 or of SHA-256.
std::string head_id(const GitFiles& files) {
    constexpr std::string_view symbolic = "ref: ";
    static const BytePattern hash("[0-9a-f]{40}|[0-9a-f]{64}");
    const std::optional<os::Contents> head = files.read("HEAD");
    if (!head) {
        throw UnreadableRepository("its .git is not a folder with a HEAD");
    }
    std::string id = first_line_of(*head);
    if (id.starts_with(symbolic)) {
        const std::string branch = id.substr(symbolic.size());
        if (!is_branch(branch)) {
            throw UnreadableRepository("its HEAD names no branch that is kept as a file");
        }
        const std::optional<os::Contents> loose = files.read(branch);
        id = loose ? first_line_of(*loose) : packed_ref(files, branch);
    }
    if (!hash.match(id)) {
        throw UnreadableRepository("its HEAD names no commit");
    }
    return id;
}

std::string bytes_of(std::string_view hexadecimal) {
    std::string bytes;
    for (; !hexadecimal.empty(); hexadecimal.remove_prefix(2)) {
        unsigned char byte = 0;
        std::from_chars(hexadecimal.begin(), hexadecimal.begin() + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

// A loose object is its kind, its size, a NUL and its text.
std::string loose_commit(std::string_view compressed) {
    std::size_t budget = git_budget;
    const std::string object = inflated(compressed, budget);
    const std::size_t end_of_header = object.find('\0');
    if (!object.starts_with("commit ") || end_of_header == std::string::npos) {
        throw UnreadableRepository("its HEAD names no commit");
    }
    return object.substr(end_of_header + 1);
}

} // namespace

std::string head_commit(const GitFiles& files) {
    constexpr std::string_view index_suffix = ".idx";
    const std::string id = head_id(files);
    if (const auto loose = files.read(fmt::format("objects/{}/{}", id.substr(0, 2), id.substr(2)))) {
        return loose_commit(loose->bytes());
    }
    if (files.packs.size() > most_packs) {
        throw UnreadableRepository("it has too many packs");
    }
    for (const std::string& name : files.packs) {
        if (!name.ends_with(index_suffix)) {
            continue;
        }
        const std::string stem = "objects/pack/" + name.substr(0, name.size() - index_suffix.size());
        const std::optional<os::Contents> index = files.read(stem + ".idx");
        const std::optional<os::Contents> pack = files.read(stem + ".pack");
        if (!index || !pack) {
            continue;
        }
        if (auto commit = packed_commit({.index = index->bytes(), .objects = pack->bytes()}, bytes_of(id))) {
            return std::move(*commit);
        }
    }
    throw UnreadableRepository("the commit is not in it");
}

bool may_lead_to_head_commit(std::string_view path) {
    return path == "HEAD" || path == "packed-refs" || path.starts_with("refs/heads/") ||
           path.starts_with("objects/");
}

} // namespace usbox
