#include "harness/model/likeness.hpp"

namespace usbox {

Likeness likeness_of(const TestEvidence& failure) {
    const Verdict verdict = failure.verdict.value();
    switch (verdict) {
    case Verdict::wrong_answer:
    case Verdict::runtime_error:
    case Verdict::sanitizer_error:
        return {.test = failure.name,
                .verdict = verdict,
                .answer = failure.why().answer,
                .message = failure.message,
                .hint = failure.why().hint};
    case Verdict::build_error:
        return {.verdict = verdict, .message = failure.message};
    default:
        // How far past a limit a run went is chance.
        return {.test = failure.name, .verdict = verdict};
    }
}

} // namespace usbox
