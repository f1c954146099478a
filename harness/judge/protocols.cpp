#include "harness/judge/protocols.hpp"

#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t staff_message_size = std::size_t{4} << 10;

enum class Call : std::uint8_t { accept, reject, points, failure };

Call kattis_call(int code) {
    switch (code) {
    case 42:
        return Call::accept;
    case 43:
        return Call::reject;
    default:
        return Call::failure;
    }
}

Call testlib_call(int code) {
    switch (code) {
    case 0:
        return Call::accept;
    case 7:
        return Call::points;
    case 1: // A wrong answer.
    case 2: // Badly formed output.
    case 4: // More output after the answer.
    case 8: // Output that is cut short.
        return Call::reject;
    default:
        return Call::failure;
    }
}

Call call_of(Protocol protocol, const Exit& exit) {
    const auto* exited = std::get_if<Exited>(&exit);
    if (exited == nullptr) {
        return Call::failure;
    }
    return protocol == Protocol::kattis ? kattis_call(exited->code) : testlib_call(exited->code);
}

// Some runtimes exit with 1 when they crash, which is testlib's code for a wrong answer.
bool has_crashed(const JudgeOutput& output, std::span<const Language> languages) {
    return output.outcome.exit == Exit(Exited{1}) &&
           std::ranges::any_of(languages, [&](const Language& language) {
               return language.crash && language.crash->found_in(output.errors);
           });
}

Points read_score(std::string_view text, std::string_view where) {
    constexpr std::uint64_t billion = 1'000'000'000;
    const auto value = parse_decimal(trim(text));
    if (!value || *value < 0 || *value >= billion) {
        throw std::runtime_error(fmt::format("{} holds {}, which is no score", where, quote(text)));
    }
    return {.numerator = static_cast<std::uint64_t>(std::llround(*value * billion)), .denominator = billion};
}

JudgeDecision testlib_decision(Call call, const JudgeOutput& output) {
    if (call == Call::accept) {
        return {.accepted = true};
    }
    JudgeDecision decision{.accepted = call == Call::points, .message = headline(output.errors)};
    if (call == Call::points) {
        constexpr std::string_view prefix = "points ";
        std::string_view text = output.errors;
        if (text.starts_with(prefix)) {
            text.remove_prefix(prefix.size());
        }
        const std::string_view number = text.substr(0, text.find_first_of(" \n"));
        decision.credit = {.value = read_score(number, fmt::format("the {}'s stderr", output.role))};
    }
    return decision;
}

std::optional<Credit> kattis_credit(const JudgeOutput& output) {
    const auto score = output.feedback.find("score.txt");
    const auto multiplier = output.feedback.find("score_multiplier.txt");
    const auto none = output.feedback.end();
    if (score != none && multiplier != none) {
        throw std::runtime_error(
            fmt::format("the {} wrote both score.txt and score_multiplier.txt", output.role));
    }
    if (score == none && multiplier == none) {
        return std::nullopt;
    }
    const auto& [name, text] = score != none ? *score : *multiplier;
    return Credit{.value = read_score(text, fmt::format("the {}'s {}", output.role, name)),
                  .is_fraction = multiplier != none};
}

JudgeDecision kattis_decision(Call call, const JudgeOutput& output) {
    if (output.feedback.contains("nextpass.in")) {
        throw std::runtime_error(
            fmt::format("the {} asks for another pass, which is not supported", output.role));
    }
    JudgeDecision decision{.accepted = call == Call::accept};
    if (const auto found = output.feedback.find("teammessage.txt"); found != output.feedback.end()) {
        decision.message = headline(found->second);
    }
    if (const auto found = output.feedback.find("judgemessage.txt"); found != output.feedback.end()) {
        decision.staff_message = excerpt(found->second, staff_message_size);
    }
    if (decision.accepted) {
        decision.credit = kattis_credit(output);
    }
    return decision;
}

} // namespace

bool accepts(Protocol protocol, const Exit& exit) {
    const Call call = call_of(protocol, exit);
    return call == Call::accept || call == Call::points;
}

std::optional<std::string> failure_of(Protocol protocol, const JudgeOutput& output,
                                      std::span<const Language> languages) {
    const Outcome& outcome = output.outcome;
    std::string failure;
    if (outcome.cause) {
        failure = fmt::format("the {} {}", output.role, to_string(*outcome.cause));
    } else if (call_of(protocol, outcome.exit.value()) == Call::failure || has_crashed(output, languages)) {
        failure = fmt::format("the {} ended with {}", output.role, to_string(*outcome.exit));
    } else {
        return std::nullopt;
    }
    if (!output.errors.empty()) {
        failure += ": " + headline(output.errors);
    }
    return failure;
}

JudgeDecision read_decision(Protocol protocol, const JudgeOutput& output) {
    const Call call = call_of(protocol, output.outcome.exit.value());
    return protocol == Protocol::kattis ? kattis_decision(call, output) : testlib_decision(call, output);
}

} // namespace usbox
