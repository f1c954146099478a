#pragma once

#include "harness/model/limits.hpp"
#include "harness/model/names.hpp"

namespace usbox {

// What happened.
enum class Verdict : std::uint8_t {
    ok,
    wrong_answer,
    runtime_error,
    wall_limit,
    cpu_limit,
    memory_limit,
    process_limit,
    output_limit,
    disk_limit,
    sanitizer_error,
    build_error,
    harness_error,
};
constexpr auto names_of(Verdict /*tag*/) {
    return name_list("ok", "wrong_answer", "runtime_error", "wall_limit", "cpu_limit", "memory_limit",
                     "process_limit", "output_limit", "disk_limit", "sanitizer_error", "build_error",
                     "harness_error");
}

constexpr Verdict verdict_for(Limit limit) {
    constexpr std::array verdicts{Verdict::wall_limit,    Verdict::cpu_limit,    Verdict::memory_limit,
                                  Verdict::process_limit, Verdict::output_limit, Verdict::disk_limit};
    return verdicts[static_cast<std::size_t>(limit)];
}

constexpr bool is_time_limit(std::optional<Verdict> verdict) {
    return verdict == Verdict::wall_limit || verdict == Verdict::cpu_limit;
}

// Whether the suite expected it.
enum class Status : std::uint8_t { passed, failed, error, skipped };
constexpr auto names_of(Status /*tag*/) {
    return name_list("passed", "failed", "error", "skipped");
}

} // namespace usbox
