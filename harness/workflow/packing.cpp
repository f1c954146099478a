#include "harness/workflow/packing.hpp"

#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>
#include <link.h>
#include <sys/auxv.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> name_within(const Suite& suite, const fs::path& file) {
    fs::path name = file.lexically_normal().lexically_relative(suite.folder);
    if (*name.begin() == "..") {
        return std::nullopt;
    }
    return name;
}

bool climbs(const fs::path& file) {
    return file.native().find("/../") != std::string::npos;
}

[[noreturn]] void refuse(const Suite& suite, const fs::path& file, std::string_view remedy) {
    throw InputError(fmt::format("{}: error: cannot pack {}; {}", visible_line(suite.file.native()),
                                 quote(file.native()), remedy));
}

} // namespace

std::map<std::string, fs::path> own_programs() {
    const fs::path self = fs::read_symlink("/proc/self/exe");
    std::map<std::string, fs::path> files{{"usbox-harness", self},
                                          {"usbox-box", self.parent_path() / "usbox-box"}};
    const auto add_library = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        if (const fs::path path = library->dlpi_name; path.is_absolute()) {
            (*static_cast<decltype(files)*>(
                list))[library->dlpi_addr == ::getauxval(AT_BASE) ? "loader" : path.filename()] = path;
        }
        return 0;
    };
    ::dl_iterate_phdr(add_library, &files);
    return files;
}

std::optional<fs::path> packed_name(const Suite& suite, const fs::path& file) {
    std::optional<fs::path> name = name_within(suite, file);
    const bool is_systems =
        !climbs(file) && (file.native().starts_with("/usr/") || file.native().starts_with("/bin/"));
    if (!name && !is_systems) {
        refuse(suite, file, "move it beneath the suite's folder");
    }
    return name;
}

void require_system_mount(const Suite& suite, const fs::path& mount) {
    if (name_within(suite, mount) || climbs(mount)) {
        refuse(suite, mount, "have the set-up script install a mount, at an absolute path");
    }
}

bool is_executable(const fs::path& file) {
    return (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
}

} // namespace usbox
