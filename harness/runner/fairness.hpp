#pragma once

// Keeps load, and chance, from deciding a verdict.

#include "harness/judge/test_run.hpp"

#include <condition_variable>

namespace usbox {

// Runs and builds share the machine, and a rerun has it alone. Unlike std::shared_mutex, this never lets a
// later sharer go before one who is waiting to have it alone.
class MachineLock {
public:
    void lock_shared();
    void unlock_shared();
    void lock();
    void unlock();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t sharers_ = 0;
    bool is_claimed_ = false;
};

// Runs a trial beside those of the other workers, and again alone if it is doubtful.
std::vector<TestEvidence> run_fairly(MachineLock& machine, unsigned workers, const EventLog& log,
                                     const std::function<Trial()>& trial);
// Runs a test `times` times. If they do not all agree, it is flaky, and its worst run counts.
std::vector<TestEvidence> run_repeatedly(unsigned times,
                                         const std::function<std::vector<TestEvidence>()>& run);

} // namespace usbox
