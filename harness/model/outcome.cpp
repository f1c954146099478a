#include "harness/model/outcome.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/text/strings.hpp"

#include <csignal>
#include <cstring>

#include <fmt/core.h>

namespace usbox {

std::string signal_name(int signal) {
    const char* name = ::sigabbrev_np(signal);
    return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

std::optional<int> parse_signal(std::string_view text) {
    const std::string wanted = ascii_lower(text);
    for (int signal = 1; signal < NSIG; ++signal) {
        const std::string name = ascii_lower(signal_name(signal));
        if (wanted == name || "sig" + wanted == name || wanted == std::to_string(signal)) {
            return signal;
        }
    }
    return std::nullopt;
}

std::string to_string(const Amount& amount) {
    return match(amount, [](auto value) { return to_string(value); });
}

std::string to_string(const Exit& exit) {
    return match(
        exit, [](Exited exited) { return fmt::format("exit code {}", exited.code); },
        [](Signalled signalled) { return signal_name(signalled.signal); });
}

std::string to_string(const Cause& cause) {
    return match(
        cause,
        [](const Violation& violation) {
            const std::string allowed = to_string(violation.allowed);
            const std::string used = to_string(violation.used);
            return fmt::format("went past the {} limit of {}{}",
                               violation.limit == Limit::processes ? "process" : name_of(violation.limit),
                               allowed, used == allowed ? "" : fmt::format(" (reached {})", used));
        },
        [](Interrupted) { return std::string("interrupted"); },
        [](const Fault& fault) { return fault.reason; });
}

} // namespace usbox
