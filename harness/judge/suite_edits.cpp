#include "harness/judge/suite_edits.hpp"

#include "harness/compare/mismatch.hpp"

namespace usbox {

void SuiteEdits::add(const Proposal& proposal, const Test& test) {
    const TextInSuite& old = proposal.in_suite.value();
    const bool matches_already = !find_mismatch(old.text, proposal.text, proposal.comparison);

    const std::scoped_lock lock(mutex_);
    SuiteEdit& edit = edits_[old.mark];
    edit.heard_from.insert(test.place);
    if (matches_already) {
        edit.is_disputed = true;
        return;
    }
    if (edit.asked_for_by.empty()) {
        edit.old_text = old.text;
        edit.new_text = proposal.text;
    } else if (find_mismatch(edit.new_text, proposal.text, proposal.comparison)) {
        edit.is_disputed = true;
    }
    edit.asked_for_by.insert(test.place);
}

} // namespace usbox
