#include "harness/workflow/zip.hpp"

#include "harness/os/file.hpp"

#include <clocale>
#include <ctime>
#include <stdexcept>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

namespace usbox {

Zip::Zip() : file_(os::make_memory_file("zip")), archive_(::archive_write_new(), ::archive_write_free) {
    check(::archive_write_set_format_zip(archive_.get()));
    check(::archive_write_set_bytes_in_last_block(archive_.get(), 1));
    check(::archive_write_open_fd(archive_.get(), file_.get()));
}

void Zip::add(const std::string& name, std::string_view bytes, mode_t mode) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(::archive_entry_new(),
                                                                         ::archive_entry_free);
    ::archive_entry_copy_pathname(entry.get(), name.c_str());
    ::archive_entry_set_mode(entry.get(), mode);
    ::archive_entry_set_size(entry.get(), std::ssize(bytes));
    ::archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);

    // libarchive marks a name as UTF-8 only if the thread's locale is.
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = ::uselocale(utf8);
    const int status = ::archive_write_header(archive_.get(), entry.get());
    ::uselocale(before);
    check(status);

    if (!bytes.empty() && ::archive_write_data(archive_.get(), bytes.data(), bytes.size()) < 0) {
        check(ARCHIVE_FATAL);
    }
}

std::string Zip::finish() {
    check(::archive_write_close(archive_.get()));
    return os::read_all(file_);
}

void Zip::check(int status) const {
    if (status < ARCHIVE_WARN) {
        throw std::runtime_error(
            fmt::format("cannot make the zip: {}", ::archive_error_string(archive_.get())));
    }
}

} // namespace usbox
