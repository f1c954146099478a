#pragma once

// From a test framework's runs to one result for each of its cases.

#include "harness/judge/case_result.hpp"
#include "harness/judge/case_secrets.hpp"

namespace usbox {

// The results of one test's cases, as its runs come in. A later run's word on a case replaces an earlier
// one's.
class CaseResults {
public:
    // `may_have_secrets` says that a case may be hidden even though no run has said so.
    CaseResults(const Entry& entry, bool may_have_secrets);

    // Takes those of `wanted` that a sound run reports, or all its cases if none is wanted. Returns the rest.
    std::vector<std::string> take(const FrameworkRun& run, std::span<const std::string> wanted);
    // Fails cases that a run did not report, with whatever went wrong in it.
    void blame(const FrameworkRun& run, std::span<const std::string> cases, Company company);
    // For a run of `cases` that broke though none of them does so by itself.
    void blame_no_case(const FrameworkRun& run, std::span<const std::string> cases);

    // The open cases that have been reported, those that lost points first. Empty unless one of those has
    // its message from a run with a secret case.
    [[nodiscard]] std::vector<std::string> open_cases_to_retell() const;
    // Takes the words, but no verdict, from a run of those.
    void retell(const FrameworkRun& run);

    // In the order of the entry's list. A failure outside any case costs the last case that passed: in its
    // class if it names one. No open case keeps what the program said in a run with a secret case.
    std::vector<TestEvidence> finish() &&;

private:
    using RunNumber = CaseSecrets::RunNumber;

    struct Item {
        CaseResult result;
        RunNumber run = 0;        // That its words come from.
        bool is_reported = false; // As a case, by that run.
    };

    [[nodiscard]] std::string name_of(const Item& item) const;
    [[nodiscard]] bool needs_retelling(const Item& item, const std::set<RunNumber>& with_secrets) const;
    void note_unlisted_cases(const FrameworkRun& run, RunNumber number);
    void hold_if_renamed(const std::string& name, Item& item) const;
    void put(const std::string& name, Item item);
    void keep_secrets(Item& item, const std::set<RunNumber>& with_secrets) const;
    void charge(const std::string& group, TestEvidence failure);

    const Entry& entry_;
    CaseSecrets secrets_;
    std::vector<Item> items_;
    std::map<std::string, std::size_t> places_; // In `items_`, by the name of the case.
    std::map<std::string, Item> outside_;       // Failures outside any case, by group.
    std::optional<Item> bad_exit_;              // Of a run in which nothing else failed.
    std::set<std::string> unlisted_stems_;      // Of cases with parameters: "test_f[".
};

} // namespace usbox
