#include "harness/model/units.hpp"

#include "harness/text/strings.hpp"

#include <array>

#include <fmt/core.h>

namespace usbox {

std::string to_string(Duration duration) {
    return fmt::format("{:.3f} s", to_seconds(duration));
}

std::string to_string(Bytes size) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    std::uint64_t scale = 1;
    while (unit + 1 < units.size() && size.count >= scale * 1024) {
        scale *= 1024;
        ++unit;
    }
    const int decimals = size.count % scale == 0 ? 0 : 1;
    return fmt::format("{:.{}f} {}", static_cast<double>(size.count) / static_cast<double>(scale), decimals,
                       units[unit]);
}

std::string to_string(Tasks tasks) {
    return counted(tasks.count, "process", "processes");
}

} // namespace usbox
