#include "harness/load/load.hpp"
#include "harness/load/yaml.hpp"
#include "harness/load/yaml_flat.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::string_literals;

// Text as <text>, a blank as _, and lists and maps in their brackets.
std::string outline(const yaml::Node& node) {
    if (node.kind == yaml::Node::Kind::text) {
        return node.blank ? "_" : "<" + node.text + ">";
    }
    std::string inner;
    for (const yaml::Node* item : node.items) {
        inner += outline(*item);
    }
    for (const yaml::Member& member : node.members) {
        inner += outline(*member.key) + outline(*member.value);
    }
    return node.is_map() ? "{" + inner + "}" : "[" + inner + "]";
}

// The outline of a file, or its errors.
std::string read(const std::string& source) {
    try {
        Diagnostics diagnostics("f", source);
        yaml::Tree tree;
        const yaml::Node& root = tree.parse(source, diagnostics);
        diagnostics.raise();
        return outline(root);
    } catch (const InputError& error) {
        return error.what();
    }
}

// `place` is "line:column".
auto fails_at(const std::string& place, const std::string& message) {
    return AllOf(HasSubstr("f:" + place + ": error: "), HasSubstr(message));
}

Mark mark_of(const std::string& source, std::string_view key) {
    Diagnostics diagnostics("f", source);
    return yaml::Tree().parse(source, diagnostics).find(key)->mark;
}

TEST(Yaml, AnUnclosedQuoteIsReportedWhereItOpens) {
    for (const char* source : {"a: 1\nb: \"x\nc: 2\n", "a: 1\nb: 'x\nc: 2", "a: 1\nb: 'x''\n  ",
                               "a: 1\nb: \"x\\\"\n", "a: 1\nb: \"x\n---\n\"", "a: [\n1, 'x]\nc: 2\n"}) {
        EXPECT_THAT(read(source), fails_at("2:4", "this quote is never closed")) << source;
    }
}

TEST(Yaml, NullAndTildeAreText) {
    EXPECT_EQ(read("[null, Null, NULL, ~, &null ~, *null]"), "[<null><Null><NULL><~><~><~>]");
    EXPECT_EQ(read("a:\nnull: \"\\null\"\n~:"), "{<a>_<null><\null><~>_}");
}

TEST(Yaml, AQuestionMarkInBracketsIsText) {
    EXPECT_EQ(read("[a?.in, why?, -?, ?, a ? b, {k: x?y}]"), "[<a?.in><why?><-?><?><a ? b>{<k><x?y>}]");
    EXPECT_EQ(read("? a\n: b"), "{<a><b>}");
    EXPECT_THAT(read("[a - ? b]"), HasSubstr("put quotes around a value that has a ?"));
}

TEST(Yaml, BytesThatAreNotUtf8AreRefused) {
    for (const char* bytes : {"\xe9", "\xc0\x80", "\xed\xa0\x80", "\xf8", "\xe2\x82"}) {
        EXPECT_THAT(read("a: 1\né: x"s + bytes), fails_at("2:5", "a suite is UTF-8 text"));
    }
}

TEST(Yaml, ControlCharactersAreRefusedWithTheEscapeToWrite) {
    EXPECT_THAT(read("a: x\0y"s), fails_at("1:5", "\\u0000 inside double quotes"));
    EXPECT_THAT(read("a: x\n\x04\nb: y"), fails_at("2:1", "\\u0004"));
    EXPECT_THAT(read("a: '\xc2\x85'"), fails_at("1:5", "\\u0085"));
    EXPECT_THAT(read("a: '\xe2\x80\xa8'"), fails_at("1:5", "\\u2028"));
}

TEST(Yaml, EscapesGiveUtf8) {
    EXPECT_EQ(read(R"("\N\_à\_\xe9\xf8\u20ac\U0001F600\e")"), "<\xc2\x85\u00a0à\u00a0éø€😀\x1b>");
    EXPECT_THAT(read(R"(a: "\d")"), HasSubstr("use single quotes"));
}

TEST(Yaml, EveryKindOfLineEndIsALineFeed) {
    EXPECT_EQ(read("a: |\r\n  x\r\n  y\rb: 'p\r\r  q'\r"), "{<a><x\ny\n><b><p\nq>}");
}

TEST(Yaml, EmptyLinesAtTheEndOfQuotedTextAreKept) {
    EXPECT_EQ(read("a: 'null\n\n\n  '\nb: \"\n\n\""), "{<a><null\n\n><b><\n>}");
}

TEST(Yaml, BlockTextEndsAsItsHeaderSays) {
    EXPECT_EQ(read("- |\n x\n\n- |-\n x\n- |+\n x\n\n- |\n- |\n x"), "[<x\n><x><x\n\n><><x>]");
    EXPECT_EQ(read("- >+\n x\n y\n\n- >+\n x\n- >\n x\n "), "[<x y\n\n><x\n><x\n>]");
    EXPECT_EQ(read("a: >-\n x \n "), "{<a><x >}");
}

TEST(Yaml, TextAfterAnAnchorIsNeverCutShort) {
    EXPECT_EQ(read("a: &x |\n  # b\nc:\n- &y |\n    d\n"), "{<a><# b\n><c>[<d\n>]}");
    EXPECT_THAT(read("- &x |\n  # b\n"), fails_at("1:3", "double quotes"));
    EXPECT_THAT(read("- &x a\n  b\n"), HasSubstr("double quotes"));
}

