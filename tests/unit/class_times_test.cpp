// What staff are told of times that may not be the true ones.

#include "harness/course/class_times.hpp"
#include "harness/course/settlement.hpp"
#include "harness/intake/time_zone.hpp"

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

Terms due_at_midnight() {
    return {.due = parse_local_time("2027-01-15 23:59:00")};
}

std::vector<std::string> notes_for(const std::string& time,
                                   std::optional<std::chrono::seconds> course_offset) {
    Origin origin{.id = "ann"};
    set_time(parse_timestamp(time).value(), [&](std::chrono::sys_seconds) { return course_offset; }, origin);
    return notes_on_times(due_at_midnight(), {.handins = {{.origin = origin}}});
}

TEST(ClassTimes, AnUnknownZoneIsNotedOnlyWhereItCouldMatter) {
    const auto names_ann = ElementsAre(EndsWith("may depend on it: ann"));
    EXPECT_THAT(notes_for("2027-01-15 20:00Z", std::nullopt), names_ann);
    EXPECT_THAT(notes_for("2027-01-15 03:00-08:00", std::nullopt), names_ann);
    EXPECT_THAT(notes_for("2027-01-15 09:00Z", std::nullopt), IsEmpty());
    EXPECT_THAT(notes_for("2027-01-14 20:00-08:00", std::nullopt), IsEmpty());
    EXPECT_THAT(notes_for("2027-01-15 20:00Z", 0h), IsEmpty());
    EXPECT_THAT(notes_for("2027-01-15 20:00", std::nullopt), IsEmpty());
}

Origin committed_early(const std::string& id) {
    return {.id = id, .time = parse_local_time("2027-01-10 12:00:00"), .is_timed_by_commit = true};
}

TEST(ClassTimes, WorkWithNoTimeBesideAFewRepositoriesIsNamed) {
    const Enrolment enrolment{.handins = {{.origin = committed_early("ann")}, {.origin = {.id = "bo"}}}};
    EXPECT_THAT(notes_on_times(due_at_midnight(), enrolment), Contains(EndsWith("taken to be on time: bo")));
}

TEST(ClassTimes, MoodlesLateStatusBeatsACommitsDate) {
    Terms terms = due_at_midnight();
    terms.gradebook = {.name = "sheet.csv",
                       .bytes = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),"
                                "Last modified (grade)\n"
                                "Participant 1,Ann Lee,Submitted - 2 days late,,10,-,-\n"
                                "Participant 2,Bo Kim,No submission,,10,-,-\n"};
    const std::vector<Origin> origins{committed_early("1"), committed_early("2")};
    const Settlement settlement(terms, origins, "hw");
    const std::vector<Handin>& handins = settlement.enrolment().handins;
    EXPECT_FALSE(handins[0].origin.time);
    EXPECT_EQ(handins[0].origin.unread_time, "Submitted - 2 days late");
    EXPECT_EQ(handins[1].origin.time, origins[1].time);
}

} // namespace
} // namespace usbox::testing
