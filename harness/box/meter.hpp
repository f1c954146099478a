#pragma once

#include "harness/model/limits.hpp"

#include <vector>

namespace usbox {

// Whose limit it was that the kernel enforced.
enum class Shortage : std::uint8_t { none, in_box, on_host };

// What is known of a run even after its processes are gone.
struct Totals {
    Duration cpu{};
    Shortage refused_a_process = Shortage::none;
    Shortage out_of_memory = Shortage::none;
};

// What a run holds at one moment. Page cache is not among it.
struct Holdings {
    Bytes private_memory;
    Bytes shared_memory; // Includes files on a tmpfs.
    Tasks tasks;
};

// Measures the runs of one box, one after another.
class Meter {
public:
    Meter() = default;
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;
    virtual ~Meter() = default;

    // Descriptors through which the helper puts itself, and so every program, under this meter.
    [[nodiscard]] virtual std::vector<int> entrances() const = 0;
    // Starts counting from zero. The box is empty but for its helper.
    virtual void begin(const Limits& limits, pid_t helper) = 0;
    virtual Holdings holdings() = 0;
    // No older than the last call of `holdings`.
    virtual Totals totals() = 0;
};

} // namespace usbox
