#pragma once

#include "harness/supervisor/run.hpp"
#include "harness/supervisor/wait_listener.hpp"

namespace usbox {

// Tells a listener when the runs of one poll loop are all waiting. It works from the sampler's figures, and
// does nothing for a run that ends within the shortest interval.
class WaitWatch {
public:
    // `listener` may be null.
    explicit WaitWatch(WaitListener* listener) : listener_(listener) {}
    WaitWatch(const WaitWatch&) = delete;
    WaitWatch& operator=(const WaitWatch&) = delete;
    ~WaitWatch();

    // For each round of the loop. None of `runs` has ended.
    void look(std::initializer_list<Run*> runs);

private:
    struct Reading {
        Clock::time_point time;
        Duration cpu{};
        std::optional<Duration> supervision;
    };

    WaitListener* listener_;
    Reading last_{.time = Clock::now()};
    Activity activity_;
    bool has_reported_ = false;
};

} // namespace usbox
