#pragma once

// Keeps load, and chance, from deciding a verdict.

#include "harness/judge/test_run.hpp"

#include <condition_variable>

namespace usbox {

// A shared mutex in which one who wants the machine alone does not wait behind later sharers.
class Turns {
public:
    void set_shared(bool shared) { is_shared_ = shared; }
    [[nodiscard]] bool is_shared() const { return is_shared_; }

    void lock_shared();
    void unlock_shared();
    void lock();
    void unlock();

private:
    bool is_shared_ = false;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t sharers_ = 0;
    bool claimed_ = false;
};

// Runs a trial beside the others, and again alone if it is doubtful.
std::vector<TestEvidence> run_fairly(Turns& turns, const EventLog& log, const std::function<Trial()>& trial);
// Runs a test `times` times. If they do not all agree, it is flaky, and its worst run counts.
std::vector<TestEvidence> run_repeatedly(unsigned times,
                                         const std::function<std::vector<TestEvidence>()>& run);

} // namespace usbox