TEST(Yaml, AKeyNeedsItsColon) {
    for (const char* source : {"a: 1\nb", "a: 1\nb\n", "a:\nb\n# c\nd: 1\n"}) {
        EXPECT_THAT(read(source), fails_at("2:1", "expected a colon")) << source;
    }
}

TEST(Yaml, NothingIsMadeUpOrDropped) {
    EXPECT_THAT(read("[a,,b]"), fails_at("1:4", "expected a value"));
    EXPECT_THAT(read("{a: 1,, b: 2}"), fails_at("1:7", "expected a key"));
    EXPECT_THAT(read("  a: 1\nb: 2"), fails_at("2:1", "check the indentation"));
    EXPECT_THAT(read(","), fails_at("1:1", "outside"));
    EXPECT_THAT(read("a: |\n  x\n%y\n"), fails_at("3:1", "expected a colon"));
    EXPECT_EQ(read("%YAML 1.2\n---\na: [b,]\n...\n---\n"), "{<a>[<b>]}");
}

TEST(Yaml, ShellSignsAreNotTakenForTagsOrAnchors) {
    for (const char* source : {"run: ! grep x", "run: ! 'x'", "run: &a !x y", "run: !x [y]"}) {
        EXPECT_THAT(read(source), fails_at("1:6", "starts with !")) << source;
    }
    EXPECT_THAT(read("run: &>log make"), fails_at("1:6", "starts with &"));
    EXPECT_THAT(read("files: *.c"), fails_at("1:8", "starts with *"));
    EXPECT_EQ(read("[!!str 1, &a 'x!']"), "[<1><x!>]");
}

TEST(Yaml, SyntaxErrorsNameWhatIsOpen) {
    EXPECT_THAT(read("a:\n  b: [1, 2\n"), HasSubstr("expected a comma or ], in the list from line 2"));
    EXPECT_THAT(read(std::string(2000, 'k') + ": v"), HasSubstr("a key of more than 1024 bytes"));
}

TEST(Yaml, MistakesFromPastingAreNamed) {
    EXPECT_THAT(read("a:\u00a0b\nc: d"), HasSubstr("no-break space"));
    EXPECT_THAT(read("```yaml\na: b"), HasSubstr("Markdown fence"));
}

TEST(Yaml, ColumnsCountCharacters) {
    EXPECT_EQ(mark_of("\xef\xbb\xbf{é😀: x, b: y}", "b"), (Mark{.line = 0, .column = 11}));
}

TEST(Yaml, ABlankIsMarkedAfterItsKey) {
    EXPECT_EQ(mark_of("a: 1\nbb: # c\n\n# d\ne: 2", "bb"), (Mark{.line = 1, .column = 3}));
}

TEST(Yaml, DepthCountsAliasesAndNotBracketsInText) {
    const auto nested = [](std::size_t depth, const std::string& inner) {
        return std::string(depth, '[') + inner + std::string(depth, ']');
    };
    EXPECT_EQ(read(nested(64, "x")), nested(64, "<x>"));
    EXPECT_THAT(read(nested(65, "x")), HasSubstr("more than 64 deep"));
    EXPECT_THAT(read("- &a " + nested(40, "x") + "\n- " + nested(40, "*a")), HasSubstr("more than 64 deep"));
    EXPECT_THAT(read(std::string(1'000'000, '{')), HasSubstr("more than 64 deep"));
    const std::string brackets(30'000, '[');
    EXPECT_EQ(read(nested(64, "'" + brackets + "'")), nested(64, "<" + brackets + ">"));
}

TEST(Yaml, Utf16IsReadAsItsText) {
    const Workspace files;
    files.write("little", "\xff\xfe\xe9\0\n\0"s);
    files.write("big", "\xfe\xff\0\xe9\0\n"s);
    files.write("cut", "\xff\xfe\xe9"s);
    EXPECT_EQ(read(read_source(files / "little")), "<é>");
    EXPECT_EQ(read(read_source(files / "big")), "<é>");
    EXPECT_THROW(read_source(files / "cut"), InputError);
}

TEST(Yaml, AFlattenedPresetIsTheSameTree) {
    const std::string source = "a: &x [1, '', 't3:é\n\n']\nb:\nc: {d: *x, e: {}}";
    yaml::Tree tree;
    const yaml::Node& copy = tree.parse_preset(yaml::flatten(tree.parse_preset(source)));
    EXPECT_EQ(outline(copy), read(source));
    EXPECT_TRUE(copy.find("b")->is_preset);
}

TEST(Yaml, PlainAndQuotedTextIsReadAsTyped) {
    for_all([] {
        const std::string word = "x" + text_from({"null", "NULL", "~", "?", "%", "l", "é", "à", "-", "\\"});
        RC_ASSERT(read(fmt::format("- {0}\n- [{0}, '{0}']\n- |-\n  {0}", word)) ==
                  fmt::format("[<{0}>[<{0}><{0}>]<{0}>]", word));
    });
}

TEST(Yaml, AnyTextIsATreeOrAnErrorWithItsPlace) {
    for_all([] {
        const std::string result =
            read(text_from({"a", ": ", "- ", "? ", "\n", "  ",  "\t",  "[",  "]", "{",   "}", ",",
                            "'", "\"", "\\", "|",  ">+", "&a ", "*a ", "! ", "#", "---", "%", "~"})
                     .substr(0, 16));
        RC_ASSERT(result.find_first_of("<[{_") == 0 || result.starts_with("f:"));
    });
}

} // namespace
} // namespace usbox::testing
