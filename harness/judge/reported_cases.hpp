#pragma once

// From a test framework's runs to one result for each of its cases.

#include "harness/judge/framework_run.hpp"

namespace usbox {

// The results of one test's cases, as its runs come in. A later run's word on a case replaces an earlier
// one's.
class CaseResults {
public:
    // `may_have_secrets` says that a case may be hidden even though no run has said so.
    CaseResults(const Entry& entry, bool may_have_secrets);

    // Takes those of `wanted` that a sound run reports, or all its cases if none is wanted. Returns the rest.
    std::vector<std::string> take(const FrameworkRun& run, std::span<const std::string> wanted);
    // Fails cases that a run did not report, with whatever went wrong in it. `were_apart` says that it was a
    // run of these alone.
    void blame(const FrameworkRun& run, std::span<const std::string> cases, bool were_apart);
    // For a run that broke though no case of it does so by itself.
    void blame_no_case(const FrameworkRun& run);

    // In the order of the entry's list. A failure outside any case costs the last case that passed: in its
    // class if it names one.
    std::vector<TestEvidence> finish() &&;

private:
    struct OutsideFailure {
        std::string group;
        TestEvidence result;
    };

    [[nodiscard]] TestEvidence failure_of(const FrameworkRun& run, bool is_one_case) const;
    void note_failures_outside(const FrameworkRun& run);
    void add_streams(const FrameworkRun& run, bool is_one_case, TestEvidence& result) const;
    void put(const std::string& name, TestEvidence result);
    void charge(const OutsideFailure& failure);

    const Entry& entry_;
    bool has_secrets_;
    std::vector<TestEvidence> results_;
    std::map<std::string, std::size_t> places_;     // In `results_`, by the name of the case.
    std::map<std::string, OutsideFailure> outside_; // By group.
    std::optional<TestEvidence> bad_exit_;          // Of a run in which nothing else failed.
};

} // namespace usbox
