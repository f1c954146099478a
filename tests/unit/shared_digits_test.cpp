#include "harness/compare/shared_digits.hpp"

#include "harness/compare/tolerance.hpp"
#include "tests/unit/property.hpp"

namespace usbox::testing {
namespace {

// Far enough from both ends of the text for whole blocks to be read.
std::string padded(const std::string& token) {
    const std::string filler = " filler filler filler filler filler filler ";
    return filler + token + filler;
}

bool passes_unconverted(const std::string& expected, const std::string& actual,
                        const Comparison& comparison) {
    const std::string left_text = padded(expected);
    const std::string right_text = padded(actual);
    std::size_t left = common_prefix(left_text, right_text, false);
    std::size_t right = left;
    return SharedDigits(comparison).pass(left_text, left_text.find(expected), left, right_text, right);
}

TEST(SharedDigits, ShowThatRoundedNumbersAreClose) {
    EXPECT_TRUE(passes_unconverted("-3.141592653", "-3.1415927", {.absolute_tolerance = 1e-6}));
    EXPECT_TRUE(passes_unconverted("31415.926", "31415.92", {.relative_tolerance = 1e-6}));
    EXPECT_FALSE(passes_unconverted("31415.936", "31415.92", {.relative_tolerance = 1e-6}));
    EXPECT_FALSE(passes_unconverted("00000.926", "00000.92", {.relative_tolerance = 1e-6}));
    EXPECT_FALSE(passes_unconverted("3.141592653e9", "3.1415927e9", {.absolute_tolerance = 1e-6}));
    EXPECT_FALSE(passes_unconverted("3.141592653", "3.1415927", {}));
}

TEST(SharedDigits, ChangeNoVerdict) {
    for_all([] {
        const auto digits = [](int most) {
            const auto count = static_cast<std::size_t>(*rc::gen::resize(100, rc::gen::inRange(0, most)));
            return *rc::gen::container<std::string>(count, rc::gen::element('0', '0', '1', '5', '9'));
        };
        const auto ending = rc::gen::element<std::string>("", "", "", "", "e3", "x", ".5");
        for (int round = 0; round < 20; ++round) {
            const std::string shared = *rc::gen::element<std::string>("", "", "-", "+", "x", "1.") +
                                       digits(round == 0 ? 20 : 5) + "." + digits(round == 1 ? 20 : 8);
            const std::string expected = shared + digits(round == 2 ? 20 : 4) + *ending;
            const std::string actual = shared + digits(4) + *ending;
            Comparison comparison{.mode = CompareMode::tokens};
            const double tolerance = *rc::gen::element(0.0, 1e-18, 1e-6, 9e-5, 1e-3, 0.02, 1.0, 30.0);
            (round % 2 == 0 ? comparison.absolute_tolerance : comparison.relative_tolerance) = tolerance;
            const bool is_close = expected == actual || within_tolerance(expected, actual, comparison);
            RC_ASSERT(!find_difference(padded(expected), padded(actual), comparison).has_value() == is_close);
        }
    });
}

} // namespace
} // namespace usbox::testing
