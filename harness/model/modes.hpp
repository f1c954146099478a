#pragma once

#include "harness/model/names.hpp"

#include <cstdint>

namespace usbox {

// Strongest first.
enum class Isolation : std::uint8_t { namespaces, landlock, basic };
constexpr auto names_of(Isolation /*tag*/) {
    return name_list("namespaces", "landlock", "basic");
}

enum class Accounting : std::uint8_t { cgroup2, cgroup1, proc };
constexpr auto names_of(Accounting /*tag*/) {
    return name_list("cgroup2", "cgroup1", "proc");
}

enum class Network : std::uint8_t { none, loopback };
constexpr auto names_of(Network /*tag*/) {
    return name_list("none", "loopback");
}

// Whether work may be handed to a runtime that has started already, or each begins afresh.
enum class Startup : std::uint8_t { cold, warm };
constexpr auto names_of(Startup /*tag*/) {
    return name_list("cold", "warm");
}

struct Modes {
    Isolation isolation{};
    Accounting accounting{};
    bool has_fixed_addresses = false; // The host lets address randomisation be turned off, and it is.
    Startup startup = Startup::cold;

    bool operator==(const Modes&) const = default;
};

} // namespace usbox
