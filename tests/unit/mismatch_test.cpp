// Replacements, and the comparison of JSON.

#include "harness/compare/json_text.hpp"
#include "harness/compare/mismatch.hpp"
#include "harness/compare/replacements.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace usbox::testing {
namespace {

using Json = nlohmann::ordered_json;

std::shared_ptr<const Replacements> rule(const std::string& regex, const std::string& with) {
    return std::make_shared<Replacements>(std::vector{Replacement{Finder(Pattern(regex)), with}});
}

std::string json_difference(std::string_view expected, std::string_view actual, Comparison comparison = {}) {
    comparison.mode = CompareMode::json;
    const auto mismatch = find_mismatch(expected, actual, comparison);
    return mismatch ? mismatch->message : "none";
}

// Within a property.
Json any_json(int depth = 3) {
    const int kind = *rc::gen::inRange(0, depth > 0 ? 6 : 4);
    if (kind < 4) {
        const std::vector<Json> scalars{nullptr, true,  false, 0,   -1,      7,
                                        2.5,     -1e30, "",    "a", "é\n\"", UINT64_MAX};
        return *rc::gen::elementOf(scalars);
    }
    Json value = kind == 4 ? Json::array() : Json::object();
    for (int count = *rc::gen::inRange(0, 4); count > 0; --count) {
        if (value.is_array()) {
            value.push_back(any_json(depth - 1));
        } else {
            value[*rc::gen::element<std::string>("a", "b", "c d", "")] = any_json(depth - 1);
        }
    }
    return value;
}

TEST(Replacing, GroupsAndBackslashesStandInTheReplacement) {
    EXPECT_EQ(rule(R"((\w+)=\d+)", R"(\1=\\N \x)")->applied_to("a=1 b=22"), R"(a=\N \x b=\N \x)");
    EXPECT_EQ(rule("^#.*\n", "")->applied_to("# a\nb\n# c\n"), "b\n");
    EXPECT_EQ(rule("1", "N")->applied_to(std::string("\xff"
                                                     "1\0"
                                                     "1",
                                                     4)),
              std::string("\xffN\0N", 4));
    EXPECT_EQ(highest_group_in(R"(\2 \\7)"), 2);
}

TEST(Replacing, AgreesWithTheLibrarysOwn) {
    for_all([] {
        const auto regex =
            *rc::gen::element<std::string>("a+", "a*", "", "^", "$", R"(\b)", "a|b*", "(a)|b", ".");
        const std::string text = text_from({"a", "b", "é", "\n", " "});
        std::string wanted = text;
        RE2::GlobalReplace(&wanted, RE2("(?m)" + regex), R"(<\0>)");
        RC_ASSERT(rule(regex, R"(<\0>)")->applied_to(text) == wanted);
    });
}

TEST(Replacing, AnExpectedTextMatchesWithOrWithoutThem) {
    const Comparison comparison{.replacements = rule(R"(\d+)", "N1")};
    EXPECT_FALSE(find_mismatch("took N1\n", "took N1\n", comparison));
    EXPECT_FALSE(find_mismatch("took 35\n", "took N1\n", comparison));
    for (const char* expected : {"took N1\nyes\n", "took 35\nyes\n"}) {
        EXPECT_EQ(find_mismatch(expected, "took N1\nno\n", comparison).value().message,
                  R"(line 2: expected "yes", got "no")");
    }
}

TEST(JsonMode, LayoutEscapesAndTheOrderOfKeysDoNotCount) {
    EXPECT_EQ(json_difference("\xef\xbb\xbf{\"a\": [1, \"\\u00e9\"],\r\n \"b\": null}\r\n",
                              R"({"b":null,"a":[1,"é"]})"),
              "none");
    EXPECT_EQ(json_difference("1\n[2]\n\"x\"", "1 [ 2 ] \"x\"\n"), "none");
    EXPECT_EQ(json_difference("", " \n"), "none");
    EXPECT_EQ(json_difference(R"({"A":"b"})", R"({"a":"B"})", {.ignore_case = true}), "none");
}

TEST(JsonMode, ADifferenceIsNamedByItsPath) {
    EXPECT_EQ(json_difference(R"({"a":[1,{"b c":2}]})", "{\"a\": [1,\n{\"b c\": 3}]}"),
              R"(line 2: at .a[1]."b c": expected 2, got 3)");
    EXPECT_EQ(json_difference("[1,2]", "[2,1]"), "line 1: at .[0]: expected 1, got 2");
    EXPECT_EQ(json_difference("[1,2]", "[1]"), "line 1: expected 2, got the end of the array");
    EXPECT_EQ(json_difference("1", "1\n2"), "line 2: expected the end of the output, got 2");
    EXPECT_EQ(json_difference(R"({"a":1,"b":2})", R"({"b":2})"), R"(line 1: the key "a" is missing)");
    EXPECT_EQ(json_difference(R"({"a":1})", R"({"a":1,"a":1})"), R"(line 1: the key "a" was not expected)");
    EXPECT_EQ(json_difference("\"1\"", "1"), R"(line 1: expected "1", got 1)");
}

TEST(JsonMode, TheDiffShowsTheLinesThatDiffer) {
    const Diff diff =
        find_mismatch("{\n \"a\": 1,\n \"b\": 25\n}", R"({"b":26,"a":1})", {.mode = CompareMode::json})
            ->diff.value();
    ASSERT_EQ(diff.rows.size(), 1);
    EXPECT_EQ(diff.rows[0].expected.value().number, 3);
    EXPECT_EQ(diff.rows[0].actual.value().before, R"({"b":2)");
    EXPECT_EQ(diff.rows[0].actual.value().fault, "6");
}

TEST(JsonMode, NumbersAreComparedByTheirExactValues) {
    for (const char* one : {"1", "1.0", "10e-1", "0.001E+3"}) {
        EXPECT_EQ(json_difference("1", one), "none") << one;
    }
    EXPECT_EQ(json_difference("[-0,0]", "[0.0,-0e5]"), "none");
    EXPECT_NE(json_difference("9007199254740993", "9007199254740992.0"), "none");
    EXPECT_NE(json_difference("100000000000000000000001", "100000000000000000000002"), "none");
    EXPECT_NE(json_difference("1", "-1"), "none");
    const Comparison tolerant{.absolute_tolerance = 0.01};
    EXPECT_EQ(json_difference("[1]", "[1.005]", tolerant), "none");
    EXPECT_NE(json_difference("[1]", "[1.02]", tolerant), "none");
    EXPECT_NE(json_difference(R"("1")", R"("1.005")", tolerant), "none");
}

TEST(JsonMode, WhatIsNotJsonIsBlamedOnItsSide) {
    for (const char* text : {"{", "[1,]", "01", "1-2", "NaN", "truefalse", "{'a':1}", "\"\xff\"", "1 // x"}) {
        EXPECT_THAT(json_difference("1", text), StartsWith("is not JSON")) << text;
        EXPECT_TRUE(find_mismatch(text, text, {.mode = CompareMode::json}).value().blames_expected) << text;
    }
    EXPECT_THAT(json_difference("1", std::string("1\0", 2)), StartsWith("is not JSON"));
}

TEST(JsonMode, NestingHasALimit) {
    const auto nested = [](std::size_t depth, const char* core) {
        return std::string(depth, '[') + core + std::string(depth, ']');
    };
    EXPECT_EQ(json_difference(nested(max_json_depth, "1"), nested(max_json_depth, "1.0")), "none");
    EXPECT_THAT(json_difference(nested(max_json_depth, "1"), nested(max_json_depth, "2")),
                StartsWith("line 1: at ...[0]"));
    EXPECT_EQ(json_difference("1", nested(1'000'000, "")), "line 1: JSON is nested more than 1000 deep");
    EXPECT_EQ(read_json("[1,2,3]", 3).fault.value().kind, JsonFault::Kind::too_many_nodes);
}

TEST(JsonMode, TextsMatchExactlyWhenTheirValuesAreEqual) {
    for_all([] {
        const Json one = any_json();
        const Json other = *rc::gen::arbitrary<bool>() ? one : any_json();
        // Sorts the keys.
        const std::string laid_out = nlohmann::json::parse(other.dump()).dump(2, ' ', true);
        const bool are_equal = nlohmann::json::parse(one.dump()).dump(2, ' ', true) == laid_out;
        RC_ASSERT((json_difference(one.dump(), laid_out) == "none") == are_equal);
    });
}

TEST(JsonMode, AnyArrayIsReadAsTheLibraryReadsIt) {
    for_all([] {
        const std::string text =
            "[" +
            text_from({"[", "]", "{", "}", ",", ":", "\"a\"", "1", "-0", ".5", "e1", " ", "null"})
                .substr(0, 9) +
            "]";
        if (nlohmann::json::accept(text)) {
            RC_ASSERT(json_difference(nlohmann::json::parse(text).dump(), text) == "none");
        } else {
            RC_ASSERT(json_difference("[]", text) != "none");
        }
    });
}

} // namespace
} // namespace usbox::testing
