// Where times come from, and what lateness costs when there are late days.

#include "harness/course/class_times.hpp"
#include "harness/course/lateness.hpp"
#include "harness/course/settlement.hpp"
#include "harness/model/lms_time.hpp"
#include "harness/workflow/class_intake.hpp"
#include "harness/workflow/zoned_times.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

LocalTime due() {
    return parse_local_time("2027-01-15 23:59").value();
}

constexpr LatePolicy tenth_a_day{
    .penalty = {.numerator = 1, .denominator = 10}, .period = 24h, .grace = 15min};

Lateness late_by(std::chrono::seconds delay, int days, const LatePolicy& policy = tenth_a_day) {
    return lateness_of({.time = due() + delay}, {.due = due(), .policy = policy, .late_days = days});
}

Terms terms_with(const std::string& roster, const std::string& overrides = "id,note\n") {
    return {.due = due(),
            .late = tenth_a_day,
            .roster = TableFile{.name = "roster", .bytes = roster},
            .overrides = TableFile{.name = "overrides", .bytes = overrides}};
}

std::string on_day(int day, const std::string& user) {
    return fmt::format("HW_{}_attempt_2027-01-{}-10-00-00_main.sh", user, day);
}

TEST(LateDays, AreSpentBeforeAnyPenalty) {
    EXPECT_EQ(late_by(30h, 5).days_spent, 2);
    EXPECT_EQ(rounded(late_by(30h, 5).share), 0);
    EXPECT_THAT(late_by(50h, 1).findings.texts(),
                ElementsAre("late by 2d 2h 0m, which used 1 late day and leaves 0: 20% off"));
}

TEST(LateDays, LeaveTheGraceAfterEachDay) {
    EXPECT_EQ(late_by(15min, 5).days_spent, 0);
    EXPECT_EQ(late_by(24h + 15min, 5).days_spent, 1);
    EXPECT_EQ(late_by(24h + 16min, 5).days_spent, 2);
}

TEST(LateDays, CostWhatAnExtensionOfThatManyDaysWould) {
    for_all([] {
        const auto delay = 1min * *rc::gen::inRange(-2000, 9000);
        const int days = *rc::gen::inRange(0, 6);
        LatePolicy policy = tenth_a_day;
        policy.period = *rc::gen::element<std::optional<std::chrono::seconds>>(std::nullopt, 1h, 24h, 72h);
        const Lateness lateness = late_by(delay, days, policy);
        RC_ASSERT(rounded(lateness.share) == rounded(late_by(delay - days * 24h, 0, policy).share));
        RC_ASSERT(lateness.days_spent <= days);
        if (lateness.days_spent > 0) {
            RC_ASSERT(rounded(late_by(delay, lateness.days_spent - 1, policy).share) > 0.0);
        }
    });
}

TEST(LateDays, OneCoversALateMark) {
    const Lateness lateness =
        lateness_of({.marked_late = true}, {.due = due(), .policy = tenth_a_day, .late_days = 2});
    EXPECT_EQ(rounded(lateness.share), 0);
    EXPECT_EQ(lateness.days_spent, 1);
}

TEST(LateDays, AreNotSpentOnAGuess) {
    const Deadline deadline{.due = due(), .late_days = 3};
    EXPECT_TRUE(lateness_of({.unread_time = "01/02/2027 9:05"}, deadline).findings.holds_grade());
    EXPECT_TRUE(lateness_of({.time = due() + 2h, .time_is_utc = true}, deadline).findings.holds_grade());
}

TEST(LateDays, EachMemberOfAGroupSpendsTheirOwnAfterTheirExtension) {
    const PaperGrades grades = grade_on_paper(
        {{on_day(17, "ann"), "10"}, {on_day(15, "di"), "10"}},
        terms_with("id,group,Late Days\nann,a,3\nbo,a,\ncy,a,1\ndi,,2.0\n", "id,extension\ncy,1d\n"));
    ASSERT_EQ(grades.scores(), "ann=10 di=10 bo=8 cy=10");
    std::string days;
    for (const Sheet& sheet : grades.report.sheets) {
        days += fmt::format("{}/{} ", sheet.grade.late_days.value().used, sheet.grade.late_days.value().left);
    }
    EXPECT_EQ(days, "2/1 0/2 0/0 1/0 ");
}

TEST(LateDays, ARosterThatIsUnclearAboutThemIsRefused) {
    const Files download{{on_day(17, "ann"), "10"}};
    for (const char* cell : {"-1", "1.5", "two", "1000"}) {
        EXPECT_THAT(grade_on_paper(download, terms_with(fmt::format("id,late_days\nann,{}\n", cell))).error,
                    HasSubstr("roster:2:5: error: expected a whole number of late days"));
    }
    for (const char* header : {"Slip days", "late days used", "late_day", "late_dyas"}) {
        EXPECT_THAT(grade_on_paper(download, terms_with(fmt::format("id,{}\nann,1\n", header))).error,
                    HasSubstr("may hold late days"));
    }
    EXPECT_EQ(grade_on_paper(download, terms_with("id,Last name,Lab day\nann,Lee,Mon\n")).scores(), "ann=8");
}

