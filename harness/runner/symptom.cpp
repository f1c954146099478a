#include "harness/runner/symptom.hpp"

#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <csignal>

namespace usbox {
namespace {

using namespace std::chrono_literals;

std::string without_form(std::string_view text) {
    std::string rest = ascii_lower(text);
    std::erase_if(rest,
                  [](char character) { return character == ' ' || character == '\n' || character == '\t'; });
    return rest;
}

bool differs_only_in_form(const TestEvidence& result) {
    const std::optional<Question>& question = result.why().question;
    return result.verdict == Verdict::wrong_answer && question && question->expected &&
           without_form(*question->expected) == without_form(result.output);
}

bool uses_arrays_or_pointers(const ProgramFile& file) {
    // The parameters of main are neither.
    static const Pattern array(R"(\w\s*\[\s*[^\s\]]|\[\s*\]\s*=|\bvector\b)");
    static const Pattern pointer(
        R"(->|alloc\b|\bnew\b|\b(?:short|int|long|float|double|struct\s+\w+)\s*\*|\bchar\s*\*[\w\s]+[=;])");
    return array.found_in(file.text) || pointer.found_in(file.text);
}

bool goes_wrong_at_a_long_number(const TestEvidence& result) {
    static const Pattern long_number(R"((?:^|[^.\d])\d{8})");
    const auto has_one = [](const std::optional<DiffLine>& line) {
        return line && long_number.found_in(line->before + line->fault + line->after);
    };
    const std::optional<Diff>& diff = result.why().diff;
    return diff && std::ranges::any_of(
                       diff->rows, [&](const DiffRow& row) { return !row.matches && has_one(row.actual); });
}

} // namespace

std::optional<Symptom> symptom_of(const TestEvidence& result, std::span<const ProgramFile> files) {
    if (result.status != Status::failed) {
        return std::nullopt;
    }
    const bool is_stopped = is_time_limit(result.verdict) || result.verdict == Verdict::memory_limit ||
                            result.verdict == Verdict::output_limit;
    if (is_stopped) {
        return Symptom::stopped;
    }
    if (result.verdict == Verdict::runtime_error && result.exit != Exit(Exited{0})) {
        const bool is_by_signal = result.exit && std::holds_alternative<Signalled>(*result.exit);
        // A shell reports the signal that ended its command as this and the signal's number.
        constexpr int shells_base = 128;
        const auto* exited = result.exit ? std::get_if<Exited>(&*result.exit) : nullptr;
        const bool is_through_shell =
            exited != nullptr && exited->code > shells_base && exited->code <= shells_base + SIGSEGV;
        if (is_by_signal || is_through_shell) {
            return Symptom::crash;
        }
    } else if (result.verdict != Verdict::wrong_answer || differs_only_in_form(result)) {
        return std::nullopt;
    }
    if (goes_wrong_at_a_long_number(result) || std::ranges::any_of(files, uses_arrays_or_pointers)) {
        return Symptom::wrong;
    }
    return std::nullopt;
}

unsigned patience_for(Symptom symptom) {
    return symptom == Symptom::stopped ? 1 : 3;
}

Limits limits_for_diagnosis(Limits limits, Symptom symptom, const Usage& usage) {
    if (symptom == Symptom::stopped) {
        // An overflow that keeps a loop from ending comes early.
        limits.cpu = std::clamp<Duration>(usage.cpu / 10, 50ms, 1s);
        limits.wall = *limits.cpu + 500ms;
    } else {
        limits.cpu = std::min<Duration>(20 * usage.cpu + 1s, 10s);
        limits.wall = *limits.cpu + usage.wall + 5s;
    }
    // Sanitizers reserve terabytes of addresses, and keep their own records beside the program's memory.
    limits.address_space.reset();
    if (limits.memory) {
        limits.memory = *limits.memory + mebibytes(256);
    }
    if (limits.processes) {
        limits.processes->count += 2;
    }
    for (std::optional<Bytes>* room : {&limits.output, &limits.disk}) {
        if (*room) {
            *room = **room + mebibytes(1);
        }
    }
    return limits;
}

} // namespace usbox
