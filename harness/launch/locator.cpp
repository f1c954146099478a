#include "harness/launch/locator.hpp"

#include "harness/launch/elf.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code missing;
    return fs::is_regular_file(path, missing);
}

bool is_program(const fs::path& path) {
    return is_file(path) && ::access(path.c_str(), X_OK) == 0;
}

std::string_view host_variable(const char* name) {
    const char* value = ::secure_getenv(name);
    return value != nullptr ? value : "";
}

// The folder that a file was installed under, which holds the rest of what it needs.
fs::path installation_of(const fs::path& file) {
    const fs::path folder = file.parent_path();
    const fs::path above = folder.parent_path();
    const bool is_home = above == "/" || above == "/root" || above.parent_path() == "/home";
    return (folder.filename() == "bin" || folder.filename() == "shims") && !is_home ? above : folder;
}

[[noreturn]] void ask_for_mount(const std::string& role, const fs::path& file, const fs::path& folder,
                                std::string_view more = {}) {
    throw std::runtime_error(fmt::format("{} is {}, which the sandbox cannot see; add `mounts: [{}]`{}", role,
                                         file.native(), folder.native(), more));
}

// The cache ends in the paths of the libraries that it knows, each closed by a NUL.
std::vector<fs::path> cached_libraries(const std::string& library) {
    static const std::string cache = os::try_read("/etc/ld.so.cache").value_or("");
    const std::string ending = "/" + library + '\0';
    std::vector<fs::path> paths;
    for (auto at = cache.find(ending); at != std::string::npos; at = cache.find(ending, at + 1)) {
        paths.emplace_back(cache.c_str() + cache.rfind('\0', at) + 1);
    }
    return paths;
}

std::string with_origin(std::string search_path, const fs::path& origin) {
    for (const std::string_view word : {"${ORIGIN}", "$ORIGIN"}) {
        for (auto at = search_path.find(word); at != std::string::npos;
             at = search_path.find(word, at + origin.native().size())) {
            search_path.replace(at, word.size(), origin.native());
        }
    }
    return search_path;
}

} // namespace

void Locator::require_shown(const fs::path& path, const std::string& role) const {
    if (view_.shows(path)) {
        return;
    }
    if (!is_file(path)) {
        throw std::runtime_error(fmt::format("{} is {}, which does not exist", role, quote(path.native())));
    }
    const fs::path real = fs::canonical(path);
    const fs::path& hidden = view_.shows(real) ? path : real;
    ask_for_mount(role, hidden, installation_of(hidden));
}

fs::path Locator::find(const std::string& name) {
    std::optional<fs::path> unseen;
    for (const fs::path folder : os::split(path_, ':')) {
        if (folder.is_relative()) {
            return {};
        }
        const fs::path program = folder / name;
        if (!is_program(program)) {
            continue;
        }
        // One that was mounted on purpose must not give way to the system's.
        if (view_.shows(program) || folder != "/usr/local/bin") {
            require_shown(program, name);
            check(program, program);
            return program;
        }
        unseen = program;
    }
    for (const fs::path folder : os::split(host_variable("PATH"), ':')) {
        if (!unseen && folder.is_absolute() && is_program(folder / name)) {
            unseen = folder / name;
        }
    }
    if (unseen && !view_.shows(*unseen)) {
        ask_for_mount(name, *unseen, installation_of(fs::canonical(*unseen)));
    }
    throw std::runtime_error(
        fmt::format("{} is not on the sandbox's PATH ({}); install it, or write a path such as ./{}",
                    quote(name), path_, name));
}

void Locator::check(const fs::path& path, const fs::path& program) {
    require_shown(path, "the program");
    const fs::path real = fs::canonical(program);
    // An interpreter finds its own library from where it lies.
    for (const fs::path& file : {program, real}) {
        const fs::path home = installation_of(file);
        for (const fs::path& part : {home / "pyvenv.cfg", home / "lib" / file.filename()}) {
            if (std::error_code missing;
                home != file.parent_path() && fs::exists(part, missing) && !view_.shows(part)) {
                ask_for_mount(fmt::format("part of {}", program.filename().native()), part, home);
            }
        }
    }
    check_contents(program.filename(), real, real.parent_path());
}

