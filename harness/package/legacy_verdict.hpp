#pragma once

// The one verdict that the legacy format's default grader gives a whole submission, which is what
// problemtools compares with the submission's folder. A group reads its parts in order, and by default stops
// at the first that fails. Its verdict is the worst of those read (RTE, then TLE, then WA), unless its flags
// say otherwise.

#include "harness/package/package.hpp"

#include <map>
#include <optional>
#include <string>

namespace usbox {

struct CaseVerdict {
    std::string name;
    PackageVerdict verdict{};

    bool operator==(const CaseVerdict&) const = default;
};

// The case whose failure is the submission's verdict, or nothing if it is accepted. `verdicts` has the cases
// that ran, by name.
std::optional<CaseVerdict> deciding_failure(const LegacyGroups& groups,
                                            const std::map<std::string, PackageVerdict>& verdicts);

// Whether the first case that fails always decides, so that no later one need run.
bool first_failure_decides(const Rubric& group);

} // namespace usbox
