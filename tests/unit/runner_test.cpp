#include "harness/judge/unit_report.hpp"
#include "harness/launch/elf.hpp"
#include "harness/os/file.hpp"
#include "harness/runner/scheduler.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <atomic>

namespace usbox::testing {
namespace {

TEST(Scheduler, RunsEachJobOnceAndAfterThoseItWaitsFor) {
    for_all([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& edges) {
        constexpr std::size_t count = 32;
        Scheduler scheduler;
        std::vector<std::vector<std::size_t>> before(count);
        for (std::size_t job = 0; job < count; ++job) {
            scheduler.add();
        }
        for (const auto& [left, right] : edges) {
            if (left % count > right % count) {
                scheduler.order(left % count, right % count);
                before[right % count].push_back(left % count);
            }
        }
        std::vector<std::atomic<int>> runs(count);
        scheduler.run(3, [&](unsigned /*thread*/, Scheduler::Job job) {
            runs[job] += std::ranges::all_of(before[job], [&](std::size_t first) { return runs[first] == 1; })
                             ? 1
                             : 100;
        });
        RC_ASSERT(std::ranges::count(runs, 1, [](const std::atomic<int>& value) { return value.load(); }) ==
                  std::ssize(runs));
    });
}

TEST(Scheduler, AnExceptionStopsItAndReachesTheCaller) {
    Scheduler scheduler;
    scheduler.add();
    scheduler.add();
    int runs = 0;
    const auto fail = [&](unsigned /*thread*/, Scheduler::Job /*job*/) {
        throw std::logic_error(std::to_string(++runs));
    };
    EXPECT_THROW(scheduler.run(1, fail), std::logic_error);
    EXPECT_EQ(runs, 1);
}

TEST(Elf, ReadsWhatAProgramNeeds) {
    const ElfNeeds needs = read_elf(os::Contents::of("/bin/sh").bytes()).value_or(ElfNeeds{});
    EXPECT_TRUE(needs.is_program);
    EXPECT_THAT(needs.interpreter, HasSubstr("ld-"));
    EXPECT_THAT(needs.libraries, ::testing::Contains("libc.so.6"));
    EXPECT_FALSE(read_elf("#!/bin/sh\n"));
}

TEST(Elf, StaysWithinADamagedFile) {
    const std::string whole(os::Contents::of("/bin/sh").bytes());
    for_all([&](const std::vector<std::pair<std::uint16_t, char>>& damage) {
        std::string bytes = whole;
        for (const auto& [offset, value] : damage) {
            bytes[offset % 1024U] = value;
        }
        RC_ASSERT(read_elf(bytes).value_or(ElfNeeds{}).interpreter.size() <= 4096U);
    });
}

std::vector<UnitCase> read_cases(std::string_view xml, std::span<const std::string> listed) {
    return choose_cases(read_unit_report(xml), listed);
}

TEST(UnitReport, ACaseGetsItsShortNameUnlessAnotherSharesIt) {
    const auto cases = read_cases(
        R"(<a><b><testcase classname="A" name="x"/></b><testcase classname="B" name="x"><error/></testcase>
<testcase classname="B" name="y" status="notrun"/></a>)",
        {});
    ASSERT_EQ(cases.size(), 3);
    EXPECT_EQ(cases[0].name, "A.x");
    EXPECT_EQ(cases[1].state, UnitCase::State::errored);
    EXPECT_EQ(cases[2].name, "y");
    EXPECT_EQ(cases[2].state, UnitCase::State::skipped);
}

TEST(UnitReport, APassingTwinCannotCoverAFailure) {
    const std::vector<std::string> listed{"x"};
    const auto cases =
        read_cases(R"(<a><testcase name="x"><failure/></testcase><testcase name="x"/></a>)", listed);
    EXPECT_EQ(cases.at(0).state, UnitCase::State::failed);
}

TEST(UnitReport, AnyTextGivesTheListedCasesOrAnError) {
    const std::vector<std::string> listed{"x", "y"};
    for_all([&] {
        try {
            const std::string xml =
                text_from({"<testcase name='x' time='1e999'/>",
                           "<testcase time='nan'><failure>\x1b</failure></testcase>", "<a/>", "&#0;"});
            RC_ASSERT(read_cases(xml, listed).size() == listed.size());
        } catch (const std::invalid_argument&) {
            RC_SUCCEED("refused");
        }
    });
}

} // namespace
} // namespace usbox::testing
