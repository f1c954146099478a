#include "harness/text/durations.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/numbers.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

TEST(Numbers, ADecimalReadsBackAsItWasWritten) {
    for_all([](double value) { RC_ASSERT(parse_decimal(fmt::format("{:+}", value)) == value); });
    for (const char* text : {"", "+-1", "1,5", " 1", "0x10", "inf", "nan", "1e999"}) {
        EXPECT_FALSE(parse_decimal(text)) << text;
    }
}

TEST(Numbers, AFractionIsTheDecimalOfTheSameText) {
    for_all([] {
        const std::string text = text_from({"0", "1", "7", "9", ".", "-", "e"}).substr(0, 5);
        if (const auto fraction = parse_fraction(text)) {
            RC_ASSERT(parse_decimal(text) ==
                      static_cast<double>(fraction->numerator) / static_cast<double>(fraction->denominator));
        } else {
            RC_ASSERT(!parse_decimal(text) || text.find_first_of("-e") != std::string::npos);
        }
    });
}

TEST(Numbers, APercentageIsAShareAndNeedsItsSign) {
    EXPECT_EQ(parse_percentage("12.5 %"), (Fraction{.numerator = 125, .denominator = 1000}));
    EXPECT_EQ(parse_percentage("150%"), (Fraction{.numerator = 150, .denominator = 100}));
    for (const char* text : {"10", "%", "-1%", "1%%"}) {
        EXPECT_FALSE(parse_percentage(text)) << text;
    }
}

TEST(Durations, APeriodNeedsAUnitUnlessItIsZero) {
    EXPECT_EQ(parse_period("0"), 0s);
    EXPECT_EQ(parse_period("day"), 24h);
    for (const char* text : {"15", "0.5", "", "-1d", "1e1d", "10000d", "1 week", "1h30m"}) {
        EXPECT_FALSE(parse_period(text)) << text;
    }
}

TEST(Durations, LimitsAndPeriodsAgreeOnTheUnitsThatTheyShare) {
    for_all([] {
        const int count = *rc::gen::inRange(0, 10'000);
        const auto [unit, length] =
            *rc::gen::element(std::pair("s", 1s), std::pair(" M", 60s), std::pair("min ", 60s));
        const std::string text = fmt::format("{}{}", count, unit);
        RC_ASSERT(parse_period(text) == count * length);
        RC_ASSERT(parse_limit_time(text) == count * length);
        RC_ASSERT(parse_limit_time(std::to_string(count)) == count * 1s);
    });
}

TEST(Globs, EachOptionChangesOneRule) {
    EXPECT_FALSE(name_matches("*.C", "a.c"));
    EXPECT_TRUE(name_matches("*.C", "a.c", {.ignore_case = true}));
    EXPECT_TRUE(name_matches("*", ".a/b"));
    EXPECT_FALSE(name_matches("*", ".a", {.skip_dot_files = true}));
    EXPECT_FALSE(name_matches("*", "a/b", {.stop_at_slash = true}));
    EXPECT_TRUE(name_matches("a", "a/b", {.include_beneath = true}));
    EXPECT_TRUE(names_case("t[1]", "t[1]"));
}

TEST(Globs, MatchingAPathAgreesWithListingTheFolder) {
    const Workspace files;
    const std::vector<std::string> paths{"a", ".a", "ab", "b/a", "b/.b/a", "b/b/ab", ".b/a"};
    for (const std::string& path : paths) {
        files.write(path, "");
    }
    for_all([&] {
        const auto part = rc::gen::element<std::string>("*", "**", "a*", "?", "[ab]", "b", ".?", "a");
        std::string pattern = *part;
        for (int more = *rc::gen::inRange(0, 3); more > 0; --more) {
            pattern += "/" + *part;
        }
        const auto listed = Globber().glob(files / "", pattern);
        for (const std::string& path : paths) {
            RC_ASSERT(glob_matches(pattern, path) ==
                      (std::ranges::count(listed, std::filesystem::path(path)) > 0));
        }
    });
}

} // namespace
} // namespace usbox::testing
