#pragma once

#include "harness/store/database.hpp"
#include "harness/store/shard.hpp"
#include "harness/store/slow_tests.hpp"

#include <mutex>

namespace usbox {

// The latest result of each test of each submission, in an output folder. If the harness is killed, only
// the results of some 10 ms are lost. Thread-safe.
class ResultStore {
public:
    static constexpr const char* file_name = "results.db";

    // Throws for a file that a later release wrote.
    explicit ResultStore(const std::filesystem::path& folder, bool writable = true);

    // Marked as reused. Nothing unless it was put there under the same key.
    std::optional<std::vector<TestEvidence>> find(std::string_view submission, std::string_view test,
                                                  std::string_view key);
    // A failure does not cost the run. It is kept for `failure`.
    void put(std::string_view submission, std::string_view test, std::string_view key,
             const std::vector<TestEvidence>& results);
    // For when no thread is putting any more.
    void commit();
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    // Nothing unless the last run here was a shard.
    std::optional<Shard> shard();
    void set_shard(const std::optional<Shard>& shard);

    // They only order work, so a failure to read or write them is passed over.
    SlowTests slow_tests();
    void set_slow_tests(const SlowTests& slow);

private:
    std::mutex mutex_;
    Database database_;
    Database::Statement find_;
    Database::Statement put_;
    Clock::time_point committed_at_;
    std::optional<std::string> failure_;
};

} // namespace usbox