void Locator::check_copy(const std::string& name, const fs::path& source) {
    check_contents(name, source, ".");
}

void Locator::check_contents(const std::string& name, const fs::path& file, const fs::path& origin) {
    const bool is_new = checked_.insert(file).second;
    if (!is_new) {
        return;
    }
    const os::Fd fd = os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK);
    // The kernel may still run a file that we cannot read.
    if (!fd) {
        return;
    }
    const os::Contents contents(fd);
    if (contents.bytes().starts_with("#!")) {
        check_script(name, contents.bytes().substr(2, 256));
    } else if (const auto needs = read_elf(contents.bytes())) {
        if (needs->interpreter.starts_with('/')) {
            require_shown(needs->interpreter, "the loader of " + name);
        }
        const std::string search_path = with_origin(needs->search_path, origin);
        for (const std::string& library : needs->libraries) {
            check_library(name, library, search_path);
        }
    }
}

void Locator::check_script(const std::string& name, std::string_view text) {
    const std::string_view line = os::take_field(text, '\n');
    if (line.ends_with('\r')) {
        throw std::runtime_error(
            fmt::format("{} has Windows line ends, which break its #! line; save it with LF", name));
    }
    std::string spaced(line);
    std::ranges::replace(spaced, '\t', ' ');
    const auto words = os::split(spaced, ' ');
    if (words.empty() || !words[0].starts_with('/')) {
        return;
    }
    require_shown(words[0], "the interpreter of " + name);
    check(words[0], words[0]);
    if (words[0].ends_with("/env") && words.size() == 2 &&
        words[1].find_first_of("/=") == std::string_view::npos) {
        find(std::string(words[1]));
    }
}

void Locator::check_library(const std::string& name, const std::string& library,
                            const std::string& search_path) {
    const std::string role = fmt::format("a library of {}", name);
    if (library.find('/') != std::string::npos) {
        if (library.starts_with('/')) {
            require_shown(library, role);
        }
        return;
    }
    const std::string folders = fmt::format("{}:{}", library_path_, search_path);
    for (const fs::path folder : os::split(folders, ':')) {
        if (folder.is_relative()) {
            return;
        }
        if (is_file(folder / library)) {
            const fs::path file = fs::weakly_canonical(folder) / library;
            require_shown(file, role);
            check_contents(name, fs::canonical(file), file.parent_path());
            return;
        }
    }
    std::vector<fs::path> known = cached_libraries(library);
    for (const fs::path folder : {"/lib", "/usr/lib", "/lib64", "/usr/lib64"}) {
        if (is_file(folder / library)) {
            known.push_back(folder / library);
        }
    }
    // A library's own libraries may be found through the program's search path.
    if (std::ranges::any_of(known, [&](const fs::path& file) { return view_.shows(file); }) ||
        std::ranges::any_of(
            checked_, [&](const fs::path& file) { return view_.shows(file.parent_path() / library); })) {
        return;
    }
    if (!known.empty()) {
        require_shown(known.front(), role);
    }
    for (const fs::path folder : os::split(host_variable("LD_LIBRARY_PATH"), ':')) {
        if (is_file(folder / library)) {
            const fs::path real = fs::canonical(folder);
            ask_for_mount(role, real / library, real,
                          fmt::format(" and `env: {{LD_LIBRARY_PATH: {}}}`", real.native()));
        }
    }
    throw std::runtime_error(
        fmt::format("{} needs {}, which the loader would not find; add its folder to `mounts:`, and "
                    "to LD_LIBRARY_PATH under `env:`",
                    name, library));
}

} // namespace usbox
