#include "harness/store/result_store.hpp"

#include "harness/store/codec.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

// A commit costs a fifth as much as a small test, so results that come this close together share one.
constexpr std::chrono::milliseconds commit_interval(10);
constexpr const char* results_table =
    "CREATE TABLE results (submission BLOB, test BLOB, key BLOB, value BLOB, "
    "PRIMARY KEY (submission, test)) WITHOUT ROWID";

Database open_database(const std::filesystem::path& file, bool writable) {
    Database database(file, writable);
    const std::string version = database.run("PRAGMA user_version").value_or("");
    if (version == "0" && writable) {
        // An empty database has nothing to lose.
        database.run("PRAGMA synchronous = OFF");
        for (const char* sql : {"PRAGMA journal_mode = WAL", "BEGIN", results_table,
                                "CREATE TABLE shard (value BLOB)", "PRAGMA user_version = 2", "COMMIT"}) {
            database.run(sql);
        }
    } else if (version == "1" && writable) {
        // The tables are the same, and the codec reads the values of both formats.
        database.run("PRAGMA user_version = 2");
    } else if (version != "1" && version != "2") {
        throw std::runtime_error(
            fmt::format("{} has format {}, which this release cannot read", file.native(), version));
    }
    // With a write-ahead log, a power cut may then cost the latest results, but cannot damage the file.
    database.run("PRAGMA synchronous = NORMAL");
    return database;
}

} // namespace

ResultStore::ResultStore(const std::filesystem::path& folder, bool writable)
    : database_(open_database(folder / file_name, writable)),
      find_(database_.prepare("SELECT value FROM results WHERE submission = ? AND test = ? AND key = ?")),
      put_(database_.prepare("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)")) {}

std::optional<std::vector<TestEvidence>> ResultStore::find(std::string_view submission, std::string_view test,
                                                           std::string_view key) {
    try {
        std::unique_lock lock(mutex_);
        const auto value = database_.run(find_, {submission, test, key});
        lock.unlock();
        if (!value) {
            return std::nullopt;
        }
        std::vector<TestEvidence> results = decode_results(*value);
        for (TestEvidence& result : results) {
            result.reused = true;
        }
        return results;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void ResultStore::put(std::string_view submission, std::string_view test, std::string_view key,
                      const std::vector<TestEvidence>& results) {
    const std::string value = encode(results);
    const std::scoped_lock lock(mutex_);
    try {
        if (!database_.in_transaction()) {
            database_.run("BEGIN");
        }
        database_.run(put_, {submission, test, key, value});
    } catch (const std::runtime_error& error) {
        failure_ = error.what();
    }
    if (Clock::now() - committed_at_ >= commit_interval) {
        commit();
    }
}

void ResultStore::commit() {
    try {
        if (database_.in_transaction()) {
            database_.run("COMMIT");
        }
    } catch (const std::runtime_error& error) {
        failure_ = error.what();
    }
    committed_at_ = Clock::now();
}

std::optional<Shard> ResultStore::shard() {
    const std::scoped_lock lock(mutex_);
    const auto value = database_.run("SELECT value FROM shard");
    return value ? std::optional(decode_shard(*value)) : std::nullopt;
}

void ResultStore::set_shard(const std::optional<Shard>& shard) {
    const std::scoped_lock lock(mutex_);
    commit();
    database_.run("DELETE FROM shard WHERE true");
    if (shard) {
        database_.run("INSERT INTO shard VALUES (?)", {encode(*shard)});
    }
}

SlowTests ResultStore::slow_tests() {
    const std::scoped_lock lock(mutex_);
    try {
        // The table is made only once a test has been slow.
        const bool has_table =
            database_.run("SELECT name FROM sqlite_master WHERE name = 'slow_tests'").has_value();
        const auto value = has_table ? database_.run("SELECT value FROM slow_tests") : std::nullopt;
        return value ? decode_slow_tests(*value) : SlowTests();
    } catch (const std::runtime_error&) {
        return {};
    }
}

void ResultStore::set_slow_tests(const SlowTests& slow) {
    const std::scoped_lock lock(mutex_);
    commit();
    try {
        database_.run("CREATE TABLE IF NOT EXISTS slow_tests (value BLOB)");
        database_.run("INSERT OR REPLACE INTO slow_tests (rowid, value) VALUES (1, ?)", {encode(slow)});
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the next run is at worst slower
    }
}

} // namespace usbox
