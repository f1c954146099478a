#include "harness/store/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

namespace usbox {

Database::Database(std::filesystem::path file, bool writable)
    : file_(std::move(file)), connection_(nullptr, ::sqlite3_close_v2) {
    sqlite3* connection = nullptr;
    // An absolute path cannot be taken for a URI.
    const int status = ::sqlite3_open_v2(
        std::filesystem::absolute(file_).c_str(), &connection,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (writable ? SQLITE_OPEN_CREATE : 0), nullptr);
    connection_.reset(connection);
    check(status);
    // This needs no shared memory, so it works on a network file system too.
    run("PRAGMA locking_mode = EXCLUSIVE");
}

void Database::check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        throw std::runtime_error(fmt::format(
            "cannot use {}: {}{}", file_.native(), ::sqlite3_errmsg(connection_.get()),
            status == SQLITE_NOTADB || status == SQLITE_CORRUPT ? "; delete it, and everything will run again"
                                                                : ""));
    }
}

bool Database::in_transaction() const {
    return ::sqlite3_get_autocommit(connection_.get()) == 0;
}

Database::Statement Database::prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    check(::sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    return {statement, ::sqlite3_finalize};
}

std::optional<std::string> Database::run(const Statement& statement,
                                         std::initializer_list<std::string_view> values) const {
    int index = 0;
    for (const std::string_view value : values) {
        check(::sqlite3_bind_blob64(statement.get(), ++index, value.empty() ? "" : value.data(), value.size(),
                                    SQLITE_STATIC));
    }
    std::optional<std::string> first;
    if (::sqlite3_step(statement.get()) == SQLITE_ROW) {
        const void* bytes = ::sqlite3_column_blob(statement.get(), 0);
        first.emplace(static_cast<const char*>(bytes != nullptr ? bytes : ""),
                      static_cast<std::size_t>(::sqlite3_column_bytes(statement.get(), 0)));
    }
    check(::sqlite3_reset(statement.get()));
    return first;
}

} // namespace usbox
