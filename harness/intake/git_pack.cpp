#include "harness/intake/git_pack.hpp"

#include "harness/intake/git_objects.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#define ZLIB_CONST
#include <zlib.h>

namespace usbox {
namespace {

enum class Kind : std::uint8_t { commit = 1, offset_delta = 6, id_delta = 7 };

constexpr unsigned more_follows = 0x80;
constexpr unsigned low_bits = 0x7f;

[[noreturn]] void refuse_damage() {
    throw UnreadableRepository("it is damaged");
}

void spend(std::size_t& budget, std::size_t bytes) {
    if (bytes > budget) {
        throw UnreadableRepository("the commit is too large");
    }
    budget -= bytes;
}

// Every read of a pack's bytes goes through this, which checks its bounds.
class Cursor {
public:
    explicit Cursor(std::string_view bytes, std::uint64_t offset = 0) : rest_(bytes) { take(offset); }

    [[nodiscard]] std::string_view rest() const { return rest_; }

    std::string_view take(std::uint64_t count) {
        if (count > rest_.size()) {
            refuse_damage();
        }
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    unsigned byte() { return static_cast<unsigned char>(take(1).front()); }

    std::uint64_t big_endian(int size) {
        std::uint64_t number = 0;
        for (int index = 0; index < size; ++index) {
            number = number << 8 | byte();
        }
        return number;
    }

    // The bytes of a number of varying length: all but the last have their top bit set.
    std::string_view varying_number() {
        constexpr std::size_t longest = 9;
        const std::string_view start = rest_.substr(0, longest);
        const auto is_last = [](unsigned char byte) { return (byte & more_follows) == 0; };
        const auto* const last = std::ranges::find_if(start, is_last);
        if (last == start.end()) {
            refuse_damage();
        }
        return take(static_cast<std::size_t>(last - start.begin()) + 1);
    }

    // A little-endian number of which only the bytes with a bit in `present` are written.
    std::size_t sparse_number(unsigned present) {
        std::size_t number = 0;
        for (unsigned shift = 0; present != 0; present >>= 1, shift += 8) {
            if ((present & 1U) != 0) {
                number |= std::size_t{byte()} << shift;
            }
        }
        return number;
    }

private:
    std::string_view rest_;
};

// An index has a header, 256 running counts, the sorted ids, their checksums, their offsets, and then the
// offsets that need more than 31 bits.
std::optional<std::uint64_t> offset_of(std::string_view index, std::string_view id) {
    constexpr std::string_view header("\xfftOc\0\0\0\2", 8);
    constexpr std::uint64_t is_large = std::uint64_t{1} << 31;
    Cursor cursor(index);
    if (cursor.take(header.size()) != header) {
        refuse_damage();
    }
    cursor.take(std::size_t{255} * 4);
    const std::uint64_t count = cursor.big_endian(4);
    const std::string_view ids = cursor.take(count * id.size());
    cursor.take(count * 4);
    const std::string_view offsets = cursor.take(count * 4);

    std::uint64_t low = 0;
    for (std::uint64_t high = count; low < high;) {
        const std::uint64_t middle = low + (high - low) / 2;
        if (ids.substr(middle * id.size(), id.size()) < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (ids.substr(low * id.size(), id.size()) != id) {
        return std::nullopt;
    }
    const std::uint64_t offset = Cursor(offsets, low * 4).big_endian(4);
    if (offset < is_large) {
        return offset;
    }
    return Cursor(cursor.rest(), (offset - is_large) * 8).big_endian(8);
}

// How far before a delta its base lies. Each byte but the last also adds one, so no number has two forms.
std::uint64_t base_distance(Cursor& cursor) {
    std::uint64_t distance = 0;
    for (const char byte : cursor.varying_number()) {
        distance = (distance << 7 | (static_cast<unsigned char>(byte) & low_bits)) + 1;
    }
    return distance - 1;
}

// A delta is two sizes, and then instructions that each copy a part of the base or insert their own bytes.
std::string apply_delta(std::string_view base, std::string_view delta, std::size_t& budget) {
    constexpr std::size_t size_meant_by_zero = 0x10000;
    Cursor cursor(delta);
    cursor.varying_number();
    cursor.varying_number();
    std::string result;
    while (!cursor.rest().empty()) {
        const unsigned instruction = cursor.byte();
        std::string_view part;
        if ((instruction & more_follows) != 0) {
            const std::size_t offset = cursor.sparse_number(instruction & 0xfU);
            const std::size_t size = cursor.sparse_number(instruction >> 4 & 0x7U);
            part = Cursor(base, offset).take(size == 0 ? size_meant_by_zero : size);
        } else {
            part = cursor.take(instruction);
        }
        spend(budget, part.size());
        result += part;
    }
    return result;
}

} // namespace

std::string inflated(std::string_view bytes, std::size_t& budget) {
    bytes = bytes.substr(0, budget);
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    if (::inflateInit(&stream) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, ::inflateEnd);
    std::string text;
    std::array<char, 4096> buffer{};
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream.avail_out = buffer.size();
        status = ::inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            refuse_damage();
        }
        spend(budget, buffer.size() - stream.avail_out);
        text.append(buffer.data(), buffer.size() - stream.avail_out);
    }
    // What was read counts too, so that a chain of streams that give nothing must end.
    spend(budget, stream.total_in);
    return text;
}

std::optional<std::string> packed_commit(const GitPack& pack, std::string_view id) {
    constexpr std::size_t longest_chain = 4095; // Git's own limit.
    std::optional<std::uint64_t> offset = offset_of(pack.index, id);
    if (!offset) {
        return std::nullopt;
    }
    std::size_t budget = git_budget;
    std::vector<std::string> deltas;
    while (offset && deltas.size() <= longest_chain) {
        Cursor cursor(pack.objects, *offset);
        const auto first_byte = static_cast<unsigned char>(cursor.varying_number().front());
        const auto kind = static_cast<Kind>(first_byte >> 4 & 0x7);
        if (kind == Kind::commit) {
            std::string text = inflated(cursor.rest(), budget);
            for (const std::string& delta : std::views::reverse(deltas)) {
                text = apply_delta(text, delta, budget);
            }
            return text;
        }
        if (kind == Kind::offset_delta) {
            offset = *offset - base_distance(cursor);
        } else if (kind == Kind::id_delta) {
            offset = offset_of(pack.index, cursor.take(id.size()));
        } else {
            throw UnreadableRepository("its HEAD names no commit");
        }
        deltas.push_back(inflated(cursor.rest(), budget));
    }
    refuse_damage();
}

} // namespace usbox
