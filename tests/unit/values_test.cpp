// The values that calls return: their encoding, their comparison, and what is said of a reply.

#include "harness/compare/call_reply.hpp"
#include "harness/compare/value_match.hpp"
#include "tests/unit/property.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::HasSubstr;
using Items = std::vector<std::string>;

std::string atom(char kind, std::string_view text) {
    return fmt::format("{}{}:{}", kind, text.size(), text);
}
std::string integer(std::int64_t number) {
    return atom('i', std::to_string(number));
}
std::string real(double number) {
    return atom('f', fmt::format("{}", number));
}
std::string container(char kind, std::string_view type, const Items& items) {
    return fmt::format("{}{};", atom(kind, type), fmt::join(items, ""));
}
std::string list(const Items& items) {
    return container('L', "list", items);
}
std::string tuple(const Items& items) {
    return container('L', "tuple", items);
}
std::string set(const Items& items) {
    return container('S', "set", items);
}

bool same(const std::string& expected, const std::string& actual, const Comparison& comparison = {}) {
    return values_match(parse_value(expected), parse_value(actual), comparison);
}

// `shape` decides the value, and `order` only the order in which its sets and maps are written.
std::string random_value(std::mt19937& shape, std::mt19937& order, int depth) {
    const auto choice = shape() % (depth == 0 ? 3 : 6);
    const auto number = static_cast<int>(shape() % 5);
    if (choice == 0) {
        return integer(number);
    }
    if (choice == 1) {
        return real(number / 2.0);
    }
    if (choice == 2) {
        return atom('s', std::string(static_cast<std::size_t>(number), ';'));
    }
    Items items;
    for (int index = 0; index < number; ++index) {
        const std::string key = choice == 5 ? integer(index) : "";
        items.push_back(key + random_value(shape, order, depth - 1));
    }
    if (choice == 3) {
        return list(items);
    }
    std::ranges::shuffle(items, order);
    return choice == 4 ? set(items) : container('M', "dict", items);
}

std::string random_value(unsigned shape_seed, unsigned order_seed) {
    std::mt19937 shape(shape_seed);
    std::mt19937 order(order_seed);
    return random_value(shape, order, 3);
}

TEST(Values, MatchThemselvesInAnyOrder) {
    for_all([](unsigned shape, unsigned one, unsigned other) {
        RC_ASSERT(same(random_value(shape, one), random_value(shape, other)));
    });
}

TEST(Values, StopMatchingWhenAnyIntegerChanges) {
    for_all([](unsigned shape, unsigned order) {
        const std::string expected = list({random_value(shape, order), integer(1)});
        for (std::size_t at = expected.find("i1:"); at != std::string::npos;
             at = expected.find("i1:", at + 1)) {
            std::string actual = expected;
            actual[at + 3] = '9';
            RC_ASSERT(!same(expected, actual));
            RC_ASSERT(!same(actual, expected));
        }
    });
}

TEST(Values, AnyTextIsAValueOrIsRefused) {
    for_all([] {
        const std::string text = text_from(
            {"L0:", "S0:", "M0:", "O1:P", ";", "i1:1", "f3:nan", "s", "9", ":", "-", "i2:-0", "P0:", "\xff"});
        try {
            const Value value = parse_value(text);
            RC_ASSERT(values_match(value, value, {}));
            RC_ASSERT(!show(value).empty());
        } catch (const BadValue& error) {
            RC_ASSERT(std::string_view(error.what()).starts_with("a value"));
        }
    });
}

TEST(Values, SetsOfRealsMatchJustIfSomePairingDoes) {
    const Comparison loose{.absolute_tolerance = 1};
    for_all([&] {
        const auto point = [] {
            return tuple({real(*rc::gen::inRange(0, 4)), real(*rc::gen::inRange(0, 4))});
        };
        const Items expected{point(), point(), point()};
        Items actual{point(), point(), point()};
        std::ranges::sort(actual);
        bool can_pair = false;
        for (bool has_more = true; has_more; has_more = std::ranges::next_permutation(actual).found) {
            can_pair = can_pair || same(list(expected), list(actual), loose);
        }
        RC_ASSERT(same(set(expected), set(actual), loose) == can_pair);
    });
}

TEST(Values, NumbersCompareByValueAndNothingElseIsANumber) {
    EXPECT_TRUE(same(integer(1), real(1)));
    EXPECT_TRUE(same(real(1), integer(1)));
    EXPECT_TRUE(same(integer(0), real(-0.0)));
    EXPECT_TRUE(same(real(0.3), real(0.1 + 0.2)));
    EXPECT_TRUE(same(integer(3), real(2.9999999999999996)));
    EXPECT_TRUE(same(atom('f', "nan"), atom('f', "NaN")));
    EXPECT_TRUE(same(atom('f', "inf"), atom('f', "Infinity")));
    EXPECT_FALSE(same(atom('f', "inf"), real(1e308)));
    EXPECT_FALSE(same(real(1), atom('f', "nan")));
    EXPECT_FALSE(same(real(0.3), real(0.3001)));
    EXPECT_FALSE(same(integer(1), atom('w', "True")));
    EXPECT_FALSE(same(integer(1), atom('s', "1")));
}

