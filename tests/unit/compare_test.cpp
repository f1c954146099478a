#include "harness/compare/compare.hpp"
#include "harness/os/file.hpp"
#include "harness/package/read_data.hpp"
#include "harness/text/pattern.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::string_literals;

std::string difference(std::string_view expected, std::string_view actual,
                       const Comparison& comparison = {}) {
    const auto found = find_difference(expected, actual, comparison);
    return found ? describe(*found, expected, actual, comparison) : "none";
}

Comparison within(std::optional<double> absolute, std::optional<double> relative) {
    return {.mode = CompareMode::tokens, .absolute_tolerance = absolute, .relative_tolerance = relative};
}

TEST(Compare, LinesForgivesOnlyLineEndsTrailingSpaceAndABom) {
    EXPECT_EQ(difference("1\r\n2\r\n", "1 \n2"), "none");
    EXPECT_EQ(difference("\xef\xbb\xbf"
                         "a\n",
                         "a\n\n \n"),
              "none");
    EXPECT_EQ(difference("a b\n", "a  b\n"), R"(line 1: expected "a b", got "a  b")");
    EXPECT_EQ(difference("a\nb\n", "a\n\nb\n"), R"(line 2: expected "b", got "")");
    EXPECT_EQ(difference("a\nb\n", "a\n"), R"(line 2: expected "b", got the end of the output)");
    EXPECT_EQ(difference("42\n", "42\n\0\0"s), R"(line 2: expected the end of the output, got "\x00\x00")");
}

TEST(Compare, ExactShowsTheLineEnd) {
    EXPECT_EQ(difference("a\n", "a", {.mode = CompareMode::exact}), R"(line 1: expected "a\n", got "a")");
    EXPECT_EQ(difference("a\n", "A\n", {.mode = CompareMode::exact, .ignore_case = true}), "none");
}

TEST(Compare, UnorderedCountsEachLine) {
    const Comparison unordered{.mode = CompareMode::unordered};
    EXPECT_EQ(difference("a\nb\na\n", "b\na\na", unordered), "none");
    EXPECT_EQ(difference("a\nb\n", "a\na\n", unordered), R"(line 2: "a" comes once too often)");
    EXPECT_EQ(difference("a\nb\n", "b\n", unordered), R"(the line "a" is missing)");
}

TEST(Compare, EitherToleranceIsEnoughAndTheSignCounts) {
    EXPECT_NE(difference("-5.5", "5.5", within(0.5, 0.5)), "none");
    EXPECT_EQ(difference("1000", "+1.001e3", within(0.1, 0.01)), "none");
    EXPECT_EQ(difference("0", "0.05", within(0.1, 0.01)), "none");
    EXPECT_NE(difference("0", "0.05", within({}, 0.9)), "none");
    EXPECT_NE(difference("1", "1.0", {.mode = CompareMode::tokens}), "none");
}

TEST(Compare, RoundingDoesNotDecideAtTheVeryTolerance) {
    EXPECT_EQ(difference("1.0", "1.1", within(0.1, {})), "none");
    EXPECT_EQ(difference("1000.0", "999.7", within(0.3, {})), "none");
    EXPECT_EQ(difference("0", "1e-400", within(1e-9, {})), "none");
    EXPECT_NE(difference("1.0", "1.100000000001", within(0.1, {})), "none");
    EXPECT_NE(difference("9007199254740992", "9007199254740993", within(1e-6, {})), "none");
}

TEST(Compare, OnlyDecimalNumbersGetATolerance) {
    for (const char* token : {"nan", "inf", "0x1", "1x", "1e9999", "+-1", ""}) {
        EXPECT_NE(difference("1", token, within(1e300, 1e300)), "none") << token;
    }
    EXPECT_EQ(difference("nan", "nan", within(1, 1)), "none");
}

TEST(Compare, NumbersThatTouchPunctuationGetATolerance) {
    Comparison close{.mode = CompareMode::tokens, .absolute_tolerance = 0.01};
    for (const auto& [expected, actual] : {std::pair("[0.3,1.0]", "[0.30000000000000004,1]"),
                                           {"33.33%", "33.333%"},
                                           {"x=-0.001.", "x=+1e-3."},
                                           {"(3.0-4.0)", "(3-4.001)"},
                                           {"1:0.5", "1:0.501"},
                                           {"1,050.25", "1,050.251"},
                                           {"1,099.999", "1,100.00"},
                                           {"$.5", "$0.50"}}) {
        EXPECT_FALSE(find_difference(expected, actual, close)) << actual;
    }
    for (const auto& [expected, actual] : {std::pair("[0.3]", "(0.3)"),
                                           {"[0.3]", "[0.3]]"},
                                           {"[1]", "[-1]"},
                                           {"1,050", "1,50"},
                                           {"1,050.25", "1,50.25"},
                                           {"12:5", "12:05"},
                                           {"v1.10", "v1.1"},
                                           {"1.2.30", "1.2.3"},
                                           {"0.3", "0.3,"}}) {
        EXPECT_TRUE(find_difference(expected, actual, close)) << actual;
    }
    close.whole_tokens_only = true;
    EXPECT_TRUE(find_difference("33.33%", "33.333%", close));
}

TEST(Compare, TheFieldsOfADateOrATimeGetNoTolerance) {
    for (const auto& [expected, actual] : {std::pair("2027-01-15", "2028-01-15"),
                                           {"15/1/2027", "15/1/2028"},
                                           {"(12:30)", "(12:31)"},
                                           {"1000:0.5", "1001:0.5"}}) {
        EXPECT_NE(difference(expected, actual, within(1, 0.001)), "none") << actual;
    }
    EXPECT_EQ(difference("x:2027,-3/s", "x:2028,-4/s", within(1, {})), "none");
}

