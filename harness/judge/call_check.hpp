#pragma once

// The two ends of a test that is a call: what its driver is given, and what is made of the driver's reply.

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"

namespace usbox {

// For a test that is one.
const Call& call_of(const Plan& plan, const Test& test);

// The file that tells the driver which call to make. It says nothing of what is expected.
class CallRequest {
public:
    CallRequest(const Plan& plan, const Test& test);

    [[nodiscard]] Placement file() const;

private:
    os::Fd text_;
};

// What is wrong with the reply of a driver that ended well, or with what the call printed. A probe has a
// verdict either way.
std::optional<StepVerdict> check_call(const Plan& plan, const Test& test, Execution& execution,
                                      const Executor& executor);

// Makes the call the subject of a message about how its driver ended.
void name_the_call(const Call& call, StepVerdict& failure);
// With its setup.
Question question_of(const Call& call, std::optional<std::string> input);

} // namespace usbox
