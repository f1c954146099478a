#include "harness/workflow/expected_values.hpp"

#include "harness/workflow/call_values.hpp"
#include "harness/workflow/generation.hpp"

namespace usbox {

std::optional<Suite> with_expected_values(const Suite& suite, SuiteRunner& runner) {
    std::optional<Suite> with_calls = with_call_values(suite, runner, {.workers = runner.options().workers});
    if (std::optional<Suite> with_both = with_generated_inputs(with_calls ? *with_calls : suite, runner)) {
        return with_both;
    }
    return with_calls;
}

void require_expected_values(const Suite& suite) {
    require_call_values(suite);
    require_generated_inputs(suite);
}

} // namespace usbox
