// Choosing among readings, repairing files, finding a main class, and settling doubts.

#include "harness/build/class_file.hpp"
#include "harness/score/doubts.hpp"
#include "harness/suite/choose_reading.hpp"
#include "harness/suite/repair.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::string_literals;

// The chosen one, and how many were tried.
std::pair<std::size_t, int> choose(const std::vector<ReadingTrial>& trials) {
    int tried = 0;
    const std::size_t chosen = choose_reading(trials.size(), [&](std::size_t index) {
        ++tried;
        return trials[index];
    });
    return {chosen, tried};
}

TEST(Readings, TheFirstThatStartsIsTakenOrElseTheFirstThatFails) {
    using enum ReadingTrial;
    using Choice = std::pair<std::size_t, int>;
    EXPECT_EQ(choose({starts, starts}), Choice(0, 1));
    EXPECT_EQ(choose({fails, unusable, starts, starts}), Choice(2, 3));
    EXPECT_EQ(choose({unusable, fails, fails}), Choice(1, 3));
    EXPECT_EQ(choose({fails, unjudged, starts}), Choice(1, 2));
}

TEST(Repairs, GiveUtf8WithLineFeedsAndLeaveGoodTextAlone) {
    EXPECT_EQ(repaired(Repair::encoding, "caf\xe9"), "café");
    EXPECT_EQ(repaired(Repair::encoding, "\xff\xfe\xe9\0\x3d\xd8\0\xde"s), "é\U0001f600");
    EXPECT_EQ(repaired(Repair::encoding, "café"), "café");
    EXPECT_EQ(repaired(Repair::bom, "\xef\xbb\xbfx"), "x");
    EXPECT_EQ(repaired(Repair::crlf, "a\r\nb\rc\r\n"), "a\nb\rc\n");
}

// Of `class A` in B.java, with a long among its constants and a main method that has these flags.
std::string class_bytes(char flags) {
    return "\xca\xfe\xba\xbe\0\0\0\x3d\0\x09"s + "\1\0\3p/A"s + "\7\0\1"s + "\5zzzzzzzz" + "\1\0\4main"s +
           "\1\0\x16([Ljava/lang/String;)V"s + "\1\0\nSourceFile"s + "\1\0\6B.java"s +
           "\0\0\0\2\0\0\0\0\0\0"s + "\0\1\0"s + flags + "\0\5\0\6\0\0"s + "\0\1\0\7\0\0\0\2\0\x08"s;
}

TEST(ClassFiles, TellTheirNameSourceAndMainMethod) {
    const ClassFile type = parse_class_file(class_bytes(9)).value();
    EXPECT_EQ(type.name, "p.A");
    EXPECT_EQ(type.source, "B.java");
    EXPECT_TRUE(type.has_main);
    EXPECT_FALSE(parse_class_file(class_bytes(1)).value().has_main);
}

TEST(ClassFiles, ThatAreCutShortAreRefusedWhateverElseIsWrong) {
    for_all([] {
        std::string bytes = class_bytes(9);
        const std::size_t place = *rc::gen::inRange<std::size_t>(0, bytes.size());
        RC_ASSERT(!parse_class_file(bytes.substr(0, place)));
        bytes[place] = *rc::gen::arbitrary<char>();
        RC_ASSERT(parse_class_file(bytes).value_or(ClassFile{}).name.size() < bytes.size());
    });
}

TEST(Doubts, HoldALowGradeAndAreOtherwiseDropped) {
    Findings findings;
    findings.note(Finding::Kind::files, "note");
    findings.note(Finding::Kind::unexplained, "unused");
    findings.note(Finding::Kind::guess, "guess");
    EXPECT_THAT(settle_doubts(findings, Standing::nothing).reviews(), ElementsAre("unused", "guess"));
    EXPECT_THAT(settle_doubts(findings, Standing::part).reviews(), ElementsAre("guess"));
    EXPECT_THAT(settle_doubts(findings, Standing::full).texts(), ElementsAre("note"));
}

TEST(Doubts, PointsForBuildingAloneAreNothing) {
    const TestResult built{{.status = Status::passed}, {.numerator = 1}, {.numerator = 1}};
    const TestResult passed{
        {.status = Status::passed, .exit = Exited{0}}, {.numerator = 1}, {.numerator = 1}};
    const TestResult failed{{.status = Status::failed, .exit = Exited{0}}, {}, {.numerator = 1}};
    EXPECT_EQ(standing_of({.tests = {built, failed}}), Standing::nothing);
    EXPECT_EQ(standing_of({.tests = {passed, failed}}), Standing::part);
    EXPECT_EQ(standing_of({.tests = {built, passed}}), Standing::full);
    EXPECT_EQ(standing_of({.builds = {{.verdict = Verdict::build_error}}, .tests = {passed, failed}}),
              Standing::nothing);
}

} // namespace
} // namespace usbox::testing