bool reaches_nobody(const Files& download, const Terms& terms) {
    const Settlement settlement(terms, origins_of(sort_on_paper(download).uploads), "hw");
    return late_policy_reaches_nobody(terms, settlement.enrolment());
}

TEST(ClassTimes, ALatePolicyReachesNobodyWhereNothingCouldShowLateness) {
    const Files plain{{"ann/main.sh", "10"}, {"bo/main.sh", "10"}};
    const Terms late{.due = due(), .late = tenth_a_day};
    EXPECT_TRUE(reaches_nobody(plain, late));
    EXPECT_TRUE(reaches_nobody({{"Ann Lee_1_assignsubmission_file/main.sh", "10"}}, late));
    EXPECT_TRUE(reaches_nobody({{"lee_ann101_question_7_901_main.sh", "10"}}, late));

    EXPECT_FALSE(reaches_nobody({{"leeann_101_901_main.sh", "10"}}, late));
    EXPECT_FALSE(reaches_nobody(plain, {.due = due()}));
    EXPECT_FALSE(reaches_nobody(plain, {.due = due(), .late = tenth_a_day, .is_all_on_time = true}));
    EXPECT_FALSE(reaches_nobody(plain, terms_with("id,name\n", "id,submitted\nbo,2027-01-16 9:00\n")));
}

TEST(ClassTimes, AllOnTimeNamesWhomItSpared) {
    const PaperGrades grades = grade_on_paper({{on_day(17, "ann"), "10"}, {on_day(15, "bo"), "10"}},
                                              {.due = due(), .late = tenth_a_day, .is_all_on_time = true});
    EXPECT_EQ(grades.scores(), "ann=10 bo=10");
    EXPECT_THAT(grades.said(), HasSubstr("as --all-on-time says: ann\n"));
}

TEST(ClassTimes, AZonedTimeInTheOverridesNeedsTheCoursesZone) {
    Terms terms =
        terms_with("id,name\n", "id,submitted\nann,2027-01-16T05:30Z\nbo,2027-01-16 07:30:00 +0100\n");
    const auto unknown = [](std::chrono::sys_seconds) { return std::nullopt; };
    EXPECT_THROW(zoned_times_in(terms.overrides.value(), unknown), InputError);

    terms.zoned_times = zoned_times_in(terms.overrides.value(), [](std::chrono::sys_seconds) { return -6h; });
    EXPECT_EQ(grade_on_paper({{"ann/main.sh", "10"}, {"bo/main.sh", "10"}}, terms).scores(), "ann=10 bo=9");
}

TEST(ClassTimes, MoodlesDatesAreReadInManyLanguages) {
    for (const char* text : {"пятница, 15 января 2027, 21:05", "15 Ocak 2027, Cuma, 21:05",
                             "perjantai, 15. tammikuuta 2027, 21.05", "divendres, 15 de gener 2027, 21:05",
                             "Jumat, 15 Januari 2027, 21:05", "пʼятниця, 15 січня 2027, 21:05"}) {
        EXPECT_EQ(parse_lms_time(text), parse_local_time("2027-01-15 21:05")) << text;
    }
    EXPECT_EQ(parse_lms_time("dijous, 15 d’abril 2027, 21:05"), parse_local_time("2027-04-15 21:05"));
    EXPECT_EQ(parse_lms_time("lun, 15 mar 2027, 21:05"), parse_local_time("2027-03-15 21:05"));
    EXPECT_FALSE(parse_lms_time("15 listopada 2027, 21:05"));
}

TEST(ClassTimes, AWorksheetsTimesAreFoundByTheirPlaceUnderAnyHeaders) {
    Terms terms{.due = due(), .late = tenth_a_day, .gradebook_column = "Nota"};
    terms.gradebook = {.name = "sheet",
                       .bytes =
                           "Identificador,Nombre,Estado,Nota,Máxima,Cambio,Entrega,Calificación,Comentarios\n"
                           "Participante 1,Ann Lee,,,10,Sí,\"sábado, 16 de enero de 2027, 09:05\",-,\n"
                           "Participante 2,Bo Kim,,,10,Sí,\"viernes, 15 de enero de 2027, 09:05\",-,\n"};
    const PaperGrades grades = grade_on_paper(
        {{"Ann Lee_1_assignsubmission_file/main.sh", "10"}, {"Bo Kim_2_assignsubmission_file/main.sh", "10"}},
        terms);
    EXPECT_EQ(grades.scores(), "1=9 2=10");
    EXPECT_THAT(grades.gradebook, HasSubstr(",-,Score: 10 out of 10. "));
}

} // namespace
} // namespace usbox::testing
