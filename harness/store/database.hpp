#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct sqlite3;      // NOLINT(readability-identifier-naming)
struct sqlite3_stmt; // NOLINT(readability-identifier-naming)

namespace usbox {

// An SQLite file, used by one thread at a time. Every failure throws, naming the file.
class Database {
public:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    Database(std::filesystem::path file, bool writable);

    [[nodiscard]] Statement prepare(const char* sql) const;
    // Binds each value as bytes. Returns the first column of the first row, if there is one.
    std::optional<std::string> run(const Statement& statement,
                                   std::initializer_list<std::string_view> values = {}) const;
    std::optional<std::string> run(const char* sql,
                                   std::initializer_list<std::string_view> values = {}) const {
        return run(prepare(sql), values);
    }

    [[nodiscard]] bool in_transaction() const;

private:
    void check(int status) const;

    std::filesystem::path file_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace usbox
