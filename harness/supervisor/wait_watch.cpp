#include "harness/supervisor/wait_watch.hpp"

#include "harness/os/process_tree.hpp"
#include "harness/supervisor/waiting.hpp"

#include <algorithm>

namespace usbox {
namespace {

WaitReport report_on(std::initializer_list<Run*> runs, const Activity& activity) {
    WaitReport report{.is_waiting = activity.is_waiting(), .cost = activity.cost()};
    for (const Run* run : runs) {
        const Sample& sample = run->last_sample();
        report.memory = report.memory + sample.memory + sample.disk.value_or(Bytes{}) + run->box().inputs();
        report.tasks.count += sample.tasks.count;
        // A sample leaves out the template that the run was forked from, which its box holds too.
        if (const auto head_start = run->box().head_start()) {
            report.memory = report.memory + head_start->private_memory;
            ++report.tasks.count;
        }
        report.uid = std::max(report.uid, run->box().uid());
    }
    return report;
}

} // namespace

WaitWatch::~WaitWatch() {
    if (has_reported_) {
        listener_->on_end();
    }
}

void WaitWatch::look(std::initializer_list<Run*> runs) {
    if (listener_ == nullptr) {
        return;
    }
    Reading now{.time = Clock::now()};
    if (now.time - last_.time < Activity::shortest_interval ||
        !std::ranges::all_of(runs, &Run::has_started)) {
        return;
    }
    const Duration supervision = os::thread_cpu();
    now.supervision = supervision;
    for (const Run* run : runs) {
        now.cpu += run->last_sample().totals.cpu;
    }
    const Interval interval{.length = now.time - last_.time,
                            .cpu = std::max(now.cpu - last_.cpu, Duration{}),
                            .supervision = supervision - last_.supervision.value_or(supervision)};
    last_ = now;
    activity_.note(interval, [&] {
        return std::ranges::all_of(runs, [](const Run* run) { return is_idle(run->box()); });
    });
    if (!activity_.is_waiting() && !has_reported_) {
        return;
    }
    has_reported_ = true;
    if (listener_->on_look(report_on(runs, activity_)) == WaitListener::Answer::start_afresh) {
        for (Run* run : runs) {
            run->abandon({.reason = "it had waited, and there was no room for it to go on",
                          .kind = Fault::Kind::pause});
        }
    }
}

} // namespace usbox
