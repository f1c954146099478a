#include "harness/load/load.hpp"
#include "harness/workflow/yardsticks.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

constexpr RelativeLimits ten_times_the_cpu{.cpu = 10, .wall_follows_cpu = true};

TEST(RelativeLimits, AreMultiplesOfASlowReference) {
    const Usage reference{.wall = 1300ms, .cpu = 1234ms, .memory = mebibytes(300)};
    const Limits limits = resolve({}, {.wall = 4, .cpu = 2, .memory = 3}, reference);
    EXPECT_EQ(limits.cpu, 2500ms);
    EXPECT_EQ(limits.wall, 5200ms);
    EXPECT_EQ(limits.memory, mebibytes(900));
}

TEST(RelativeLimits, HaveAFloorForAQuickOne) {
    const Usage reference{.wall = 1ms, .cpu = 1ms, .memory = mebibytes(1)};
    const Limits limits = resolve({}, {.wall = 10, .cpu = 10, .memory = 10}, reference);
    EXPECT_EQ(limits.cpu, 210ms);
    EXPECT_EQ(limits.wall, 1100ms);
    EXPECT_EQ(limits.memory, mebibytes(130));
}

TEST(RelativeLimits, LeaveTheOthersAlone) {
    const Limits limits = resolve({.wall = 7s}, {.cpu = 10}, {.wall = 5s, .cpu = 1s});
    EXPECT_EQ(limits, (Limits{.wall = 7s, .cpu = 10s}));
}

TEST(RelativeLimits, GiveTimeOnTheClockToAReferenceThatSleeps) {
    EXPECT_EQ(resolve({}, ten_times_the_cpu, {.wall = 100ms, .cpu = 100ms}).wall, 4s);
    EXPECT_EQ(resolve({}, ten_times_the_cpu, {.wall = 2s, .cpu = 1ms}).wall, 20s);
}

TEST(RelativeLimits, NeverFailTheReferenceAndNeverShrinkAsItSlows) {
    for_all([] {
        const Duration time = std::chrono::microseconds(*rc::gen::inRange(0, 100'000'000));
        const Duration longer = time + std::chrono::microseconds(*rc::gen::inRange(0, 1'000'000));
        const RelativeLimits relative{.cpu = *rc::gen::inRange(10, 10'000) / 10.0};
        const Duration limit = resolve({}, relative, {.cpu = time}).cpu.value();
        RC_ASSERT(limit >= time + time / 4 + 199ms);
        RC_ASSERT(limit + 1us >= time * *relative.cpu);
        RC_ASSERT(limit <= resolve({}, relative, {.cpu = longer}).cpu.value());
    });
}

TEST(Yardsticks, LeaveOutTheStretchOfTheReferencesLanguage) {
    const TestEvidence in_python{.usage = {.wall = 900ms, .cpu = 600ms, .memory = mebibytes(9)},
                                 .allowance = {.wall = 30s}};
    const Usage yardstick = yardstick_of(in_python, 10s);
    EXPECT_EQ(yardstick.wall, 300ms);
    EXPECT_EQ(yardstick.cpu, 200ms);
    EXPECT_EQ(yardstick.memory, mebibytes(9));
}

TEST(Yardsticks, IgnoreOneOddMeasurement) {
    const std::vector<Usage> measurements{
        {.wall = 9s, .cpu = 2s}, {.wall = 2s, .cpu = 1ms}, {.wall = 3s, .cpu = 3s}};
    EXPECT_EQ(median_of(measurements).wall, 3s);
    EXPECT_EQ(median_of(measurements).cpu, 2s);
}

class LoadingMultiples : public ::testing::Test {
protected:
    Suite load(const std::string& rest, const std::string& program = "") {
        files_.write("solution/main.sh", "true");
        files_.write("s.yaml", "programs: {p: {submission: [main.sh]" + program + "}}\n" + rest);
        return load_suite(files_ / "s.yaml", {.for_grading = true});
    }
    Step step_with(const std::string& limits) {
        const std::string test = "tests: [{name: t, program: p, limits: " + limits + "}]";
        return load("reference: solution\n" + test).entries.front().steps.front();
    }
    static std::string error_of(const std::function<void()>& loading) {
        try {
            loading();
        } catch (const InputError& error) {
            return error.what();
        }
        return "no error";
    }

private:
    Workspace files_;
};

TEST_F(LoadingMultiples, TakesThemAsPeopleWriteThem) {
    for (const std::string text : {"2.5x", "2.5X", "2.5 x", "2.5×"}) {
        const Step step = step_with("{cpu: " + text + "}");
        EXPECT_EQ(step.relative.cpu, 2.5) << text;
        EXPECT_TRUE(step.relative.wall_follows_cpu);
        EXPECT_EQ(step.limits, Limits{});
    }
    EXPECT_FALSE(step_with("{cpu: 2x, wall: 5s}").relative.wall_follows_cpu);
}

TEST_F(LoadingMultiples, RefusesThoseThatMeanNothing) {
    EXPECT_THAT(error_of([&] { step_with("{cpu: 0.5x}"); }), HasSubstr("from 1x to 1000x"));
    EXPECT_THAT(error_of([&] { step_with("{disk: 2x}"); }), HasSubstr("only wall, cpu and memory"));
    EXPECT_THAT(error_of([&] { load("tests: [{name: t, program: p, limits: {cpu: 2x}}]"); }),
                HasSubstr("name a reference"));
    EXPECT_THAT(error_of([&] { load("tests: [{name: t, program: p}]", ", limits: {cpu: 2x}"); }),
                HasSubstr("only a test's own limits"));
}

} // namespace
} // namespace usbox::testing
