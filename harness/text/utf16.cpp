#include "harness/text/utf16.hpp"

#include <locale>
#include <utility>

namespace usbox {
namespace {

// Unlike iconv, this loads no module of the host's, which a static program could not rely on.
const auto& codec() {
    return std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
}

} // namespace

std::optional<std::endian> utf16_order(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe")) {
        return std::endian::little;
    }
    if (bytes.starts_with("\xfe\xff")) {
        return std::endian::big;
    }
    return std::nullopt;
}

std::optional<std::string> utf16_to_utf8(std::string_view bytes, std::endian order) {
    const std::size_t high_byte = order == std::endian::big ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        const auto high = static_cast<unsigned char>(bytes[at + high_byte]);
        const auto low = static_cast<unsigned char>(bytes[at + 1 - high_byte]);
        units += static_cast<char16_t>(high << 8 | low);
    }
    std::u8string text(3 * units.size(), 0);
    std::mbstate_t state{};
    const char16_t* read = nullptr;
    char8_t* written = nullptr;
    codec().out(state, units.data(), units.data() + units.size(), read, text.data(),
                text.data() + text.size(), written);
    if (std::cmp_not_equal(2 * (read - units.data()), bytes.size())) {
        return std::nullopt;
    }
    return std::string(text.data(), written);
}

std::string utf8_to_utf16(std::string_view bytes, std::endian order) {
    const std::u8string text(bytes.begin(), bytes.end());
    std::u16string units(text.size(), 0);
    std::mbstate_t state{};
    const char8_t* read = nullptr;
    char16_t* written = nullptr;
    codec().in(state, text.data(), text.data() + text.size(), read, units.data(), units.data() + units.size(),
               written);
    const int first_shift = order == std::endian::big ? 8 : 0;
    std::string converted;
    for (const char16_t unit : std::u16string_view(units.data(), written)) {
        converted += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    }
    return converted;
}

} // namespace usbox
