// The rules of generated tests and of their audit.

#include "harness/load/load.hpp"
#include "harness/model/audit.hpp"
#include "harness/suite/generator.hpp"
#include "harness/text/diagnostics.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <algorithm>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

TEST(Draws, SizesGrowFromOneToAHundredAndSeedsFitAnInt) {
    for_all([] {
        const auto count = *rc::gen::inRange<std::uint32_t>(2, 400);
        const std::vector<Draw> draws = draws_of(*rc::gen::inRange<std::uint32_t>(0, largest_seed), count);
        RC_ASSERT(draws.size() == count);
        RC_ASSERT(draws.front().size == 1U);
        RC_ASSERT(draws.back().size == 100U);
        RC_ASSERT(std::ranges::is_sorted(draws, {}, &Draw::size));
        std::set<std::uint32_t> sizes;
        for (const Draw draw : draws) {
            RC_ASSERT(draw.seed >= 1U && draw.seed <= largest_seed);
            sizes.insert(draw.size);
        }
        RC_ASSERT(sizes.size() == std::min(count, largest_size));
    });
}

TEST(Draws, AreTheSameOnEveryHostAndInEveryRelease) {
    EXPECT_EQ(draws_of(1, 1).at(0).seed, 1'791'095'846U);
    EXPECT_EQ(draws_of(1, 1).at(0).size, 1U);
    EXPECT_NE(draws_of(2, 1).at(0).seed, draws_of(1, 2).at(1).seed);
}

TEST(GeneratedInputs, GoFromTheShortestUpWithoutDuplicates) {
    std::vector<GeneratedInput> inputs;
    for (const char* text : {"10", "9", "10", "", "1"}) {
        inputs.push_back({.draw = {.seed = static_cast<std::uint32_t>(inputs.size())},
                          .texts = std::make_shared<CaseTexts>(CaseTexts{.input = text})});
    }
    std::vector<std::uint32_t> seeds;
    for (const GeneratedInput& input : smallest_first(inputs)) {
        seeds.push_back(input.draw.seed);
    }
    EXPECT_THAT(seeds, ElementsAre(3, 1, 4, 0));
}

TEST(GeneratedInputs, TheLastLineOfACallIsItsExpression) {
    const Call call = call_printed_as("s = Stack()\ns.push(1)\n s.pop() \n\n").value();
    EXPECT_EQ(call.setup, "s = Stack()\ns.push(1)\n");
    EXPECT_EQ(call.expression, "s.pop()");
    EXPECT_EQ(call_printed_as("f(1)").value().setup, "");
    EXPECT_FALSE(call_printed_as(" \n"));
    EXPECT_FALSE(call_printed_as(std::string("f(\0)", 4)));
}

std::vector<CatchingInput> inputs_catching(const std::vector<Texts>& catches) {
    std::vector<CatchingInput> inputs;
    inputs.reserve(catches.size());
    for (const Texts& ids : catches) {
        inputs.push_back({.place = inputs.size(), .length = inputs.size(), .catches = ids});
    }
    return inputs;
}

std::vector<std::size_t> places_of(const std::vector<CatchingInput>& inputs) {
    std::vector<std::size_t> places;
    std::ranges::transform(inputs, std::back_inserter(places), &CatchingInput::place);
    return places;
}

std::set<std::string> caught_by(const std::vector<CatchingInput>& inputs) {
    std::set<std::string> ids;
    for (const CatchingInput& input : inputs) {
        ids.insert(input.catches.begin(), input.catches.end());
    }
    return ids;
}

TEST(Audits, TheShortestOfTheInputsThatCatchMostIsSuggested) {
    EXPECT_THAT(places_of(few_that_catch_all(inputs_catching({{"a"}, {"a", "b"}, {"a", "b"}, {"c"}}))),
                ElementsAre(1, 3));
    EXPECT_THAT(places_of(few_that_catch_all(
                    inputs_catching({{"a", "b", "c", "d"}, {"a", "b", "e"}, {"c", "d", "f"}}))),
                ElementsAre(1, 2));
}

TEST(Audits, TheSuggestedInputsCatchEveryoneAndNoneIsNeedless) {
    for_all([] {
        const auto some_ids = rc::gen::unique<Texts>(
            rc::gen::map(rc::gen::inRange(0, 12), [](int id) { return std::to_string(id); }));
        const auto all =
            inputs_catching(*rc::gen::resize(8, rc::gen::container<std::vector<Texts>>(some_ids)));
        const std::vector<CatchingInput> chosen = few_that_catch_all(all);
        RC_ASSERT(caught_by(chosen) == caught_by(all));
        for (std::ptrdiff_t index = 0; index < std::ssize(chosen); ++index) {
            std::vector<CatchingInput> others = chosen;
            others.erase(others.begin() + index);
            RC_ASSERT(caught_by(others) != caught_by(all));
        }
    });
}

TEST(Audits, ShardsPoolWhatEachInputCatches) {
    const Audit one{.inputs = inputs_catching({{"a"}, {"a"}})};
    const Audit other{.inputs = inputs_catching({{}, {"b"}, {"b"}})};
    const Audit whole = concluded(joined(one, other), {});
    EXPECT_THAT(places_of(whole.inputs), ElementsAre(1));
    EXPECT_THAT(whole.missed, ElementsAre("a", "b"));
}

TEST(Audits, AFixedTestIsRedundantUnlessItIsSomeonesOnlyFailure) {
    // One letter for each test, of which the last is generated.
    const auto sheet_of = [](std::string_view outcomes) {
        Sheet sheet;
        for (const char outcome : outcomes) {
            const std::size_t place = sheet.tests.size();
            sheet.tests.push_back({TestEvidence{.name = std::to_string(place),
                                                .entry = place,
                                                .status = outcome == 'x' ? Status::failed : Status::passed,
                                                .exit = Exited{0}}});
        }
        return sheet;
    };
    const std::vector sheets{sheet_of("x..x"), sheet_of("xx.x"), sheet_of("...x")};
    EXPECT_THAT(concluded({.entries = {3}}, sheets).redundant_tests, ElementsAre("1", "2"));
}

class LoadingGenerators : public ::testing::Test {
protected:
    std::string errors_in(const std::string& keys, const std::string& top = "reference: solution\n") {
        files.write("gen.py", "");
        files.write("solution/main.py", "");
        files.write("s.yaml", top + "programs: {gen: {source: gen.py}, student: {submission: main.py}}\n" +
                                  "tests:\n- {name: t, " + keys + "}");
        try {
            load_suite(files / "s.yaml", {.for_grading = true});
            return "no errors";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    Workspace files;
};

TEST_F(LoadingGenerators, EachMistakeIsNamed) {
    for (const auto& [keys, words] : {
             std::pair("generate: {program: gen, count: 3, seed: 0, gives: call}", "no errors"),
             {"generate: gen", "expected"},
             {"generate: {count: 3}", "expected { program: NAME }"},
             {"generate: {program: gne}", "no program is called"},
             {"generate: {program: student}", "cannot generate its inputs"},
             {"generate: {program: gen, count: 0}", "at least 1"},
             {"generate: {program: gen, count: 10001}", "10000"},
             {"generate: {program: gen, gives: args}", "stdin"},
             {"generate: {program: gen}, stdin: a", "gives this test its stdin"},
             {"generate: {program: gen}, steps: [{args: [a]}]", "both generate and steps"},
             {"generate: {program: gen}, calls: [{call: f()}]", "both calls and generate"},
             {"generate: {program: gen}, files: '*.py'", "could read the generator"},
             {"generate: {program: gen}, uses: gen", "could read the generator"},
         }) {
        EXPECT_THAT(errors_in(std::string("program: student, ") + keys), HasSubstr(words)) << keys;
    }
}

TEST_F(LoadingGenerators, SomethingMustSayWhatIsRight) {
    EXPECT_THAT(errors_in("program: student, generate: {program: gen}", ""), HasSubstr("the right answers"));
    EXPECT_THAT(errors_in("run: cat, generate: {program: gen}"), HasSubstr("the right answers"));
    EXPECT_THAT(errors_in("program: student, generate: {program: gen, gives: call}", ""),
                HasSubstr("must return"));
    EXPECT_EQ(errors_in("program: student, generate: {program: gen}, expect: {exit_code: 0}", ""),
              "no errors");
}

} // namespace
} // namespace usbox::testing
