#include "harness/compare/diff.hpp"
#include "harness/compare/near_miss.hpp"
#include "harness/compare/post_mortem.hpp"
#include "harness/text/strings.hpp"
#include "reports/wording.hpp"
#include "tests/unit/presets.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <csignal>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

const Comparison exactly{.mode = CompareMode::exact};
const Comparison by_tokens{.mode = CompareMode::tokens};

std::string cause(std::string_view expected, std::string_view actual, const Comparison& comparison = {}) {
    return near_miss(find_difference(expected, actual, comparison).value(), expected, actual, comparison);
}

std::string diff(std::string_view expected, std::string_view actual, const Comparison& comparison = {},
                 const TerminalStyle& style = {}) {
    Diff found =
        diff_around(find_difference(expected, actual, comparison).value(), expected, actual, comparison);
    found.subject = "stdout";
    return diff_text({.explanation = std::make_shared<Explanation>(Explanation{.diff = found})}, style);
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) {
        all += text;
    }
    return all;
}

TEST(NearMiss, NamesWhitespaceAndLetterCase) {
    EXPECT_EQ(cause("a b\nc\n", "a  b c\n"), "only whitespace differs");
    EXPECT_EQ(cause("a\n", "a", exactly), "only whitespace differs, at the very end");
    EXPECT_THAT(cause("a\nb\n", "a\r\nb\r\n", exactly), HasSubstr("CRLF"));
    EXPECT_EQ(cause("\xef\xbb\xbfYes\r\nNo\r\n", "YES\nno\n"), "only letter case differs");
    EXPECT_EQ(cause("a b", "A  B"), "only whitespace and letter case differ");
}

TEST(NearMiss, NamesPromptsAndDebugLines) {
    EXPECT_EQ(cause("3\n", "Enter two numbers: 3\n"),
              R"(what was expected is there, but with an extra prompt or label: "Enter two numbers: ")");
    EXPECT_EQ(
        cause("1\n2\n", "debug 0\n1\ndebug 1\n2\nbye\n"),
        R"(what was expected is there, but with an extra line, such as a prompt or debug line: "debug 0", and 2 more)");
    EXPECT_THAT(cause("1 2\n", "n? 1 2\n", by_tokens), HasSubstr("extra prompt"));
}

TEST(NearMiss, NamesWhatIsMissingOrMisplaced) {
    EXPECT_EQ(cause("1\n2\n3\n", "1\n"),
              "the output is cut short: it is right as far as it goes, to line 1 of 3");
    EXPECT_THAT(cause("1 2 3", "1 2"), HasSubstr("cut short"));
    EXPECT_THAT(cause("one\r\ntwo\r\nthree\r\n", "one\ntw"), HasSubstr("cut short"));
    EXPECT_EQ(cause("1\n", "\n"), "the output is empty");
    EXPECT_EQ(cause("a\nb\nc\n", "a\nc\n"), R"(right but for the missing "b")");
    EXPECT_EQ(cause("a\nb\nc\n", "c\r\na\r\nb\r\n"), "the right lines, but in another order");
}

TEST(NearMiss, SaysHowFarNumbersAreOff) {
    EXPECT_EQ(cause("sum 10\n", "sum 11\n"), "one number is off by 1");
    EXPECT_EQ(cause("123\n", "12\n"), "one number is off by 111");
    EXPECT_EQ(cause("x=3.1416, y=2\n", "x=3.14, y=2.0001\n"),
              "2 numbers are off by up to 0.0016 (relative error 0.00051)");
    EXPECT_EQ(cause("3\n", "3.0\n"), "the numbers are right, but written in another format");
    EXPECT_EQ(cause("1 2\n", "1.001 2.5\n", {.mode = CompareMode::tokens, .absolute_tolerance = 0.01}),
              "one number is off by 0.5");
}

TEST(NearMiss, NamesACharacterThatLooksRight) {
    EXPECT_THAT(cause("it's", "it’s"), HasSubstr("the output has the special character U+2019"));
    EXPECT_THAT(cause("42\n", "42\0\n"s), HasSubstr("\\x00"));
}

TEST(NearMiss, ClaimsNothingForAnswersThatAreSimplyWrong) {
    EXPECT_EQ(cause("yes\n", "no\n"), "");
    EXPECT_EQ(cause("a\na\nb\n", "a\nb\nb\n"), "");
    EXPECT_EQ(cause("100000000000000000001\n", "100000000000000000002\n"), "");
    EXPECT_EQ(cause("да\n", "no\n"), "");
    EXPECT_EQ(cause("1\n25\n3\n", "1\n2\n"), "");
    EXPECT_EQ(cause("", "noise\n"), "");
}

TEST(NearMiss, CopesWithHugeOutputs) {
    const std::string lines = repeated("12345\n", 1'000'000);
    EXPECT_THAT(cause(lines + "end\n", lines + "debug\nend\n"), HasSubstr("debug line"));
    EXPECT_EQ(cause(repeated("x", 4'000'000), lines), "");
    EXPECT_EQ(cause(lines, repeated(" ", 1'000'000) + "\ny\n"), "");
    EXPECT_LT(diff(repeated("x", 4'000'000), lines).size(), 1000);
}

