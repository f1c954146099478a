// Rewriting the expected texts that stand in a suite.

#include "harness/load/rewrite.hpp"
#include "harness/load/yaml.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <string>

namespace usbox::testing {
namespace {

// Changes `expect.stdout` of a document. The result is the new document, or else why there is none.
std::string with_stdout(const std::string& document, const std::string& text) {
    Diagnostics diagnostics("", document);
    yaml::Tree tree;
    const yaml::Node& old = *tree.parse(document, diagnostics).find("expect")->find("stdout");
    const RewrittenSuite rewritten = rewrite_expected_texts(document, {{old.mark, {old.text, text}}});
    return rewritten.refusals.empty() ? rewritten.bytes : "refused: " + rewritten.refusals.begin()->second;
}

TEST(Rewriting, AValueKeepsItsStyleIfThatCanHoldTheText) {
    EXPECT_EQ(with_stdout("expect: {é: é, stdout: a b, x: 1} # c", "b"),
              "expect: {é: é, stdout: b, x: 1} # c");
    EXPECT_EQ(with_stdout("expect: {stdout: a}", "b, c"), R"(expect: {stdout: "b, c"})");
    EXPECT_EQ(with_stdout("expect: {stdout: 'a''s'}", "b's"), "expect: {stdout: 'b''s'}");
    EXPECT_EQ(with_stdout("expect: {stdout: 'a'}", "b\n\x1b\"\n"), R"(expect: {stdout: "b\n\u001b\"\n"})");
    EXPECT_EQ(with_stdout("expect:\n  stdout: # c\n  x: 1\n", "b"), "expect:\n  stdout: b # c\n  x: 1\n");
}

TEST(Rewriting, ABlockKeepsItsIndentationAndTheCommentsAroundIt) {
    EXPECT_EQ(
        with_stdout("expect:\n  stdout: | # why\n      a\n\n      # b\n\n  # next\n  x: 1\n", " c\n\nd"),
        "expect:\n  stdout: |4- # why\n       c\n\n      d\n\n  # next\n  x: 1\n");
    EXPECT_EQ(with_stdout("expect:\n  stdout: > # why\n    a\n    b\nx: 1\n", ""),
              "expect:\n  stdout: \"\" # why\nx: 1\n");
}

TEST(Rewriting, SeveralLinesBecomeABlockUnlessItWouldTakeInAComment) {
    EXPECT_EQ(with_stdout("expect:\n  stdout: '' # c\n", "a\nb\n"),
              "expect:\n  stdout: | # c\n    a\n    b\n");
    EXPECT_EQ(with_stdout("expect:\n  stdout: ''\n      # c\n", "a\nb\n"),
              "expect:\n  stdout: \"a\\nb\\n\"\n      # c\n");
}

TEST(Rewriting, LineEndsAndAByteOrderMarkStay) {
    EXPECT_EQ(with_stdout("\xef\xbb\xbf# c\r\nexpect:\r\n  stdout: |\r\n    a\r\nx: 1\r\n", "b\nc\n"),
              "\xef\xbb\xbf# c\r\nexpect:\r\n  stdout: |\r\n    b\r\n    c\r\nx: 1\r\n");
}

TEST(Rewriting, AnAnchoredTextChangesOnlyIfNothingElseUsesIt) {
    EXPECT_EQ(with_stdout("x-a: &a old\nexpect: {stdout: *a}", "new"), "x-a: &a new\nexpect: {stdout: *a}");
    EXPECT_THAT(with_stdout("stdin: &a old\nexpect: {stdout: *a}", "new"), HasSubstr("an alias uses it"));
}

TEST(Rewriting, WhatASuiteCannotHoldIsRefused) {
    EXPECT_THAT(with_stdout("expect: {stdout: a}", "\xff"), HasSubstr("not UTF-8"));
    EXPECT_THAT(with_stdout("expect: {stdout: a}", std::string(max_rewritten_text + 1, 'a')),
                HasSubstr("1 MiB"));
    const RewrittenSuite stale = rewrite_expected_texts("expect: {stdout: b}", {{Mark{0, 17}, {"a", "c"}}});
    EXPECT_EQ(stale.bytes, "expect: {stdout: b}");
    EXPECT_THAT(stale.refusals.at({0, 17}), HasSubstr("has changed"));
}

TEST(Rewriting, AnyTextCanTakeThePlaceOfAValueInAnyStyle) {
    for_all([] {
        const auto value = *rc::gen::element<std::string>(
            "a # keep", "a\n    b # keep", "'a\n    b' # keep", "\"a\" # keep", "# keep", "&x a # keep",
            "| # keep\n    a", ">- # keep\n     a\n     b", "|+ # keep\n    a", "|1 # keep\n     a",
            "| # keep");
        const std::string text = text_from({"a",
                                            " ",
                                            "\n",
                                            "\t",
                                            "#",
                                            ": ",
                                            "'",
                                            "\"",
                                            "\\",
                                            "é",
                                            "\r",
                                            "~",
                                            "null",
                                            "- ",
                                            "\xc2\x85",
                                            "\xc2\xa0",
                                            "\xe2\x80\xa8",
                                            "%",
                                            "---",
                                            std::string(1, '\0')})
                                     .append(*rc::gen::element<std::string>("", "\n"));
        const std::string mild = text_from({"a", " ", "\n", "\t", "#"});
        for (const std::string& wanted : {text, mild}) {
            const std::string after =
                with_stdout("expect:\n  stdout: " + value + "\n  x: 1 # last\n", wanted);
            RC_ASSERT(after.starts_with("expect:\n  stdout: "));
            RC_ASSERT(after.find("# keep") != std::string::npos);
            RC_ASSERT(after.ends_with("\n  x: 1 # last\n"));
            Diagnostics diagnostics("", after);
            yaml::Tree tree;
            RC_ASSERT(tree.parse(after, diagnostics).find("expect")->find("stdout")->text == wanted);
        }
    });
}

} // namespace
} // namespace usbox::testing
