#include "harness/os/file.hpp"

#include "harness/os/error.hpp"
#include "harness/os/process.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <sys/sendfile.h>
#include <unistd.h>

namespace usbox::os {
namespace {

// Below this, mapping and unmapping cost more than a copy.
constexpr std::size_t mapping_threshold = std::size_t{256} << 10;

bool read_into(std::string& text, const Fd& file, std::size_t known_size = std::string::npos) {
    std::array<char, 16384> buffer; // NOLINT(*-member-init): only what pread fills is used
    while (text.size() < known_size) {
        const ssize_t count = retry([&] {
            return ::pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(text.size()));
        });
        if (count <= 0) {
            return count == 0;
        }
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return true;
}

} // namespace

Contents::Contents(const Fd& file) {
    const auto size = static_cast<std::size_t>(status_of(file.get()).st_size);
    if (size >= mapping_threshold) {
        mapping_ = Mapping(file.get(), size, PROT_READ);
    } else if (!read_into(copy_, file, size)) {
        throw_errno("cannot read a file");
    }
}

std::string read_all(const Fd& file, std::size_t enough) {
    std::string text;
    if (!read_into(text, file, enough)) {
        throw_errno("cannot read a file");
    }
    return text;
}

std::optional<std::string> try_read(const std::string& path, int directory) {
    const Fd file = try_open(directory, path, O_RDONLY);
    std::string text;
    if (!file || !read_into(text, file)) {
        return std::nullopt;
    }
    return text;
}

void write_setting(int directory, const std::string& name, std::string_view value) {
    const Fd file = open(directory, name, O_WRONLY);
    check(::write(file.get(), value.data(), value.size()), "cannot set", name);
}

std::uint64_t append_file(const Fd& original, const Fd& copy, const std::string& name) {
    constexpr std::size_t chunk = std::size_t{1} << 30;
    const auto send = [&] { return ::sendfile(copy.get(), original.get(), nullptr, chunk); };
    std::uint64_t size = 0;
    while (const ssize_t count = check(retry(send), "cannot write", name)) {
        size += static_cast<std::uint64_t>(count);
    }
    return size;
}

void copy_file(const Fd& original, int directory, const std::string& name) {
    Fd copy = open(directory, name, O_WRONLY | O_CREAT | O_EXCL, 0);
    append_file(original, copy, name);
    const bool runs = (status_of(original.get()).st_mode & S_IXUSR) != 0;
    check(::fchmod(copy.get(), runs ? 0755 : 0644), "cannot set the mode of", name);
    // The kernel will not run a file that is open for writing, even in a child that only inherited it.
    copy.close();
    await_spawns();
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
    const std::filesystem::path draft =
        path.parent_path() / ("." + path.filename().string() + "." + std::to_string(::gettid()));
    try {
        ::unlink(draft.c_str());
        const Fd file = open(draft, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (struct stat old{}; ::stat(path.c_str(), &old) == 0) {
            ::fchmod(file.get(), old.st_mode & ACCESSPERMS);
        }
        write_all(file.get(), bytes);
        check(::rename(draft.c_str(), path.c_str()), "cannot rename");
    } catch (const std::system_error& error) {
        ::unlink(draft.c_str());
        throw std::system_error(error.code(), "cannot write " + path.string());
    }
}

Fd make_memory_file(const char* name) {
    return Fd(check(::memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), "cannot create a file in memory"));
}

Fd sealed_copy(std::string_view bytes) {
    Fd file = make_memory_file("input");
    write_all(file.get(), bytes);
    check(::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL),
          "cannot seal the input");
    check(::lseek(file.get(), 0, SEEK_SET), "cannot rewind the input");
    return file;
}

std::uint64_t leading_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::uint64_t table_value(std::string_view table, std::string_view key) {
    for (auto at = table.find(key); at != std::string_view::npos; at = table.find(key, at + 1)) {
        const std::string_view rest = table.substr(at + key.size());
        if ((at == 0 || table[at - 1] == '\n') && (rest.starts_with(' ') || rest.starts_with('\t'))) {
            return leading_number(rest);
        }
    }
    return 0;
}

} // namespace usbox::os
