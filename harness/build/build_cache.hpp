#pragma once

#include "harness/build/build_outcome.hpp"

#include <optional>
#include <string>

namespace usbox {

// The outcomes of builds on disk, by the digest of all that went into them. A damaged or unwritable cache
// costs only time. Thread-safe, and safe to share between processes.
class BuildCache {
public:
    // Forgets the builds that have not been used for a month.
    explicit BuildCache(std::filesystem::path folder);

    // Copies the files into the empty folder `to`. That may hold some of them even if nothing is returned.
    [[nodiscard]] std::optional<BuildOutcome> fetch(const std::string& key,
                                                    const std::filesystem::path& to) const;
    // `from` holds the outcome's files.
    void store(const std::string& key, const std::filesystem::path& from, const BuildOutcome& outcome) const;

private:
    std::filesystem::path folder_;
};

} // namespace usbox
