#include "harness/text/repeats.hpp"

#include "harness/text/diagnostics.hpp"
#include "reports/summary.hpp"
#include "tests/unit/planned_suite.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

TEST(Repeats, MessagesThatAreAlikeAtOnePlaceAreOneMistake) {
    const auto mistakes = fold_repeats({{{}, R"(cannot use "a": gone; did you mean "A"?)"},
                                        {{}, R"(cannot use "b;c": gone)"},
                                        {{}, R"("d" is no file)"}});
    ASSERT_EQ(mistakes.size(), 2);
    EXPECT_EQ(mistakes[0].repeats, "");
    EXPECT_EQ(mistakes[1].repeats, R"(likewise for "b;c")");
}

TEST(Repeats, TheSameMessageAtThreePlacesIsOneMistake) {
    MarkedMessages messages{{{.line = 1}, "no program"}, {{.line = 4}, "no program"}};
    EXPECT_EQ(fold_repeats(messages).size(), 2);
    messages.emplace(Mark{.line = 8}, "no program");
    const auto mistakes = fold_repeats(messages);
    ASSERT_EQ(mistakes.size(), 1);
    EXPECT_EQ(mistakes[0].repeats, "likewise on lines 5, 9");
}

TEST(Repeats, TenDifferentSlipsStayApartButMoreAreOneMistake) {
    MarkedMessages messages;
    for (std::size_t line = 0; line < 10; ++line) {
        messages.emplace(Mark{.line = line}, fmt::format(R"(unknown key "k{}")", line));
    }
    EXPECT_EQ(fold_repeats(messages).size(), 10);
    messages.emplace(Mark{.line = 10}, R"(unknown key "last")");
    const auto mistakes = fold_repeats(messages);
    ASSERT_EQ(mistakes.size(), 1);
    EXPECT_EQ(mistakes[0].repeats, "likewise on lines 2, 3, 4, 5, 6 and 5 more");
}

TEST(Repeats, TheFirstMessageIsAlwaysShownAndTheRestStayInOrder) {
    for_all([] {
        MarkedMessages messages;
        for (int count = *rc::gen::inRange(1, 40); count > 0; --count) {
            messages.emplace(Mark{.line = *rc::gen::inRange<std::size_t>(0, 20)},
                             text_from({"\"", ";", "a", "1"}).substr(0, 4));
        }
        const auto mistakes = fold_repeats(messages);
        RC_ASSERT(mistakes.at(0).message == messages.begin()->second);
        RC_ASSERT(std::ranges::is_sorted(mistakes, {}, &FoldedMessage::mark));
    });
}

TestResult unjudged(const std::string& name, const std::string& message) {
    return {{.name = name, .status = Status::error, .verdict = Verdict::harness_error, .message = message}};
}

TEST(OneCause, TestsThatFailInTheSameWordsAreShownOnce) {
    const Sheet sheet{.tests = {unjudged("a", "no python3"), unjudged("b", "no disk"),
                                unjudged("c", "no python3"), unjudged("d", "no python3")}};
    const std::string text = failures_text({}, {}, sheet);
    EXPECT_EQ(text.find("no python3"), text.rfind("no python3"));
    EXPECT_THAT(text, AllOf(HasSubstr("likewise: c, d"), HasSubstr("no disk")));
}

TEST(OneCause, StudentsWhoAreHeldByOneFaultAreShownOnce) {
    Report report{.kind = Report::Kind::grade};
    for (const char* id : {"ann", "bo", "cy"}) {
        report.sheets.push_back({.id = id, .tests = {unjudged("a", "no python3")}});
    }
    EXPECT_THAT(summary_text({}, report, 0), HasSubstr("likewise: bo, cy"));
}

class OneMistake : public ::testing::Test {
protected:
    OneMistake() {
        for (int number = 10; number < 34; ++number) {
            files.write(fmt::format("d/{}.in", number), "");
        }
    }

    [[nodiscard]] std::string errors_in(const std::string& yaml) const {
        try {
            const PlannedSuite loaded(files, yaml);
        } catch (const InputError& error) {
            return error.what();
        }
        return "none";
    }

    Workspace files;
};

TEST_F(OneMistake, MissingAnswersAreOneErrorWithItsRemedy) {
    EXPECT_THAT(errors_in("tests: [{name: d, run: [cat], cases: d/*.in}]"),
                AllOf(HasSubstr(R"(24 cases have no answer: "d/10.in")"), HasSubstr("--update-expected"),
                      HasSubstr("1 error in")));
}

TEST_F(OneMistake, AFileThatEveryCaseLacksIsOneError) {
    EXPECT_THAT(
        errors_in("tests: [{name: d, run: [cat], cases: d/*.in, expect: {stdout: {file: 'd/${stem}.exp'}}}]"),
        AllOf(HasSubstr(R"(likewise for "d/11.exp")"), HasSubstr("1 error in")));
}

TEST_F(OneMistake, AGlobThatMatchesTheAnswersTooIsOneError) {
    for (int number = 10; number < 34; ++number) {
        files.write(fmt::format("d/{}.ans", number), "");
    }
    EXPECT_THAT(errors_in("tests: [{name: d, run: [cat], cases: d/*}]"),
                AllOf(HasSubstr("match only the inputs"), HasSubstr("1 error in")));
}

TEST_F(OneMistake, WhatEveryTestLacksIsOneError) {
    EXPECT_THAT(errors_in("defaults: {args: [x]}\ntests:\n- {name: a}\n- {name: b}\n- {name: c}\n"),
                AllOf(HasSubstr("likewise on lines 4, 5"), HasSubstr("1 error in")));
}

} // namespace
} // namespace usbox::testing
