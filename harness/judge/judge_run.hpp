#pragma once

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"
#include "harness/judge/protocols.hpp"

namespace usbox {

// One run of a checker or an interactor, apart from the program. One that does anything but give a decision
// makes these throw, which is a harness error.
class JudgeRun {
public:
    // `bindings` are the test's.
    JudgeRun(const Plan& plan, const Judge& judge, Executor& executor, const Bindings& bindings,
             const EventLog& log);

    JudgeDecision check(std::string_view input, std::string_view answer, std::string_view output);

    struct Interaction {
        JudgeDecision decision;
        bool was_first = false; // The interactor decided without knowing of the program's end.
        std::string transcript; // What a testlib interactor wrote for a checker.
    };
    Interaction interact(std::string_view input, std::string_view answer, const Participant& program);

private:
    using Texts = std::vector<std::pair<const char*, std::string_view>>;

    // Puts `texts` in the judge's working folder, under their names. The result refers to this object.
    Invocation prepare(const Texts& texts, const std::vector<const char*>& arguments, const Limits& limits);
    [[nodiscard]] JudgeDecision decision_of(std::string_view role, const Execution& execution) const;

    const Suite& suite_;
    const Judge& judge_;
    const Plan::BuiltJudge& built_;
    Executor& executor_;
    const EventLog& log_;
    Bindings bindings_;
    std::vector<Placement> files_;
    std::vector<Template> arguments_;
};

} // namespace usbox