TEST(Values, AnIntegerGetsNoSlackForBeingLarge) {
    EXPECT_FALSE(same(integer(10'000'000), integer(10'000'001)));
    EXPECT_FALSE(same(integer(10'000'000), real(10'000'000.25)));
    EXPECT_FALSE(same(integer(1'000'000'000'000'000'001), real(1e18)));
    EXPECT_FALSE(same(atom('i', std::string(400, '7')), atom('i', std::string(400, '8'))));
}

TEST(Values, ANamedToleranceReplacesTheDefault) {
    EXPECT_TRUE(same(real(3.14), real(3.1416), {.absolute_tolerance = 0.01}));
    EXPECT_FALSE(same(real(0.3), real(0.1 + 0.2), {.absolute_tolerance = 0}));
    EXPECT_FALSE(same(integer(3), integer(4), {.absolute_tolerance = 2}));
}

TEST(Values, TypesCountAndOpaqueValuesMatchNothing) {
    EXPECT_FALSE(same(list({integer(1)}), tuple({integer(1)})));
    EXPECT_FALSE(same(list({integer(1), integer(2)}), list({integer(2), integer(1)})));
    EXPECT_FALSE(same(set({integer(1), integer(1), integer(2)}), set({integer(1), integer(2), integer(2)})));
    EXPECT_FALSE(same(atom('x', "function"), atom('x', "function")));
}

TEST(Values, AreRefusedJustPastTheLimits) {
    const auto nested = [](std::size_t depth) {
        std::string text;
        for (std::size_t level = 0; level < depth; ++level) {
            text += "S0:";
        }
        return text + real(0.5) + std::string(depth, ';');
    };
    EXPECT_TRUE(same(nested(max_value_depth), nested(max_value_depth)));
    const std::string deep = nested(max_value_depth + 1);
    EXPECT_THROW(parse_value(deep), BadValue);
    const std::string large = atom('s', std::string(max_value_bytes, 'x'));
    EXPECT_THROW(parse_value(large), BadValue);
}

TEST(Values, AreShownAsAProgrammerWritesThem) {
    const std::string text =
        list({tuple({real(1)}), set({}), container('M', "dict", {atom('s', "a\n"), atom('w', "None")}),
              container('O', "Point", {atom('w', "x"), atom('r', "1")})});
    EXPECT_EQ(show(parse_value(text)), R"([(1.0,), set(), {"a\n": None}, Point(x: <cycle>)])");
    const std::string many = list(Items(1000, integer(1)));
    EXPECT_EQ(show(parse_value(many), 6), "[1, 1, ...]");
}

std::string said_of(const std::string& reply, const CallExpectation& expected,
                    std::string_view printed = "") {
    const auto fault = find_fault(parse_reply(reply).value(), expected, printed);
    return fault ? fault->message + " | " + fault->hint : "passes";
}

TEST(CallReplies, SayWhatWasReturnedAndWhereItDiffers) {
    EXPECT_EQ(said_of("returned\ni1:2", {.value = "i1:1"}), "returned 2, expected 1 | ");
    EXPECT_EQ(said_of("returned\nL5:tuple;", {.value = "L4:list;"}),
              "returned (), expected [] | it is of type tuple, not list");
    EXPECT_EQ(said_of("returned\nL4:listi1:1i1:3;", {.value = "L4:listi1:1i1:2;"}),
              "returned [1, 3], expected [1, 2] | [1] is 3, not 2");
    EXPECT_THAT(said_of("returned\nw4:None", {.value = "i1:1"}, "1\n"), HasSubstr("printed the value"));
    EXPECT_THAT(said_of("returned\nL4:list", {.value = "i1:1"}), HasSubstr("cannot be read"));
}

TEST(CallReplies, AnExceptionCountsAsItsBasesUnlessTheCallItselfIsAtFault) {
    const std::string error = list({atom('s', "no"), atom('s', "TypeError"), atom('s', "Exception")});
    EXPECT_EQ(said_of("raised\n" + error, {.raises = "builtins.Exception"}), "passes");
    EXPECT_EQ(said_of("refused\n" + error, {.raises = "TypeError"}), "passes");
    EXPECT_EQ(said_of("refused\n" + error, {.raises = "Exception"}),
              "raised TypeError: no, expected it to raise Exception | ");
    EXPECT_THAT(said_of("unready\n" + error, {.raises = "TypeError"}), HasSubstr("its setup raised"));
    EXPECT_THAT(said_of("missing\n" + error, {.raises = "TypeError"}), HasSubstr("does not define"));
    EXPECT_FALSE(parse_reply("raised\nL4:list;"));
    EXPECT_FALSE(parse_reply(""));
}

} // namespace
} // namespace usbox::testing