TEST(Compare, PunctuationBetweenNumbersChangesNothingAboutTheirTolerance) {
    for_all([](const std::vector<std::pair<std::int8_t, bool>>& numbers) {
        std::string expected = "(";
        std::string actual = "(";
        bool is_off = false;
        for (const auto& [number, is_far] : numbers) {
            const std::string separator = *rc::gen::element<std::string>(",", ";", ")(", "=", "%/", ":");
            expected += std::to_string(number) + ".5" + separator;
            actual += std::to_string(number) + (is_far ? ".6" : ".501") + separator;
            is_off = is_off || is_far;
        }
        const Comparison close{.mode = CompareMode::tokens, .absolute_tolerance = 0.01};
        RC_ASSERT(find_difference(expected, actual, close).has_value() == is_off);
    });
}

TEST(Compare, ALongLineIsShownWhereItDiffers) {
    const std::string start(5000, 'x');
    EXPECT_THAT(difference(start + "left", start + "right"),
                AllOf(HasSubstr("xleft\""), HasSubstr("got ...\"xxx")));
}

// The rules as the manual states them, written as simply as possible.
std::vector<std::string> plain_pieces(const std::string& text, CompareMode mode) {
    std::vector<std::string> pieces;
    std::istringstream stream(text);
    for (std::string piece; mode == CompareMode::tokens ? stream >> piece : std::getline(stream, piece);) {
        pieces.push_back(piece.substr(0, piece.find_last_not_of(" \t\r") + 1));
    }
    while (!pieces.empty() && pieces.back().empty()) {
        pieces.pop_back();
    }
    if (mode == CompareMode::unordered) {
        std::ranges::sort(pieces);
    }
    return mode == CompareMode::exact ? std::vector{text} : pieces;
}

TEST(Compare, AgreesWithThePlainRulesOnNearlyEqualTexts) {
    for_all([] {
        const std::vector<std::string> pieces{"a",  "b",  "1",    " ",   "\t",
                                              "\n", "\n", "\r\n", "\0"s, std::string(200, 'z')};
        const std::string expected = text_from(pieces);
        std::string actual = expected;
        for (int edit = *rc::gen::inRange(0, 3); edit > 0; --edit) {
            actual.replace(*rc::gen::inRange<std::size_t>(0, actual.size() + 1), *rc::gen::inRange(0U, 2U),
                           *rc::gen::elementOf(pieces));
        }
        for (const CompareMode mode :
             {CompareMode::lines, CompareMode::exact, CompareMode::tokens, CompareMode::unordered}) {
            RC_ASSERT(!find_difference(expected, actual, {.mode = mode}) ==
                      (plain_pieces(expected, mode) == plain_pieces(actual, mode)));
        }
    });
}

// Kattis's own vectors are not ours to distribute. Each folder has an answer, an output, flags and an exit
// code.
TEST(DefaultValidator, AgreesWithTheVectorsInUsboxTestValidatorVectors) {
    const char* folder = ::secure_getenv("USBOX_TEST_VALIDATOR_VECTORS");
    if (folder == nullptr || !std::filesystem::is_directory(folder)) {
        GTEST_SKIP() << "set USBOX_TEST_VALIDATOR_VECTORS";
    }
    int count = 0;
    for (const std::filesystem::path& vector : std::filesystem::directory_iterator(folder)) {
        const auto read = [&](const char* name) { return os::try_read(vector / name).value_or(""); };
        if (std::istringstream flags(read("args.txt")); is_directory(vector)) {
            const Comparison comparison =
                default_validator(std::vector(std::istream_iterator<std::string>(flags), {}));
            EXPECT_EQ(find_difference(read("judge.ans"), read("user.out"), comparison) ? "43" : "42",
                      read("expected_exit_code.txt").substr(0, 2))
                << vector;
            ++count;
        }
    }
    EXPECT_GE(count, 24);
}

TEST(Compare, TokensMayBeSpacedInAnyWay) {
    for_all([] {
        const auto tokens = *rc::gen::container<std::vector<std::string>>(
            rc::gen::element<std::string>("1", "12", "123456789012345678", "1x"));
        const auto spaced = [](const std::vector<std::string>& words) {
            std::string text;
            for (const std::string& word : words) {
                text += word + *rc::gen::element<std::string>(" ", " ", "\n", "\r\n", "  \t");
            }
            return text;
        };
        const std::string expected = spaced(tokens);
        std::string actual = spaced(tokens);
        RC_ASSERT(!find_difference(expected, actual, {.mode = CompareMode::tokens}));
        actual.insert(*rc::gen::inRange<std::size_t>(0, actual.size() + 1),
                      *rc::gen::element<std::string>(" ", "1"));
        RC_ASSERT(!find_difference(expected, actual, {.mode = CompareMode::tokens}) ==
                  (plain_pieces(actual, CompareMode::tokens) == tokens));
    });
}

TEST(Pattern, SearchesByLineAndExplainsAnError) {
    EXPECT_TRUE(Pattern("^b+$").found_in("a\nbb\nc"));
    EXPECT_FALSE(Pattern("(a+)+b").found_in(std::string(100000, 'a')));
    EXPECT_THROW(Pattern("a("), std::invalid_argument);
}

} // namespace
} // namespace usbox::testing
