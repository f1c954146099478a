#pragma once

// Submissions that hand in the same files for the same programs are twins, and only the first is run.

#include "harness/model/evidence.hpp"
#include "harness/suite/submission.hpp"

#include <optional>

namespace usbox {

// For each submission, the first that is its twin, if that is an earlier one. Files are read only if their
// names and sizes agree with another submission's.
std::vector<std::optional<std::size_t>> find_twins(std::span<const Submission> submissions);

// The results of a submission that has twins, as its tests left them.
class SharedResults {
public:
    SharedResults(std::string owner, std::size_t tests) : owner_(std::move(owner)), tests_(tests) {}

    // `key` is the result's in the cache. Two threads may call it for different tests.
    void keep(std::size_t test, const std::string& key, const std::vector<TestEvidence>& results);
    // Marked as shared. Nothing unless the test was judged, under the same key: so it is the key, and not the
    // likeness of the files, that makes a result right for a twin.
    [[nodiscard]] std::optional<std::vector<TestEvidence>> find(std::size_t test,
                                                                const std::string& key) const;
    [[nodiscard]] const std::string& owner() const { return owner_; }

private:
    struct Kept {
        std::string key;
        std::vector<TestEvidence> results;
    };

    std::string owner_;
    std::vector<Kept> tests_;
};

} // namespace usbox
