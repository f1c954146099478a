#include "harness/model/exact.hpp"
#include "harness/model/placement.hpp"
#include "harness/text/strings.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

TEST(Text, VisibleKeepsLettersAndSpellsOutTheRest) {
    EXPECT_EQ(visible("é\t日本\n"), "é\t日本\n");
    EXPECT_EQ(visible("\x1b\r\x7f\xc2\x9b\xe2\x80\xae\xed\xa0\x80\xef\xbf\xbf"),
              R"(\x1b\r\x7f\u{009b}\u{202e}\xed\xa0\x80\u{ffff})");
}

TEST(Text, VisibleTextHasNoControlByteAndStaysAsItIs) {
    for_all([](const std::string& bytes, std::uint8_t limit) {
        for (const std::string& text :
             {visible(bytes), excerpt(bytes, limit), quote(bytes, limit), headline(bytes)}) {
            RC_ASSERT(visible(text) == text);
            RC_ASSERT(std::ranges::none_of(
                text, [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; }));
        }
    });
}

TEST(Text, AnExcerptKeepsBothEndsAndWholeCharacters) {
    EXPECT_EQ(excerpt("ééééé middle ééééé", 10), "éé\n[20 bytes left out]\néé");
}

TEST(Points, SharesAddUpExactly) {
    for_all([](std::uint16_t hundredths, std::uint8_t count) {
        const std::vector shares(count + 1U, TestResult{{}, Points{hundredths, 100}.shared_by(count + 1U)});
        RC_ASSERT(rounded(exact_sum(shares, &TestResult::points)) == hundredths / 100.0);
    });
}

TEST(Points, AreDecimalsThatRoundHalfUp) {
    EXPECT_EQ(rounded(parse_points("1.005").value_or(Points{})), 1.01);
    for (const char* text : {"", ".", "-1", "1e3", "1,5", "1.2.3", "1234567890"}) {
        EXPECT_FALSE(parse_points(text)) << text;
    }
}

TEST(Placement, TheTopFilesPushAsideWhateverIsInTheirWay) {
    const std::vector<Placement> base{
        {"same", "base"}, {"file/inner", "base"}, {"folder", "base"}, {"shared/a", "base"}};
    std::vector<std::string> kept;
    for (const Placement& file :
         overlay(base, {{"same", "top"}, {"file", "top"}, {"folder/inner", "top"}, {"shared/b", "top"}})) {
        kept.push_back(file.name.native() + " " + file.source.native());
    }
    EXPECT_THAT(kept,
                ElementsAre("shared/a base", "same top", "file top", "folder/inner top", "shared/b top"));
}

} // namespace
} // namespace usbox::testing
