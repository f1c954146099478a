#include "harness/runner/skipping.hpp"

#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

std::optional<TestEvidence> reason_to_skip(const Suite& suite, const Entry& entry, const EntryTurn& turn) {
    if (entry.is_manual) {
        return TestEvidence{.counts = false, .message = "is marked by hand"};
    }
    if (!entry.is_for(turn.mode)) {
        return TestEvidence{.counts = false,
                            .message = fmt::format("is not for {} isolation", name_of(turn.mode))};
    }
    if (turn.role == Submission::Role::do_nothing) {
        // It has no builds of its own, so the entries that lack one are those that test a submission.
        const bool runs_a_submission = turn.lacks_a_build && !entry.steps.empty();
        if (runs_a_submission) {
            return std::nullopt;
        }
        return TestEvidence{.message = "not run: it runs nothing of a submission's"};
    }
    if (turn.lacks_a_build) {
        return TestEvidence{.message = "not run: the submission needs review"};
    }
    if (turn.unmet_need) {
        return TestEvidence{.message = fmt::format("needs {}, which did not pass",
                                                   quote(suite.entries[*turn.unmet_need].name))};
    }
    return std::nullopt;
}

} // namespace usbox