TEST(Diff, AlignsLinesAndPointsAtTheColumn) {
    EXPECT_EQ(diff("a\nb\nc\nd e\nf\ng\nh\n", "a\nb\nc\nd  e\nextra\nf\ng\nh\n"),
              R"(stdout, line 4, column 3 (- expected, + got)
  2 | b
  3 | c
- 4 | d e
+ 4 | d ·e
    |   ^
+ 5 | extra
  6 | f
)");
}

TEST(Diff, PairsLinesThatEndEarlyOrRepeatTheirNeighbour) {
    EXPECT_THAT(diff("1 2 3\n", "1 2\n", by_tokens),
                HasSubstr("line 1, column 4 (- expected, + got)\n- 1 | 1 2 3\n+ 1 | 1 2\n"));
    EXPECT_THAT(diff("1\n2\n3\n", "2\n2\n3\n"), HasSubstr("- 1 | 1\n+ 1 | 2\n    | ^\n  2 | 2\n"));
    EXPECT_THAT(diff("\xef\xbb\xbf日本x\n", "日本y\n"), HasSubstr("- 1 | 日本x\n+ 1 | 日本y\n    |     ^\n"));
}

TEST(Diff, ShowsInvisibleBytes) {
    EXPECT_THAT(diff("é b\n", "é\u00a0b\n"),
                AllOf(HasSubstr("column 2"), HasSubstr("- 1 | é·b\n+ 1 | é\\u{00a0}b\n")));
    EXPECT_THAT(diff("a\n", "a\r\n", exactly), HasSubstr("+ 1 | a\\r\n"));
    EXPECT_THAT(diff("a\n", "a", exactly), HasSubstr("- 1 | a\\n\n+ 1 | a\n"));
}

TEST(Diff, KeepsTheFaultOfALongLineInSightAtSixtyColumns) {
    const std::string start = repeated("1 ", 500);
    EXPECT_EQ(diff(start + "7 " + start, start + "8 " + start, by_tokens, {.width = 51}),
              R"(stdout, line 1, column 1001 (- expected, + got)
- 1 | ...1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 7 1 1 1 1...
+ 1 | ...1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 8 1 1 1 1...
    |                                  ^
)");
}

TEST(Diff, IsShortVisibleAndShowsADifferenceForAnyTexts) {
    for_all([] {
        const std::vector<std::string> pieces{"a",  "A", "1",    "1.5",  " ",  "\n",          "\r\n",
                                              "\t", "é", "\xc3", "\x1b", ": ", "\xef\xbb\xbf"};
        const std::string expected = text_from(pieces);
        const std::string actual =
            expected.substr(0, *rc::gen::inRange<std::size_t>(0, expected.size() + 1)) + text_from(pieces);
        const Comparison comparison{.mode = static_cast<CompareMode>(*rc::gen::inRange(0, 4)),
                                    .ignore_case = *rc::gen::arbitrary<bool>(),
                                    .exact_spaces = *rc::gen::arbitrary<bool>()};
        if (find_difference(expected, actual, comparison)) {
            const std::string text = cause(expected, actual, comparison) + diff(expected, actual, comparison);
            RC_ASSERT(visible(text) == text);
            RC_ASSERT(std::ranges::count(text, '\n') <= 18);
            RC_ASSERT(text.find("\n- ") != std::string::npos || text.find("\n+ ") != std::string::npos);
        }
    });
}

std::string crash(Exit exit, std::string_view errors, Bytes memory = mebibytes(1)) {
    static const std::vector<LastWords> signs = last_words_of(preset_languages());
    return post_mortem({.exit = exit, .usage = {.memory = memory}}, {}, errors, signs);
}

TEST(PostMortem, TellsAStackOverflowFromABadPointer) {
    EXPECT_THAT(crash(Signalled{SIGSEGV}, "", mebibytes(65)), StartsWith("likely a stack overflow"));
    EXPECT_THAT(crash(Signalled{SIGSEGV}, "", mebibytes(300)), StartsWith("a segmentation fault"));
    EXPECT_THAT(crash(Signalled{SIGFPE}, ""), HasSubstr("by zero"));
    EXPECT_EQ(crash(Exited{1}, "usage: sum A B\n"), "");
}

TEST(PostMortem, QuotesEachRuntimesLastWords) {
    EXPECT_EQ(crash(Exited{1}, "Traceback (most recent call last):\n  File \"a.py\", line 1\n    "
                               "x[3]\nIndexError: out of range\n"),
              "an uncaught exception: IndexError: out of range");
    EXPECT_EQ(crash(Exited{1},
                    "Exception in thread \"main\" java.lang.NullPointerException\n\tat A.main(A.java:1)\n"),
              "an uncaught exception: java.lang.NullPointerException");
    EXPECT_EQ(crash(Signalled{SIGABRT},
                    "terminate called after throwing an instance of 'std::out_of_range'\n  what():  at\n"),
              "an uncaught exception: 'std::out_of_range' what(): at");
    EXPECT_EQ(crash(Exited{1}, "TypeError: x is not a function\n    at main (/box/a.js:1:1)\n"),
              "an uncaught exception: TypeError: x is not a function");
    EXPECT_EQ(crash(Exited{101}, "thread 'main' panicked at a.rs:2:5:\nboom\n"), "a panic at a.rs:2:5: boom");
    EXPECT_THAT(crash(Exited{1}, "RecursionError: maximum recursion depth exceeded\n"),
                StartsWith("a stack overflow"));
}

} // namespace
} // namespace usbox::testing
