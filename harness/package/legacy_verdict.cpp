#include "harness/package/legacy_verdict.hpp"

#include <algorithm>

namespace usbox {
namespace {

using Verdicts = std::map<std::string, PackageVerdict>;

struct Grading {
    bool has_run = false;
    std::optional<CaseVerdict> failure;
};

Grading grade_case(const std::string& name, const Verdicts& verdicts) {
    const auto found = verdicts.find(name);
    if (found == verdicts.end()) {
        return {};
    }
    if (found->second == PackageVerdict::accepted) {
        return {.has_run = true};
    }
    return {.has_run = true, .failure = CaseVerdict{.name = name, .verdict = found->second}};
}

Grading grade(const Rubric& node, const LegacyGroups& groups, const Verdicts& verdicts) {
    if (node.parts.empty()) {
        return grade_case(node.name, verdicts);
    }
    const bool takes_worst = !groups.take_first_error.contains(node.name);
    Grading whole;
    bool any_passed = false;
    for (const Rubric& part : node.parts) {
        const Grading own = grade(part, groups, verdicts);
        if (part.is_ignored || !own.has_run) {
            continue;
        }
        whole.has_run = true;
        if (!own.failure) {
            any_passed = true;
            continue;
        }
        if (!whole.failure || (takes_worst && own.failure->verdict > whole.failure->verdict)) {
            whole.failure = own.failure;
        }
        if (node.stops_at_failure) {
            break;
        }
    }
    if (node.passes == Rubric::Passes::always || (node.passes == Rubric::Passes::if_any_does && any_passed)) {
        whole.failure.reset();
    }
    return whole;
}

} // namespace

std::optional<CaseVerdict> deciding_failure(const LegacyGroups& groups, const Verdicts& verdicts) {
    return grade(groups.tree, groups, verdicts).failure;
}

bool first_failure_decides(const Rubric& group) {
    if (group.parts.empty()) {
        return true;
    }
    const bool fails_at_once =
        group.stops_at_failure && group.passes == Rubric::Passes::if_all_do && !group.is_ignored;
    return fails_at_once && std::ranges::all_of(group.parts, first_failure_decides);
}

} // namespace usbox
