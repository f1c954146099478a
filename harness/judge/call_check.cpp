#include "harness/judge/call_check.hpp"

#include "harness/compare/call_reply.hpp"
#include "harness/compare/value.hpp"
#include "harness/digest/digest.hpp"
#include "harness/judge/output_check.hpp"
#include "harness/suite/call_driver.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

bool returned_what_it_must_print(const Call& call, const CallReply& reply, std::string_view printed) {
    if (!call.prints || reply.kind != CallReply::Kind::returned || !trim(printed).empty()) {
        return false;
    }
    try {
        const Value value = parse_value(reply.value);
        const std::string text = value.kind == Value::Kind::string ? std::string(value.text) : show(value);
        return !trim(text).empty() && trim(text) == trim(*call.prints);
    } catch (const BadValue&) {
        return false;
    }
}

// Compared as any stdout is.
std::optional<StepVerdict> check_prints(const Plan& plan, const Call& call, Execution& execution,
                                        const Executor& executor) {
    if (!call.prints) {
        return std::nullopt;
    }
    Step step = plan.entry.steps.front();
    step.expect = {.output = TextExpectation{.whole = Template(*call.prints)}};
    const std::optional<Case> no_case;
    const Bindings no_bindings;
    auto fault = OutputCheck(plan, step, no_case, no_bindings, nullptr, {}).find_fault(execution, executor);
    if (fault) {
        fault->message.insert(0, headline(call.expression) + ": ");
    }
    return fault;
}

// A variable does not return.
std::string said_of(const Call& call, std::string_view predicate) {
    static const Pattern variable(R"(\A[\pL_$](?:[\pL\pN_$.\[\]]|->)*\z)");
    constexpr std::string_view returned = "returned ";
    if (predicate.starts_with(returned) && variable.found_in(call.expression)) {
        return fmt::format("{} is {}", headline(call.expression), predicate.substr(returned.size()));
    }
    return fmt::format("{} {}", headline(call.expression), predicate);
}

} // namespace

const Call& call_of(const Plan& plan, const Test& test) {
    return plan.entry.calls[test.call.value()];
}

CallRequest::CallRequest(const Plan& plan, const Test& test) {
    const Call& call = call_of(plan, test);
    if (!call.fault.empty()) {
        throw std::runtime_error(call.fault);
    }
    std::size_t number = test.call.value();
    if (!plan.does_nothing) {
        number += plan.builds.front()->first_calls.at(plan.entry.name);
    }
    text_ = os::sealed_copy(fmt::format("{1}{0}{2}{0}{3}", '\0', number, call.setup, call.expression));
}

Placement CallRequest::file() const {
    return {.name = call_request_file, .source = os::path_of(text_.get())};
}

std::optional<StepVerdict> check_call(const Plan& plan, const Test& test, Execution& execution,
                                      const Executor& executor) {
    const Call& call = call_of(plan, test);
    const WrittenFile file = executor.read_file(Side::program, call_reply_file);
    const std::optional<CallReply> reply = parse_reply(file.contents.bytes());
    if (!reply) {
        return StepVerdict{.verdict = Verdict::runtime_error,
                           .message = headline(call.expression) + " ended the program, and did not return"};
    }
    if (call.is_probe) {
        return StepVerdict{.details = std::string(file.contents.bytes())};
    }
    const CallExpectation expected{
        .value = call.value, .raises = call.raises, .comparison = plan.entry.steps.front().comparison};
    std::optional<StepVerdict> failure;
    if (auto fault = find_fault(*reply, expected, execution.output.bytes())) {
        failure =
            StepVerdict{.verdict = fault->verdict,
                        .message = said_of(call, fault->message),
                        .explanation = {.hint = std::move(fault->hint), .answer = quick_hash(reply->value)}};
    } else {
        failure = check_prints(plan, call, execution, executor);
    }
    if (failure && returned_what_it_must_print(call, *reply, execution.output.bytes())) {
        failure->explanation.hint = "it returned the text, but must print it";
    }
    return failure;
}

void name_the_call(const Call& call, StepVerdict& failure) {
    const char* joint = failure.verdict == Verdict::sanitizer_error ? ": " : " ";
    failure.message.insert(0, headline(call.expression) + joint);
}

Question question_of(const Call& call, std::optional<std::string> input) {
    std::string text = call.expression;
    if (!trim(call.setup).empty()) {
        text = fmt::format("{}\n{}", trim(call.setup), call.expression);
    }
    Question question{.command = excerpt(text, question_size), .input = std::move(input)};
    if (call.prints) {
        question.expected = excerpt(*call.prints, question_size);
    }
    return question;
}

} // namespace usbox
