#include "harness/model/local_time.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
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
        if (rest == nullptr || !day.ok() || day.year() < 1970y) {
            continue;
        }
        std::string_view time_text = rest;
        if (!time_text.empty()) {
            if (time_text.find_first_of(" T-,") != 0) {
                continue;
            }
            time_text.remove_prefix(1);
        }
        if (const auto time = parse_time_of_day(std::string(trim(time_text)))) {
            return std::chrono::local_days(day) + *time;
        }
    }
    return std::nullopt;
}

std::string to_string(LocalTime time) {
    return fmt::format("{:%F %T}", fmt::gmtime(static_cast<std::time_t>(time.time_since_epoch().count())));
}

} // namespace usbox
