#include "harness/model/local_time.hpp"
#include "tests/unit/property.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

TEST(LocalTime, ReadsWhatDownloadsAndPeopleWrite) {
    for (const auto& [text, time] : {std::pair("2027-01-05", "2027-01-05 23:59:59"),
                                     {"2027-01-05T09:05", "2027-01-05 09:05:59"},
                                     {"2027-01-05-09-05-07", "2027-01-05 09:05:07"},
                                     {"Jan 5, 2027 105 PM", "2027-01-05 13:05:59"},
                                     {"5 January 2027 12:05 am", "2027-01-05 00:05:59"}}) {
        EXPECT_EQ(to_string(parse_local_time(text).value_or(LocalTime{})), time);
    }
    for (const char* text : {"01/02/2027", "2027-02-30", "2027-01-05 24:61", "2027-01-05T09:05Z",
                             "2027-01-05 09:05 +01:00", ""}) {
        EXPECT_FALSE(parse_local_time(text)) << text;
    }
    EXPECT_EQ(parse_period("1.5 Days"), 36h);
    EXPECT_FALSE(parse_period(""));
}

TEST(LocalTime, ReadsBackWhatItWrites) {
    for_all([](std::uint32_t seconds) {
        const LocalTime time{std::chrono::seconds(seconds)};
        RC_ASSERT(parse_local_time(to_string(time)) == time);
    });
}

} // namespace
} // namespace usbox::testing
