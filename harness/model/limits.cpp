#include "harness/model/limits.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

template <typename Amount>
std::string or_none(const std::optional<Amount>& limit) {
    return limit ? to_string(*limit) : "none";
}

} // namespace

std::string describe(const Limits& limits) {
    return fmt::format(
        "wall {}, cpu {}, memory {}, processes {}, output {}, disk {}, stack {}, address space {}",
        or_none(limits.wall), or_none(limits.cpu), or_none(limits.memory),
        limits.processes ? std::to_string(limits.processes->count) : "none", or_none(limits.output),
        or_none(limits.disk), or_none(limits.stack), or_none(limits.address_space));
}

} // namespace usbox
