#include "harness/text/diagnostics.hpp"
#include "harness/workflow/gradescope_submission.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

GradescopeTimes times_in(const std::string& json, std::optional<std::chrono::seconds> course_offset = {}) {
    return read_gradescope_times("m.json", json, parse_local_time("2027-01-15 23:59").value(),
                                 [&](std::chrono::sys_seconds) { return course_offset; });
}

std::string metadata(std::string_view due, std::string_view users = "") {
    return fmt::format(
        R"({{"created_at": "2027-01-15T22:00:00.365935-08:00", "assignment": {{"due_date": {}}}, "users": [{}]}})",
        due, users);
}

TEST(GradescopeTimes, ThePlatformsDueDateTellsTheCoursesOffset) {
    const GradescopeTimes eastern = times_in(metadata(R"("2027-01-15T20:59:00.000000-08:00")"), 9h);
    EXPECT_EQ(to_string(eastern.submitted), "2027-01-16 01:00:00");
    EXPECT_FALSE(eastern.platform_due);
    const GradescopeTimes indian_midnight = times_in(metadata(R"("2027-01-15T10:30:00-08:00")"));
    EXPECT_EQ(to_string(indian_midnight.submitted), "2027-01-16 11:30:00");
}

TEST(GradescopeTimes, WhereTheDueDatesDifferTheSuitesCountsInTheZoneThatIsKnown) {
    const std::string json = metadata(R"("2027-01-20T23:59:00-08:00")");
    EXPECT_EQ(to_string(times_in(json, -6h).submitted), "2027-01-16 00:00:00");
    const GradescopeTimes times = times_in(json);
    EXPECT_EQ(to_string(times.submitted), "2027-01-15 22:00:00");
    EXPECT_EQ(to_string(times.due), "2027-01-15 23:59:59");
    EXPECT_EQ(to_string(times.platform_due.value()), "2027-01-20 23:59:00");
    EXPECT_FALSE(times.is_utc);
    EXPECT_TRUE(times_in(R"({"created_at": "2027-01-16T03:00:00Z"})").is_utc);
}

TEST(GradescopeTimes, AGroupHasTheLatestOfItsMembersExtensions) {
    const GradescopeTimes times =
        times_in(metadata(R"("2027-01-15T20:59:00-08:00")",
                          R"({"assignment": {"due_date": "2027-01-17T20:59:00-08:00"}}, {"name": "B"},
                             {"assignment": {"due_date": "2027-01-16T20:59:00-08:00"}})"));
    EXPECT_TRUE(times.is_extended);
    EXPECT_EQ(to_string(times.due), "2027-01-17 23:59:59");
}

TEST(GradescopeTimes, TheDueDateThatEveryoneHasIsNoExtension) {
    const std::string due = R"("2027-01-20T23:59:00-08:00")";
    EXPECT_FALSE(times_in(metadata(due, R"({"assignment": {"due_date": )" + due + "}}")).is_extended);
}

TEST(GradescopeTimes, MetadataThatCannotBeReadIsRefused) {
    for (const std::string& json : {std::string("{"), std::string("[]"), metadata("7"), metadata(R"("soon")"),
                                    metadata(R"("2027-01-15T20:59:00")")}) {
        EXPECT_THROW(times_in(json), InputError) << json;
    }
    EXPECT_NO_THROW(times_in(metadata("null", "null, 3")));
}

TEST(GradescopeTimes, DamagedMetadataIsReadOrRefused) {
    for_all([] {
        std::string json =
            metadata(R"("2027-01-15T20:59:00-08:00")", R"({"assignment": {"due_date": null}})");
        json[*rc::gen::inRange<std::size_t>(0, json.size())] =
            *rc::gen::elementOf(std::string("09\"[{:-\xff"));
        try {
            RC_ASSERT(!times_in(json).is_extended);
        } catch (const InputError& error) {
            RC_ASSERT(std::string_view(error.what()).starts_with("m.json: error: "));
        }
    });
}

} // namespace
} // namespace usbox::testing
