#include "harness/judge/dialogue_verdict.hpp"
#include "harness/supervisor/blocked_call.hpp"
#include "harness/supervisor/screen.hpp"
#include "tests/unit/property.hpp"

#include <csignal>

#include <fmt/core.h>
#include <sys/syscall.h>

namespace usbox::testing {
namespace {

using Steps = std::vector<DialogueStep>;

// Within a property: gives `text` to `take` in pieces of any size.
void in_pieces(std::string_view text, const std::function<void(std::string_view)>& take) {
    while (!text.empty()) {
        const auto size = *rc::gen::inRange<std::size_t>(1, text.size() + 1);
        take(text.substr(0, size));
        text.remove_prefix(size);
    }
}

std::string typed(Typist& typist, Wait wait = Wait::for_nothing_else, bool echoes = true) {
    const std::optional<Keys> keys = typist.answer(wait, echoes);
    if (!keys) {
        return "(nothing)";
    }
    return keys->ends_input ? "(end)" : keys->line;
}

TEST(Screen, ShowsWhatAPersonWouldRead) {
    EXPECT_EQ(Screen().show("\x1b[1;31mred\x1b[0m\r\n\x1b]0;title\a\x1b(B\x1b[?25la\rb\x1b]unclosed\nc"),
              "red\na\rb\nc");
}

TEST(Screen, DoesNotDependOnHowTheBytesArrive) {
    for_all([] {
        const std::string bytes =
            text_from({"\x1b", "[", "]", "1;", "m", "\r", "\n", "\a", "\\", " ", "text"});
        Screen screen;
        std::string shown;
        in_pieces(bytes, [&](std::string_view piece) { shown += screen.show(piece); });
        RC_ASSERT(shown == Screen().show(bytes));
        RC_ASSERT(shown.find('\x1b') == std::string::npos);
    });
}

TEST(BlockedCalls, AreUntimedOnlyIfKnownToBe) {
    const auto is_untimed = [](long number, std::string_view arguments) {
        return parse_blocked_call(fmt::format("{} {} 0x7ffc 0x7f00\n", number, arguments)).is_untimed();
    };
    EXPECT_TRUE(is_untimed(SYS_read, "0x0 0x1 0x400 0x0 0x0 0x0"));
    EXPECT_TRUE(is_untimed(SYS_futex, "0x1 0x189 0x0 0x0 0x0 0xffffffff"));
    EXPECT_FALSE(is_untimed(SYS_futex, "0x1 0x189 0x0 0x7ffd10 0x0 0xffffffff"));
    EXPECT_TRUE(is_untimed(SYS_epoll_pwait, "0xd 0x1 0x400 0xffffffff 0x0 0x8"));
    EXPECT_FALSE(is_untimed(SYS_epoll_pwait, "0xd 0x1 0x400 0xffffffff00000064 0x0 0x8"));
    EXPECT_FALSE(is_untimed(SYS_clock_nanosleep, "0x0 0x0 0x1 0x0 0x0 0x0"));
    for (const char* text : {"running\n", "-1 0x7ffc 0x7f00\n", ""}) {
        EXPECT_FALSE(parse_blocked_call(text).is_untimed()) << text;
    }
}

TEST(InputTypist, TypesALineAtATimeAndThenTheEnd) {
    InputTypist typist("one\r\n\nlast");
    for (const char* line : {"one", "", "last", "(end)", "(end)"}) {
        EXPECT_EQ(typed(typist), line);
    }
    const std::string too_long(longest_typed_line + 1, 'x');
    InputTypist refusing(too_long);
    EXPECT_THROW(typed(refusing), std::runtime_error);
}

TEST(DialogueTypist, TheEchoOfALineIsNoAnswerToIt) {
    const Steps steps{SendLine{"5"}, ExpectText{"5"}};
    for_all([&] {
        const bool echoes = *rc::gen::arbitrary<bool>();
        const bool answers = *rc::gen::arbitrary<bool>();
        DialogueTypist typist(steps);
        typist.see("5 was printed before the question");
        RC_ASSERT(typed(typist, Wait::for_input, echoes) == "5");
        in_pieces(std::string(echoes ? "5\n" : "") + (answers ? "5\n" : "6\n"),
                  [&](auto piece) { typist.see(piece); });
        typist.see_end();
        RC_ASSERT(typist.is_complete() == answers);
    });
}

TEST(DialogueTypist, DoesNotDependOnHowTheTextArrives) {
    const Steps steps{ExpectText{"ab "}, ExpectMatch{Pattern("^b+$")}, ExpectMatch{Pattern(R"(a\s*)")},
                      ExpectText{"b\nb"}};
    for_all([&] {
        const std::string text = text_from({"a", "b", " ", "\n", "b\n"});
        DialogueTypist whole(steps);
        whole.see(text);
        whole.see_end();
        DialogueTypist piecemeal(steps);
        in_pieces(text, [&](std::string_view piece) { piecemeal.see(piece); });
        piecemeal.see_end();
        RC_ASSERT(piecemeal.is_complete() == whole.is_complete());
        if (!whole.is_complete()) {
            RC_ASSERT(piecemeal.unmet_step() == whole.unmet_step());
        }
    });
}

TEST(DialogueTypist, IgnoresWhatTheComparisonDoes) {
    const Steps steps{ExpectText{"Rows: "}, ExpectText{"#\n# #\n"}};
    const auto passes = [&](std::string_view text, const Comparison& comparison) {
        DialogueTypist typist(steps, comparison);
        typist.see(text);
        return typist.is_complete();
    };
    EXPECT_TRUE(passes("Rows:\n# \n# # \n", {}));
    EXPECT_FALSE(passes("Rows: # \n# # \n", {.mode = CompareMode::exact}));
    EXPECT_FALSE(passes("rows: #\n# #\n", {}));
    EXPECT_TRUE(passes("rows: #\n# #\n", {.ignore_case = true}));
}

TEST(DialogueTypist, APatternDoesNotMatchHalfALine) {
    const Steps steps{ExpectMatch{Pattern("Total: 5$")}};
    DialogueTypist typist(steps);
    typist.see("Total: 5");
    typist.see("0\n");
    typist.see_end();
    EXPECT_FALSE(typist.is_complete());
}

TEST(DialogueTypist, GivesUpOnlyWhenNothingElseCanHappen) {
    const Steps steps{ExpectText{"Height:"}, SendLine{"1"}};
    DialogueTypist typist(steps);
    typist.see("height: ");
    EXPECT_EQ(typed(typist, Wait::for_input), "(nothing)");
    EXPECT_FALSE(typist.has_finished());
    EXPECT_EQ(typed(typist), "(nothing)");
    EXPECT_TRUE(typist.has_finished());

    const Outcome stopped{.exit = Signalled{SIGKILL}, .was_killed = true};
    const StepVerdict found = judge_dialogue(typist, stopped, StepVerdict{.verdict = Verdict::runtime_error})
                                  .value_or(StepVerdict{});
    EXPECT_EQ(found.verdict, Verdict::wrong_answer);
    EXPECT_EQ(found.message, R"(the program should print "Height:", but it waited for input)");
    EXPECT_EQ(found.explanation.hint, "only letter case differs");
}

TEST(DialogueVerdict, OnceEveryStepIsMetOnlyALimitCounts) {
    const Steps steps{ExpectText{"done"}};
    DialogueTypist typist(steps);
    typist.see("done");
    EXPECT_FALSE(
        judge_dialogue(typist, {.exit = Signalled{SIGSEGV}}, StepVerdict{.verdict = Verdict::runtime_error}));
    EXPECT_FALSE(
        judge_dialogue(typist, {.exit = Exited{1}}, StepVerdict{.verdict = Verdict::sanitizer_error}));
    EXPECT_TRUE(judge_dialogue(typist, {.cause = Violation{.limit = Limit::memory}},
                               StepVerdict{.verdict = Verdict::memory_limit}));
}

} // namespace
} // namespace usbox::testing
