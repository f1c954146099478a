#include "harness/supervisor/absence.hpp"
#include "harness/supervisor/decision.hpp"
#include "harness/supervisor/spool.hpp"
#include "harness/supervisor/watchdog.hpp"
#include "tests/workspace.hpp"

#include <latch>
#include <thread>

namespace usbox::testing {
namespace {

TEST(Decision, IsTakenByExactlyOneOfRacingThreads) {
    for (int round = 0; round < 200; ++round) {
        Decision decision;
        std::latch start(2);
        bool interrupt_won = false;
        std::jthread interrupter([&] {
            start.arrive_and_wait();
            interrupt_won = decision.take(Interrupted{});
        });
        start.arrive_and_wait();
        const bool limit_won = decision.take(Violation{});
        interrupter.join();
        ASSERT_NE(interrupt_won, limit_won);
        ASSERT_EQ(std::holds_alternative<Violation>(*decision.cause()), limit_won);
    }
}

TEST(Watchdog, PutsTheDeadlineOffByTheWaitAndCallsLastingStarvationAFault) {
    using namespace std::chrono_literals;
    const EventLog log;
    const Clock::time_point start = Clock::now();
    Watchdog watchdog(1s, log);
    watchdog.arm(start);
    EXPECT_FALSE(watchdog.check(start + 1s, 400ms));
    EXPECT_EQ(watchdog.due(), start + 1400ms);
    EXPECT_TRUE(std::holds_alternative<Violation>(watchdog.check(start + 1400ms, 400ms).value()));
    watchdog.arm(start);
    EXPECT_TRUE(std::holds_alternative<Fault>(watchdog.check(start + 10s, 9500ms).value()));
}

TEST(Absence, IsALongGapInWhichTheSupervisorDidNoWork) {
    using namespace std::chrono_literals;
    const auto after = [](Duration gap, Duration work) {
        Absence absence({}, 2s, 50ms);
        absence.look(Clock::time_point(50ms), 1ms);
        absence.look(Clock::time_point(50ms + gap), 1ms + work);
        return absence.has_happened();
    };
    EXPECT_FALSE(after(240ms, 0ms));
    EXPECT_TRUE(after(260ms, 0ms));
    EXPECT_FALSE(after(3s, 2900ms));
}

TEST(Spool, KeepsALongStreamWholeOnlyIfAsked) {
    const Workspace folder;
    Spool all(Spool::Keep::all, folder.path());
    Spool ends(Spool::Keep::ends, folder.path());
    std::string stream;
    for (int piece = 0; piece < 100; ++piece) {
        const std::string bytes = std::to_string(piece) + std::string(30000, '.') + std::to_string(piece);
        stream += bytes;
        all.write(bytes);
        ends.write(bytes);
    }
    EXPECT_TRUE(all.bytes() == stream);
    EXPECT_EQ(ends.excerpt(8), "0...\n[3000372 bytes left out]\n..99");
}

} // namespace
} // namespace usbox::testing
