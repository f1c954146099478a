#include "harness/runner/text_budget.hpp"
#include "harness/text/clean_text.hpp"
#include "harness/text/strings.hpp"
#include "tests/unit/property.hpp"

#include <numeric>

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using namespace std::literals;

TEST(CleanText, GivesBackATextThatWasSavedWithCrlfOrAMark) {
    for_all([] {
        const std::string text =
            "first\n" + text_from({"a", " ", "\t", "\n", "\xc3\xa9", "\xe9", "\x1b[0m", "\rb"});
        std::string saved(*rc::gen::element(""sv, byte_order_mark));
        for (const char byte : text) {
            saved += byte == '\n' ? "\r\n" : std::string(1, byte);
        }
        RC_ASSERT(may_need_cleaning(saved));
        RC_ASSERT(clean_text(saved).value_or("") == text);
        RC_ASSERT(!clean_text(text).has_value());
    });
}

TEST(CleanText, LeavesWhatIsNotText) {
    for (const std::string_view bytes : {"\x89PNG\r\n\x1a\n"sv, "a\r\n\0"sv,
                                         "\xff\xfe"
                                         "a\0\r\0\n\0"sv,
                                         ""sv}) {
        EXPECT_EQ(clean_text(bytes), std::nullopt) << visible(bytes);
    }
    EXPECT_EQ(clean_text("P5\n2 2\n255\n\x80\r\n\x90"), std::nullopt);
    EXPECT_EQ(clean_text("P5 is a pupil\r\n"), "P5 is a pupil\n");
    EXPECT_EQ(clean_text(byte_order_mark), "");
}

TEST(CleanText, TellsUtf16FromBytesThatOnlyStartLikeIt) {
    EXPECT_TRUE(is_utf16_text("\xff\xfeo\0k\0"sv));
    EXPECT_TRUE(is_utf16_text("\xfe\xff\0o\0\n"sv));
    EXPECT_FALSE(is_utf16_text("\xff\xfe\0\1\2\3"sv));
    EXPECT_FALSE(is_utf16_text("\xff\xfe"sv));
}

TEST(Excerpts, AreBoundedByWhatTheyShow) {
    for_all([] {
        const std::string bytes = text_from({"a", "\n", "\0"s, "\xff", "\xe2\x80\xae", "\xf0\x9f\x98\x80"});
        const auto limit = *rc::gen::inRange<std::size_t>(32, 200);
        const std::string shown = excerpt(bytes, limit);
        RC_ASSERT(shown.size() <= limit + "\n[1000 bytes left out]\n"sv.size());
        RC_ASSERT(visible(shown) == shown);
        const std::string shorter = shortened(shown, limit);
        RC_ASSERT(shorter.size() <= limit);
        RC_ASSERT(visible(shorter) == shorter);
    });
}

TEST(TextBudget, CutsNoMoreThanItMust) {
    for_all([] {
        const auto sizes =
            *rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, 5000));
        const auto budget = *rc::gen::inRange<std::size_t>(0, 50'000);
        const auto total_at = [&](std::size_t limit) {
            return std::transform_reduce(sizes.begin(), sizes.end(), std::size_t{0}, std::plus(),
                                         [&](std::size_t size) { return std::min(size, limit); });
        };
        const std::size_t limit = fair_size(sizes, budget);
        RC_ASSERT(total_at(limit) <= budget);
        if (limit != SIZE_MAX) {
            RC_ASSERT(total_at(limit + 1) > budget);
        }
    });
}

TEST(TextBudget, AFloodKeepsItsEndsAndLeavesShortTextsWhole) {
    const std::string flood = "start" + std::string(4000, 'y') + "end";
    std::deque<TestEvidence> tests(30, {.output = flood, .errors = flood});
    tests.push_back({.output = std::string(500, 'x')});
    keep_within_budget(tests);
    EXPECT_EQ(tests.back().output, std::string(500, 'x'));
    EXPECT_THAT(tests.front().output, ::testing::MatchesRegex("starty+\n.the middle is left out.\ny+end"));
    EXPECT_LE(60 * tests.front().errors.size() + 500, submission_text_budget);
}

} // namespace
} // namespace usbox::testing
