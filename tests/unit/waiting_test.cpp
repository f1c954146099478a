// When a run counts as waiting, how many may wait, and whose turn it is.

#include "harness/box/uid_range.hpp"
#include "harness/judge/margins.hpp"
#include "harness/runner/machine.hpp"
#include "harness/runner/scheduler.hpp"
#include "tests/unit/property.hpp"

#include <atomic>
#include <deque>
#include <latch>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using Answer = WaitListener::Answer;

void look(Activity& activity, Duration cpu, bool is_idle) {
    activity.note({.length = 40ms, .cpu = cpu}, [&] { return is_idle; });
}

TEST(Activity, ARunWaitsOnceItIsIdleAndUsesLittle) {
    Activity activity;
    look(activity, 30ms, true);
    EXPECT_FALSE(activity.is_waiting());
    look(activity, 1ms, true);
    EXPECT_TRUE(activity.is_waiting());
}

TEST(Activity, AStarvedRunDoesNotWait) {
    Activity activity;
    for (int count = 0; count < 10; ++count) {
        look(activity, 0ms, false);
        EXPECT_FALSE(activity.is_waiting());
    }
}

TEST(Activity, APollerThatIsSometimesCaughtAwakeStillWaitsAndItsCostIsKnown) {
    Activity activity;
    for (int count = 0; count < 100; ++count) {
        look(activity, 4ms, count % 3 == 0);
        EXPECT_TRUE(activity.is_waiting());
    }
    EXPECT_NEAR(static_cast<double>(activity.cost().millionths), 100'000, 100);
}

TEST(Activity, ARunThatWakesIsSeenEvenIfItGetsOnlyOneTurnOnACpu) {
    Activity activity;
    look(activity, 0ms, true);
    look(activity, 1ms, false);
    for (int count = 0; count < 3; ++count) {
        EXPECT_TRUE(activity.is_waiting());
        look(activity, 0ms, false);
    }
    EXPECT_FALSE(activity.is_waiting());
}

TEST(Activity, TheKernelIsNotAskedAgainAboutASleeper) {
    Activity activity;
    int questions = 0;
    for (int count = 0; count < 10; ++count) {
        activity.note({.length = 40ms}, [&] { return ++questions > 0; });
    }
    EXPECT_EQ(questions, 1);
}

TEST(Doubt, ARunThatWorkedAndIdledIsDoubtedOnlyIfSomeOfItsWorkWasNotSeen) {
    Outcome outcome{.cause = Violation{.limit = Limit::wall, .allowed = Duration(10s), .used = Duration(10s)},
                    .usage = {.cpu = 2s},
                    .was_killed = true};
    EXPECT_TRUE(load_may_have_decided(outcome));
    outcome.unseen = 1s;
    EXPECT_TRUE(load_may_have_decided(outcome));
    outcome.unseen = 10ms;
    EXPECT_FALSE(load_may_have_decided(outcome));
}

constexpr Footprint default_limits{.runs = 1, .memory = mebibytes(512), .tasks = Tasks{256}};
constexpr WaitReport sleeper{.memory = mebibytes(5), .tasks = Tasks{1}};

Supply supply_with(Bytes memory) {
    return {.memory = memory, .tasks = Tasks{30'000}, .descriptors = 500'000};
}

std::uint64_t how_many_enter(const Footprint& room, const WaitReport& run) {
    Footprint occupied;
    while (may_enter(room, occupied, run)) {
        occupied = occupied + footprint_of(run);
    }
    return occupied.runs;
}

TEST(WaitingRoom, HoldsAClassOfSleepersThatWouldNotFitAtTheirLimits) {
    EXPECT_GE(how_many_enter(room_for_waiting(supply_with(mebibytes(6000)), 2, default_limits), sleeper),
              150);
}

TEST(WaitingRoom, IsHalfOfWhatTheWorkersLeaveOrElseAnEighth) {
    EXPECT_EQ(room_for_waiting(supply_with(mebibytes(3072)), 2, default_limits).memory, mebibytes(1024));
    EXPECT_EQ(room_for_waiting(supply_with(mebibytes(8192)), 16, default_limits).memory, mebibytes(1024));
    EXPECT_EQ(room_for_waiting(supply_with(mebibytes(800)), 4, {.memory = Bytes{UINT64_MAX / 2}}).memory,
              mebibytes(100));
}

TEST(WaitingRoom, AdmitsNobodyIfProcessesDescriptorsOrUserIdsAreScarce) {
    const auto entrants = [](const Supply& supply, const WaitReport& run) {
        return how_many_enter(room_for_waiting(supply, 2, default_limits), run);
    };
    const Supply ample = supply_with(mebibytes(8192));
    EXPECT_EQ(
        entrants({.memory = ample.memory, .tasks = Tasks{40}, .descriptors = ample.descriptors}, sleeper), 0);
    EXPECT_EQ(entrants({.memory = ample.memory, .tasks = ample.tasks, .descriptors = 256}, sleeper), 0);
    EXPECT_EQ(entrants(ample, {.uid = last_uid - 10}), 0);
    EXPECT_GT(entrants(ample, {.uid = first_uid}), 0);
}

TEST(WaitingRoom, NeverAdmitsMoreThanHalfOfTheHost) {
    for_all([](std::uint16_t host_mib, std::uint16_t tasks, std::uint8_t workers, std::uint8_t run_mib) {
        const Supply supply{.memory = mebibytes(host_mib), .tasks = Tasks{tasks}, .descriptors = UINT64_MAX};
        const WaitReport run{.memory = mebibytes(run_mib), .tasks = Tasks{20}};
        const std::uint64_t count =
            how_many_enter(room_for_waiting(supply, workers + 1U, default_limits), run);
        RC_ASSERT(count * footprint_of(run).memory.count <= supply.memory.count / 2);
        RC_ASSERT(count * footprint_of(run).tasks.count <= supply.tasks.count / 2);
    });
}

TEST(WaitingRoom, TheWorkersAndTheCompilersAreTogetherPromisedNoMoreThanTheHostHas) {
    for_all([](std::uint16_t more_mib, std::uint8_t limit, std::uint8_t cpus) {
        const Bytes each = mebibytes(16 * (std::uint64_t{limit} + 1));
        const Bytes whole = each + each + mebibytes(more_mib);
        const auto workers =
            static_cast<unsigned>(std::min<std::uint64_t>(workers_that_fit(whole, each), cpus + 1U));
        const Bytes room = room_for_waiting(supply_with(whole), workers, {.memory = each}).memory;
        const Bytes compilers = memory_for_compilers(whole, workers, each);
        RC_ASSERT(workers * each.count + room.count + compilers.count <= whole.count);
    });
}

TEST(WaitingRoom, LeavesTheCompilersTheRestUpToAQuarter) {
    EXPECT_EQ(memory_for_compilers(mebibytes(8192), 2, mebibytes(1024)), mebibytes(2048));
    EXPECT_EQ(memory_for_compilers(mebibytes(8192), 6, mebibytes(1024)), mebibytes(1024));
    EXPECT_EQ(memory_for_compilers(mebibytes(8192), 16, mebibytes(1024)), Bytes{});
}

TEST(WaitingRoom, OnlyARunThatGrowsOutgrowsIt) {
    const auto holding = [](std::uint64_t mib) { return Footprint{.memory = mebibytes(mib)}; };
    EXPECT_FALSE(has_outgrown(holding(100), holding(50), holding(100)));
    EXPECT_TRUE(has_outgrown(holding(100), holding(50), holding(101)));
    EXPECT_FALSE(has_outgrown(holding(100), holding(150), holding(150)));
    EXPECT_TRUE(has_outgrown({.tasks = Tasks{10}}, {.tasks = Tasks{10}}, {.tasks = Tasks{11}}));
}

// A turn that came too late would block, and the test would never end.
class OneWorker : public ::testing::Test {
protected:
    Machine::Turn& add_sleeper() {
        Machine::Turn& turn = turns.emplace_back(machine);
        EXPECT_EQ(turn.on_look(sleeper), Answer::go_on);
        return turn;
    }
    void end_first() {
        turns.front().on_end();
        turns.pop_front();
    }
    void TearDown() override {
        for (Machine::Turn& turn : turns) {
            turn.on_look(sleeper);
        }
        while (!turns.empty()) {
            end_first();
        }
        EXPECT_EQ(without_a_worker, 0);
    }

    static constexpr WaitReport awake{.is_waiting = false};
    std::atomic<std::size_t> without_a_worker = 0;
    Machine machine{1,
                    Machine::Waiting{.measure_room = [] { return Footprint{4, mebibytes(100), Tasks{100}}; },
                                     .on_count = [this](std::size_t count) { without_a_worker = count; }}};
    std::deque<Machine::Turn> turns;
};

TEST_F(OneWorker, ServesSeveralSleepersUntilTheRoomIsFull) {
    EXPECT_TRUE(machine.has_run_one_at_a_time());
    for (int count = 0; count < 4; ++count) {
        add_sleeper();
    }
    EXPECT_FALSE(machine.has_run_one_at_a_time());
    Machine::Turn fifth(machine);
    EXPECT_EQ(fifth.on_look(sleeper), Answer::go_on);
    EXPECT_EQ(without_a_worker, 4);
}

TEST_F(OneWorker, OfManyThatWakeAtOnceTwoGoOnAndTheRestStartAfresh) {
    for (int count = 0; count < 4; ++count) {
        add_sleeper();
    }
    EXPECT_EQ(turns[0].on_look(awake), Answer::go_on);
    EXPECT_EQ(turns[1].on_look(awake), Answer::go_on);
    EXPECT_EQ(turns[2].on_look(awake), Answer::start_afresh);
    EXPECT_EQ(turns[0].on_look(awake), Answer::go_on);
}

TEST_F(OneWorker, ARunThatOutgrowsTheRoomStartsAfreshAndThenKeepsItsWorker) {
    Machine::Turn& turn = add_sleeper();
    EXPECT_EQ(turn.on_look({.memory = mebibytes(200)}), Answer::start_afresh);
    turn.on_end();
    EXPECT_EQ(turn.on_look(sleeper), Answer::go_on);
    EXPECT_EQ(without_a_worker, 0);
}

TEST_F(OneWorker, ATurnIsAloneBesideSleepersAndOneThatWakesMustGiveWay) {
    Machine::Turn& turn = add_sleeper();
    Machine::Turn alone(machine, Company::waiting_runs);
    EXPECT_EQ(alone.listener(), nullptr);
    EXPECT_EQ(turn.on_look(awake), Answer::start_afresh);
}

TEST_F(OneWorker, ATurnWithNoCompanyComesAfterTheLastSleeperHasEnded) {
    add_sleeper();
    add_sleeper();
    std::size_t beside_it = 99;
    std::jthread other([&] {
        const Machine::Turn alone(machine, Company::none);
        beside_it = without_a_worker;
    });
    end_first();
    end_first();
    other.join();
    EXPECT_EQ(beside_it, 0);
}

TEST_F(OneWorker, PollersThatTogetherUseACpuTakeTheWorker) {
    add_sleeper();
    add_sleeper();
    for (Machine::Turn& turn : turns) {
        turn.on_look({.cost = {CpuShare::whole / 2}});
    }
    EXPECT_TRUE(machine.is_every_worker_taken());
    const std::jthread other([&] { const Machine::Turn turn(machine); });
    turns.front().on_look(sleeper);
}

TEST(Scheduler, ExtraThreadsTakeUpJobsWhileOthersAreHeld) {
    constexpr std::size_t count = 20;
    Scheduler scheduler;
    for (std::size_t job = 0; job < 2 * count; ++job) {
        scheduler.add();
    }
    std::latch all_held(count);
    std::atomic<std::size_t> done = 0;
    scheduler.run(1, [&](unsigned /*thread*/, Scheduler::Job job) {
        if (job == 0) {
            scheduler.set_extra_threads(count - 1);
        }
        if (job < count) {
            all_held.arrive_and_wait();
            scheduler.set_extra_threads(job % 3);
        }
        ++done;
    });
    EXPECT_EQ(done, 2 * count);
}

} // namespace
} // namespace usbox::testing
