#include "reports/style.hpp"

#include "harness/text/strings.hpp"

#include <fmt/color.h>

namespace usbox {
namespace {

// However narrow the terminal, each line must take some of the text.
std::size_t room_after(const TerminalStyle& style, std::size_t used) {
    constexpr std::size_t least = 10;
    return std::max(style.width, used + least) - used;
}

} // namespace

std::string coloured(const TerminalStyle& style, Colour colour, std::string_view text) {
    using enum fmt::terminal_color;
    constexpr std::array colours{green, red, magenta, yellow, cyan};
    return style.colour
               ? fmt::format(fmt::emphasis::bold | fmt::fg(colours[static_cast<std::size_t>(colour)]), "{}",
                             text)
               : std::string(text);
}

std::string heading(const TerminalStyle& style, Colour colour, std::string_view word) {
    return coloured(style, colour, fmt::format("{:>8}", word)) + " ";
}

std::string heading(const TerminalStyle& style, Status status) {
    const auto index = static_cast<std::size_t>(status);
    return heading(style, static_cast<Colour>(index), name_list("PASS", "FAIL", "ERROR", "SKIP")[index]);
}

std::string wrapped(const TerminalStyle& style, std::string_view line) {
    const std::size_t room = room_after(style, margin.size());
    std::string text;
    for (std::size_t end = 0; line.size() > room && (end = fit(line, room).bytes) < line.size();) {
        const std::size_t space = line.rfind(' ', end);
        end = space != std::string_view::npos && space > 0 ? space : end;
        text.append(line.substr(0, line.find_last_not_of(' ', end - 1) + 1)).append("\n").append(margin);
        line.remove_prefix(std::min(line.find_first_not_of(' ', end), line.size()));
    }
    return text.append(line).append("\n");
}

std::string item(const TerminalStyle& style, Colour colour, std::string_view word, std::string_view line) {
    return heading(style, colour, word) + wrapped(style, line);
}

std::string block(const TerminalStyle& style, std::string_view title, std::string_view text) {
    constexpr std::size_t size = 1500;
    if (trim(text).empty()) {
        return "";
    }
    const std::string ends = excerpt(text, title.empty() ? 2 * size : size);
    std::string lines;
    for (std::string_view rest = ends; !rest.empty();) {
        const std::size_t end =
            fit(rest.substr(0, rest.find('\n')), room_after(style, margin.size() + 2)).bytes;
        lines += fmt::format("{}| {}\n", margin, rest.substr(0, end));
        rest.remove_prefix(end + (rest.substr(end).starts_with('\n') ? 1 : 0));
    }
    return (title.empty() ? "" : fmt::format("{}{}:\n", margin, title)) + lines;
}

std::string padded(std::string_view text, std::size_t columns) {
    return std::string(text).append(columns - std::min(columns, fit(text).columns), ' ');
}

std::string clipped(std::string_view text, std::size_t columns) {
    if (fit(text, columns).bytes == text.size()) {
        return std::string(text);
    }
    return std::string(text.substr(0, fit(text, std::max<std::size_t>(columns, 3) - 3).bytes)) + "...";
}

} // namespace usbox
