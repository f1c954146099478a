#include "reports/style.hpp"

#include "harness/model/text.hpp"

#include <fmt/color.h>

namespace usbox {

std::string heading(const TerminalStyle& style, Colour colour, std::string_view word) {
    using enum fmt::terminal_color;
    constexpr std::array colours{green, red, magenta, yellow, cyan};
    const fmt::text_style look =
        style.colour ? fmt::emphasis::bold | fmt::fg(colours[static_cast<std::size_t>(colour)])
                     : fmt::text_style();
    return fmt::format(look, "{:>8}", word) + " ";
}

std::string heading(const TerminalStyle& style, Status status) {
    const auto index = static_cast<std::size_t>(status);
    return heading(style, static_cast<Colour>(index), name_list("PASS", "FAIL", "ERROR", "SKIP")[index]);
}

std::string block(std::string_view title, const std::string& text) {
    constexpr std::size_t size = 1500;
    if (trim(text).empty()) {
        return "";
    }
    return (title.empty() ? "" : fmt::format("         {}:\n", title)) +
           indented(excerpt(text, title.empty() ? 2 * size : size), "         | ");
}

} // namespace usbox
