#pragma once

// Which runs of a test framework may tell of a secret case: one that is hidden, or that hides its errors.
// Cases share a process, so a program can carry a secret case's input into anything that it says later.

#include "harness/judge/framework_run.hpp"

namespace usbox {

class CaseSecrets {
public:
    using RunNumber = std::size_t;

    // `may_have_secrets` says that a case may be secret even though no run has said so.
    CaseSecrets(const UnitReport& report, bool may_have_secrets);

    // Learns what a run says of its cases, and remembers which of them it may have run.
    RunNumber note(const FrameworkRun& run);

    // The reference's, or else what a run has said. Null if neither is known.
    [[nodiscard]] std::shared_ptr<const CaseTraits> traits_of(const std::string& name) const;
    // A case of which nothing is known is open only if no case may be secret.
    [[nodiscard]] bool is_open(const std::string& name) const;
    // By all that is known so far.
    [[nodiscard]] std::set<RunNumber> runs_with_secrets() const;

private:
    struct Run {
        std::vector<std::string> cases; // That it may have run.
        bool has_secret = false;        // Whether or not the suite lists that case.
    };

    const UnitReport& report_;
    bool has_secrets_;
    std::map<std::string, std::shared_ptr<const CaseTraits>> reported_;
    std::vector<Run> runs_;
};

} // namespace usbox
