#include "harness/judge/referee.hpp"

#include "harness/os/directory.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <cmath>

namespace usbox {
namespace {

constexpr const char* input_name = "judge.in";
constexpr const char* answer_name = "judge.ans";
constexpr const char* output_name = "team.out";
constexpr const char* feedback_name = "feedback/";
constexpr std::size_t message_size = std::size_t{4} << 10;

enum class Call : std::uint8_t { accept, reject, points, fault };

Call call_of(Protocol protocol, const Exit& exit) {
    const auto is = [&](int code) { return exit == Exit(Exited{code}); };
    if (protocol == Protocol::kattis) {
        if (is(42) || is(43)) {
            return is(42) ? Call::accept : Call::reject;
        }
        return Call::fault;
    }
    if (is(0) || is(7)) {
        return is(0) ? Call::accept : Call::points;
    }
    // Wrong, badly formed, followed by more, and cut short.
    return is(1) || is(2) || is(4) || is(8) ? Call::reject : Call::fault;
}

// Python, Java and Node exit with 1 when they crash, which is testlib's code for a wrong answer.
bool shows_a_crash(std::string_view errors) {
    static const Pattern sign(
        R"(^(Traceback \(most recent call last\):$|Exception in thread "|Node\.js v\d))");
    return sign.found_in(errors);
}

Points read_score(std::string_view text, std::string_view where) {
    const auto value = parse_decimal(trim(text));
    if (!value || *value < 0 || *value >= 1e9) {
        throw std::runtime_error(fmt::format("{} holds {}, which is no score", where, quote(text)));
    }
    return {.numerator = static_cast<std::uint64_t>(std::llround(*value * 1e9)),
            .denominator = 1'000'000'000};
}

Ruling testlib_ruling(std::string_view role, Call call, std::string_view errors) {
    Ruling ruling{.accepted = call != Call::reject};
    ruling.message = call == Call::accept ? "" : headline(errors);
    if (call == Call::points) {
        errors.remove_prefix(errors.starts_with("points ") ? std::string_view("points ").size() : 0);
        ruling.credit = {.value = read_score(errors.substr(0, errors.find_first_of(" \n")),
                                             fmt::format("the {}'s stderr", role))};
    }
    return ruling;
}

} // namespace

Command Referee::set_up(const std::vector<std::pair<const char*, std::string_view>>& texts,
                        std::vector<const char*> arguments, const Limits& limits) {
    std::vector<os::Fd> copies;
    std::vector<Placement> data{{.name = "feedback", .kind = Placement::Kind::folder}};
    for (const auto& [name, text] : texts) {
        data.push_back(
            {.name = name, .source = os::path_of(copies.emplace_back(os::sealed_copy(text)).get())});
    }
    const std::vector<Placement> files = overlay(build_.files, data);
    worker_.prepare(stage_, files, limits);

    std::vector<Template> words(arguments.begin(), arguments.end());
    words.insert(words.end(), judge_.arguments.begin(), judge_.arguments.end());
    Bindings bindings = build_.recipe.bindings;
    bindings.insert(bindings_.begin(), bindings_.end());
    worker_.bind(bindings, limits);
    return worker_.command(stage_, *build_.recipe.run, words, std::array{&build_.recipe.environment},
                           bindings, files);
}

std::optional<std::string> Referee::read_file(const std::string& name) const {
    const os::Fd file = os::open_regular_beneath(worker_.box().scratch().work(), name);
    return file ? std::optional(std::string(os::Contents(file).bytes())) : std::nullopt;
}

Ruling Referee::read_ruling(std::string_view role, const Execution& execution) const {
    const Outcome& outcome = execution.outcome;
    const std::string errors = execution.errors.excerpt(message_size);
    const Call call = outcome.cause ? Call::fault : call_of(judge_.protocol, outcome.exit.value());
    if (call == Call::fault || (outcome.exit == Exit(Exited{1}) && shows_a_crash(errors))) {
        throw std::runtime_error(
            fmt::format("the {} {}{}{}", role,
                        outcome.cause ? to_string(*outcome.cause) : "ended with " + to_string(*outcome.exit),
                        errors.empty() ? "" : ": ", headline(errors)));
    }
    if (judge_.protocol == Protocol::testlib) {
        return testlib_ruling(role, call, errors);
    }
    Ruling ruling{.accepted = call != Call::reject};
    for (const std::string& name : os::list_directory(os::open(
             worker_.box().scratch().work().get(), "feedback", O_RDONLY | O_DIRECTORY | O_NOFOLLOW))) {
        const std::string text = read_file(feedback_name + name).value_or("");
        if (name == "teammessage.txt") {
            ruling.message = headline(text);
        } else if (name == "judgemessage.txt") {
            ruling.staff_message = excerpt(text, message_size);
        } else if (name == "nextpass.in") {
            throw std::runtime_error(
                fmt::format("the {} asks for another pass, which is not supported", role));
        } else if ((name == "score.txt" || name == "score_multiplier.txt") && ruling.accepted) {
            if (ruling.credit) {
                throw std::runtime_error(
                    fmt::format("the {} wrote both score.txt and score_multiplier.txt", role));
            }
            ruling.credit = {.value = read_score(text, fmt::format("the {}'s {}", role, name)),
                             .is_fraction = name != "score.txt"};
        }
    }
    return ruling;
}

Ruling Referee::check(std::string_view input, std::string_view answer, std::string_view output) {
    const bool kattis = judge_.protocol == Protocol::kattis;
    const Command command = kattis
                                ? set_up({{input_name, input}, {answer_name, answer}},
                                         {input_name, answer_name, feedback_name}, judge_.limits)
                                : set_up({{input_name, input}, {answer_name, answer}, {output_name, output}},
                                         {input_name, output_name, answer_name}, judge_.limits);
    Execution execution(worker_.host());
    EventLog log = log_.labelled("checker");
    try {
        worker_.execute(command, judge_.limits, kattis ? output : "", execution, log);
    } catch (const ExecFailure& failure) {
        throw std::runtime_error(fmt::format("the checker: {}", failure.what()));
    }
    return read_ruling("checker", execution);
}

Referee::Interaction Referee::interact(std::string_view input, std::string_view answer, Worker& tester,
                                       const Command& command, const Limits& limits, Execution& execution,
                                       EventLog& log) {
    Limits own_limits = judge_.limits;
    own_limits.cpu = own_limits.cpu ? own_limits.cpu : own_limits.wall;
    const bool kattis = judge_.protocol == Protocol::kattis;
    const Command own_command = set_up(
        {{input_name, input}, {answer_name, answer}},
        {input_name, kattis ? answer_name : output_name, kattis ? feedback_name : answer_name}, own_limits);
    Execution own(worker_.host());
    EventLog interactor_log = log_.labelled("interactor");
    const auto goes_on = [&](const Exit& exit) {
        return call_of(judge_.protocol, exit) == Call::accept ||
               call_of(judge_.protocol, exit) == Call::points;
    };
    const Dialogue dialogue =
        tester.supervisor().converse(tester.job(command, limits, execution, log),
                                     worker_.job(own_command, own_limits, own, interactor_log), goes_on);
    own.outcome = dialogue.interactor;
    execution.outcome = dialogue.program;
    try {
        worker_.raise_faults(own.outcome);
    } catch (const ExecFailure& failure) {
        throw std::runtime_error(fmt::format("the interactor: {}", failure.what()));
    }
    // It was ended because the interactor had decided.
    if (execution.outcome.caused_by<Interrupted>() != nullptr) {
        execution.outcome.cause.reset();
    }
    tester.raise_faults(execution.outcome);
    return {.ruling = read_ruling("interactor", own),
            .was_first = dialogue.interactor_was_first,
            .transcript = kattis ? "" : read_file(output_name).value_or("")};
}

} // namespace usbox
