#include "harness/judge/protocols.hpp"

#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t message_size = std::size_t{4} << 10;

enum class Meaning : std::uint8_t { accept, reject, points, failure };

Meaning kattis_meaning(int code) {
    switch (code) {
    case 42:
        return Meaning::accept;
    case 43:
        return Meaning::reject;
    default:
        return Meaning::failure;
    }
}

Meaning testlib_meaning(int code) {
    switch (code) {
    case 0:
        return Meaning::accept;
    case 7:
        return Meaning::points;
    case 1: // A wrong answer.
    case 2: // Badly formed output.
    case 4: // More output after the answer.
    case 8: // Output that is cut short.
        return Meaning::reject;
    default:
        return Meaning::failure;
    }
}

// testlib's quitf(_pc(n)) exits with n, which may be any of its other codes, so only its words tell.
std::optional<std::uint64_t> partial_percentage(Protocol protocol, const Exit& exit,
                                                std::string_view errors) {
    static const Pattern words(R"(\Apartially correct \((\d{1,3})\))");
    const auto* exited = std::get_if<Exited>(&exit);
    const auto digits =
        protocol == Protocol::testlib && exited != nullptr ? words.capture(errors) : std::nullopt;
    if (!digits) {
        return std::nullopt;
    }
    // Built for TESTSYS, it adds this to the code.
    constexpr int other_base = 50;
    const int percentage = std::stoi(*digits);
    if (exited->code != percentage && exited->code != other_base + percentage) {
        return std::nullopt;
    }
    return percentage;
}

Meaning meaning_of(Protocol protocol, const Exit& exit) {
    const auto* exited = std::get_if<Exited>(&exit);
    if (exited == nullptr) {
        return Meaning::failure;
    }
    return protocol == Protocol::kattis ? kattis_meaning(exited->code) : testlib_meaning(exited->code);
}

// Some runtimes exit with 1 when they crash, which is testlib's code for a wrong answer.
bool has_crashed(const JudgeOutput& output, std::span<const Language> languages) {
    return output.outcome.exit == Exit(Exited{1}) &&
           std::ranges::any_of(languages, [&](const Language& language) {
               return language.crash && language.crash->found_in(output.errors);
           });
}

bool gave_a_decision(Protocol protocol, const JudgeOutput& output, std::span<const Language> languages) {
    const Exit& exit = output.outcome.exit.value();
    if (partial_percentage(protocol, exit, output.errors)) {
        return true;
    }
    return meaning_of(protocol, exit) != Meaning::failure && !has_crashed(output, languages);
}

Points read_score(std::string_view text, std::string_view where) {
    constexpr std::uint64_t billion = 1'000'000'000;
    const auto value = parse_decimal(trim(text));
    if (!value || *value < 0 || *value >= billion) {
        throw std::runtime_error(fmt::format("{} holds {}, which is no score", where, quote(text)));
    }
    return {.numerator = static_cast<std::uint64_t>(std::llround(*value * billion)), .denominator = billion};
}

// A judge may draw a grid or a table for the student.
void set_message(std::string_view text, JudgeDecision& decision) {
    decision.message = headline(text);
    if (decision.message != visible(trim(text))) {
        decision.details = excerpt(text, message_size);
    }
}

JudgeDecision testlib_decision(Meaning meaning, const JudgeOutput& output) {
    if (meaning == Meaning::accept) {
        return {.accepted = true};
    }
    JudgeDecision decision{.accepted = meaning == Meaning::points};
    set_message(output.errors, decision);
    if (meaning == Meaning::points) {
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

JudgeDecision kattis_decision(Meaning meaning, const JudgeOutput& output) {
    if (output.feedback.contains("nextpass.in")) {
        throw std::runtime_error(
            fmt::format("the {} asks for another pass, which is not supported", output.role));
    }
    JudgeDecision decision{.accepted = meaning == Meaning::accept};
    if (const auto found = output.feedback.find("teammessage.txt"); found != output.feedback.end()) {
        set_message(found->second, decision);
    }
    if (const auto found = output.feedback.find("judgemessage.txt"); found != output.feedback.end()) {
        decision.staff_message = excerpt(found->second, message_size);
    }
    if (decision.accepted) {
        decision.credit = kattis_credit(output);
    }
    return decision;
}

} // namespace

bool accepts(Protocol protocol, const Exit& exit, std::string_view errors) {
    const Meaning meaning = meaning_of(protocol, exit);
    return partial_percentage(protocol, exit, errors) || meaning == Meaning::accept ||
           meaning == Meaning::points;
}

std::optional<std::string> failure_of(Protocol protocol, const JudgeOutput& output,
                                      std::span<const Language> languages) {
    const Outcome& outcome = output.outcome;
    std::string failure;
    if (outcome.cause) {
        failure = fmt::format("the {} {}", output.role, to_string(*outcome.cause));
    } else if (gave_a_decision(protocol, output, languages)) {
        return std::nullopt;
    } else {
        failure = fmt::format("the {} ended with {}", output.role, to_string(outcome.exit.value()));
    }
    if (!output.errors.empty()) {
        failure += ": " + headline(output.errors);
    }
    return failure;
}

JudgeDecision read_decision(Protocol protocol, const JudgeOutput& output) {
    const Exit& exit = output.outcome.exit.value();
    if (const auto percentage = partial_percentage(protocol, exit, output.errors)) {
        const Credit credit{.value = {.numerator = *percentage, .denominator = 100}, .is_fraction = true};
        JudgeDecision decision{.accepted = true, .credit = credit};
        set_message(output.errors, decision);
        return decision;
    }
    const Meaning meaning = meaning_of(protocol, exit);
    return protocol == Protocol::kattis ? kattis_decision(meaning, output)
                                        : testlib_decision(meaning, output);
}

} // namespace usbox
