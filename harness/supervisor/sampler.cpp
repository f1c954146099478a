#include "harness/supervisor/sampler.hpp"

#include "harness/box/backstops.hpp"

#include <algorithm>
#include <csignal>

#include <sys/wait.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

constexpr Duration line_interval = 100ms;
// Without a cgroup, only samples count processes.
constexpr Duration longest_proc_interval = 5ms;
// Faster than a program can touch new pages.
constexpr Bytes fill_per_millisecond = mebibytes(8);

Duration time_to_fill(Bytes room) {
    return std::chrono::milliseconds(room.count / fill_per_millisecond.count);
}

template <typename Value>
bool exceeds(Value used, const std::optional<Value>& limit) {
    return limit && used > *limit;
}

} // namespace

Sampler::Sampler(Box& box, const Limits& limits, unsigned cores, const EventLog& log)
    : box_(box), limits_(limits), cores_(cores), log_(log), due_(Clock::now()),
      next_line_(due_ + line_interval) {
    due_ += safe_interval({}, {});
}

Duration Sampler::safe_interval(const Sample& sample, Duration cost) const {
    Duration interval =
        box_.modes().accounting == Accounting::proc ? longest_proc_interval : longest_interval;
    if (limits_.memory) {
        interval = std::min(interval, time_to_fill(*limits_.memory - sample.memory));
    }
    if (limits_.disk) {
        interval = std::min(interval, time_to_fill(*limits_.disk - sample.disk.value_or(Bytes{})));
    }
    // A large tree is slow to sample, and must not lose much of a core to it.
    interval = std::max<Duration>({interval, 2ms, std::min(4 * cost, longest_interval)});
    if (limits_.cpu && reported_) {
        interval = std::min<Duration>(interval, std::max<Duration>(*limits_.cpu / 20, 2ms));
    } else if (limits_.cpu) {
        interval = std::min(interval,
                            std::max<Duration>({(*limits_.cpu - sample.totals.cpu) / cores_, 500us, cost}));
    }
    return interval;
}

std::optional<Cause> Sampler::sample(Clock::time_point now) {
    const Sample sample = box_.sample();
    last_sample_ = sample;
    const Clock::time_point done = Clock::now();
    due_ = done + safe_interval(sample, done - now);
    if (log_.enabled()) {
        if (now >= next_line_) {
            log_.write(Component::sampler, [&] {
                return fmt::format("cpu {}, resident {}, {}", to_string(sample.totals.cpu),
                                   to_string(sample.memory), to_string(sample.tasks));
            });
            next_line_ += line_interval * (1 + (now - next_line_) / line_interval);
        }
        due_ = std::min(due_, next_line_);
    }
    constexpr Bytes allowance = mebibytes(32);
    runaway_ = exceeds(sample.memory - allowance, limits_.memory) ||
               exceeds(sample.disk.value_or(Bytes{}), disk_backstop(limits_)) ||
               exceeds(Tasks{sample.tasks.count + 1}, process_backstop(limits_));
    return judge(sample);
}

std::optional<Cause> Sampler::conclude(const protocol::Ended& ended) {
    Sample sample = box_.final_sample();
    sample.totals.cpu = std::max(sample.totals.cpu, ended.user_time + ended.system_time);
    sample.tasks = ended.survivors;
    // The high-water mark catches a spike between samples, but also counts the files that were mapped.
    // Those come in many pages to a fault, where other memory takes a fault for each.
    const Bytes disk = sample.disk.value_or(Bytes{});
    sample.memory =
        std::min(ended.peak_resident - (box_.inputs() + std::max(peak_disk_, disk)), ended.faulted_in);
    peak_memory_ = std::max(peak_memory_, ended.peak_resident);
    if (WIFSIGNALED(ended.wait_status) && WTERMSIG(ended.wait_status) == SIGXFSZ) {
        sample.disk = std::max(disk, disk_backstop(limits_).value_or(disk));
    }
    return judge(sample);
}

std::optional<Cause> Sampler::check_host() {
    return judge({.totals = box_.host_shortages(), .disk = Bytes{}});
}

std::optional<Cause> Sampler::judge(const Sample& sample) {
    cpu_ = std::max(cpu_, sample.totals.cpu);
    peak_memory_ = std::max(peak_memory_, sample.memory);
    peak_disk_ = std::max(peak_disk_, sample.disk.value_or(Bytes{}));
    std::optional<Cause> cause = first_breach(sample);
    if (cause && !std::exchange(reported_, true)) {
        log_.write(Component::sampler, [&] { return to_string(*cause); });
    }
    return cause;
}

// Of limits found crossed together, the one likeliest to have caused the others comes first.
std::optional<Cause> Sampler::first_breach(const Sample& sample) const {
    if (sample.totals.out_of_memory == Shortage::on_host) {
        return Fault{
            .reason =
                "the host or its container ran out of memory; lower -j or the memory limit, or give it more",
            .kind = Fault::Kind::shortage};
    }
    if (sample.totals.refused_a_process == Shortage::on_host) {
        return Fault{.reason = "the host or its container ran out of processes; lower -j or the process "
                               "limit, or give it more",
                     .kind = Fault::Kind::shortage};
    }
    if (limits_.processes &&
        (sample.totals.refused_a_process == Shortage::in_box || sample.tasks > *limits_.processes)) {
        const Tasks wanted{std::max(sample.tasks.count, limits_.processes->count + 1)};
        return Violation{.limit = Limit::processes, .allowed = *limits_.processes, .used = wanted};
    }
    if (limits_.disk && (!sample.disk || *sample.disk > *limits_.disk)) {
        return Violation{
            .limit = Limit::disk, .allowed = *limits_.disk, .used = sample.disk.value_or(*limits_.disk)};
    }
    if (limits_.memory &&
        (sample.memory > *limits_.memory || sample.totals.out_of_memory == Shortage::in_box)) {
        return Violation{.limit = Limit::memory,
                         .allowed = *limits_.memory,
                         .used = std::max(peak_memory_, *limits_.memory)};
    }
    if (limits_.cpu && sample.totals.cpu > *limits_.cpu) {
        return Violation{.limit = Limit::cpu, .allowed = *limits_.cpu, .used = sample.totals.cpu};
    }
    return std::nullopt;
}

} // namespace usbox
