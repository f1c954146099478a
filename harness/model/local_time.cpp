#include "harness/model/local_time.hpp"

#include "harness/model/points.hpp"
#include "harness/text/strings.hpp"

#include <array>
#include <ctime>

#include <fmt/chrono.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

constexpr std::array date_formats{"%Y-%m-%d", "%Y/%m/%d", "%b %d, %Y", "%b %d %Y", "%d %b, %Y", "%d %b %Y"};
constexpr std::array time_formats{"",         "%H:%M:%S", "%H:%M", "%H-%M-%S", "%I:%M:%S %p",
                                  "%I:%M %p", "%I%M %p",  "%H%M"};

std::optional<std::chrono::seconds> parse_time_of_day(std::string text) {
    // Brightspace writes 9:05 as 905.
    if (std::min(text.find_first_not_of("0123456789"), text.size()) == 3) {
        text.insert(0, "0");
    }
    for (const char* format : time_formats) {
        std::tm time{.tm_sec = 59, .tm_min = 59, .tm_hour = 23};
        if (const char* end = ::strptime(text.c_str(), format, &time); end != nullptr && *end == '\0') {
            return 1h * time.tm_hour + 1min * time.tm_min + 1s * time.tm_sec;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<LocalTime> parse_local_time(std::string_view text) {
    const std::string whole(trim(text));
    for (const char* format : date_formats) {
        std::tm date{};
        const char* rest = ::strptime(whole.c_str(), format, &date);
        const auto day = std::chrono::year(date.tm_year + 1900) / (date.tm_mon + 1) / date.tm_mday;
        if (rest == nullptr || !day.ok() || date.tm_year < 70 ||
            (*rest != '\0' && std::string_view(" T-,").find(*rest) == std::string_view::npos)) {
            continue;
        }
        if (const auto time = parse_time_of_day(std::string(trim(*rest != '\0' ? rest + 1 : rest)))) {
            return std::chrono::local_days(day) + *time;
        }
    }
    return std::nullopt;
}

std::string to_string(LocalTime time) {
    return fmt::format("{:%F %T}", fmt::gmtime(static_cast<std::time_t>(time.time_since_epoch().count())));
}

std::optional<std::chrono::seconds> parse_period(std::string_view text) {
    using Unit = std::pair<std::string_view, std::chrono::seconds>;
    constexpr std::array<Unit, 12> units{{{"", 24h},
                                          {"d", 24h},
                                          {"day", 24h},
                                          {"days", 24h},
                                          {"h", 1h},
                                          {"hour", 1h},
                                          {"hours", 1h},
                                          {"m", 1min},
                                          {"min", 1min},
                                          {"minute", 1min},
                                          {"minutes", 1min},
                                          {"s", 1s}}};
    text = trim(text);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    // "day" alone is one day.
    const auto count =
        digits > 0 || text.empty() ? parse_points(text.substr(0, digits)) : Points{.numerator = 1};
    for (const auto& [name, length] : units) {
        if (count && count->numerator < 10'000 * count->denominator &&
            name == ascii_lower(trim(text.substr(digits)))) {
            return length * static_cast<long>(count->numerator) / static_cast<long>(count->denominator);
        }
    }
    return std::nullopt;
}

} // namespace usbox
