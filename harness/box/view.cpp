#include "harness/box/view.hpp"

#include "harness/box/packaged_settings.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/lease.hpp"
#include "harness/os/path.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using protocol::Grant;

constexpr std::array system_folders{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"};
// Beginnings of the names in /etc that toolchains need. The rest of it is the host's own business.
constexpr auto toolchain_settings = std::to_array<std::string_view>(
    {"alternatives", "ld.so.", "java", "python", "perl", "fpc", "mono", "php", "terminfo", "services",
     "protocols", "timezone", "os-release", "mime.types", "crypto-policies", "matplotlibrc", "fonts"});
// What Debian's toolchains keep outside /usr, file by file where a neighbour may hold passwords or keys.
// Node, for one, will not start if openssl.cnf is there but cannot be read.
constexpr std::array toolchain_files{
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/var/lib/ghc/package.conf.d",
    "/etc/maven/m2.conf",   "/etc/maven/logging",       "/etc/maven/toolchains.xml",
    "/etc/R/Renviron",      "/etc/R/Makeconf",          "/etc/R/ldpaths",
    "/etc/R/repositories"};
// Where an administrator would put a password or a token. They are shown until somebody edits them.
constexpr std::array site_settings{"/etc/maven/settings.xml", "/etc/R/Renviron.site", "/etc/R/Rprofile.site"};

// Follows `path` as the kernel would, and reports each link where it really lies.
template <typename OnLink>
fs::path follow(const fs::path& path, OnLink& on_link, int depth = 0) {
    constexpr int max_links = 40;
    fs::path real;
    for (const fs::path& part : fs::absolute(path)) {
        if (part == "..") {
            real = real.parent_path();
        } else if (!part.empty() && part != ".") {
            real /= part;
            std::error_code not_a_link;
            if (const fs::path target = fs::read_symlink(real, not_a_link);
                !not_a_link && depth < max_links) {
                on_link(real, target);
                real = follow(real.parent_path() / target, on_link, depth + 1);
            }
        }
    }
    return real;
}

fs::path real_path(const fs::path& path) {
    auto ignore = [](const fs::path&, const fs::path&) {};
    return follow(path, ignore);
}

} // namespace

bool View::covers(const std::string& real_path) const {
    for (std::string path = real_path; !path.empty(); path.resize(path.rfind('/'))) {
        if (const auto found = grants_.find(path);
            found != grants_.end() && found->second.kind == Grant::Kind::tree) {
            return true;
        }
    }
    return false;
}

bool View::shows(const fs::path& path) const {
    bool links_shown = true;
    auto on_link = [&](const fs::path& link, const fs::path&) {
        links_shown = links_shown && (grants_.contains(link) || covers(link));
    };
    const fs::path real = follow(path, on_link);
    std::error_code missing;
    return links_shown && (covers(real) || grants_.contains(real)) && fs::exists(real, missing);
}

std::vector<Grant> View::grants() const {
    std::vector<Grant> needed;
    for (const auto& [path, grant] : grants_) {
        const bool replaces = grant.kind == Grant::Kind::tree && grant.source != path;
        if (replaces || !covers(path.substr(0, path.rfind('/')))) {
            needed.push_back(grant);
        }
    }
    return needed;
}

void View::add(Grant grant) {
    const std::string path = grant.path;
    grants_.insert_or_assign(path, std::move(grant));
}

std::string View::add_links(const fs::path& path) {
    auto on_link = [&](const fs::path& link, const fs::path& target) {
        add({.kind = Grant::Kind::link, .path = link, .source = target});
    };
    return follow(path, on_link);
}

ViewBuilder::ViewBuilder(const PathSet& secrets, const fs::path& project) {
    for (const auto& [folder, names] : secrets.folders()) {
        hide(folder, names);
    }
    hidden_.insert({real_path("/home"), real_path("/root")});
    // The homes of service accounts are often system folders.
    if (const char* home = ::secure_getenv("HOME");
        home != nullptr && home[0] == '/' && std::ranges::none_of(system_folders, [&](const char* folder) {
            return os::lies_within(home, folder);
        })) {
        hidden_.insert(real_path(home));
    }

    // /usr/src/app is somebody's project; /usr/local is not.
    const fs::path real_project = project.empty() ? project : real_path(project);
    const bool hid_project =
        std::ranges::count(real_project.native(), '/') > 2 && hidden_.insert(real_project).second;
    for (fs::path above = real_project; above.has_relative_path(); above = above.parent_path()) {
        for (const char* name : {".git", "usbox-out"}) {
            if (std::error_code missing; fs::exists(above / name, missing)) {
                hidden_.insert(above / name);
            }
        }
    }
    for (const char* folder : system_folders) {
        const std::string real = system_.add_links(folder);
        recall_secrets_around(real);
        grant(system_, real);
    }
    recall_secrets_around("/etc");
    for (const std::string& name : os::list_directory("/etc")) {
        if (std::ranges::any_of(toolchain_settings,
                                [&](std::string_view start) { return name.starts_with(start); })) {
            grant(system_, "/etc/" + name);
        }
    }
    grant_toolchain_files();
    if (hid_project) {
        hidden_.erase(real_project);
    }
}

void ViewBuilder::grant_toolchain_files() {
    const auto show = [&](const char* file) {
        const std::string real = system_.add_links(file);
        recall_secrets_around(real);
        grant(system_, real);
    };
    std::error_code missing;
    for (const char* file : toolchain_files) {
        if (fs::exists(file, missing)) {
            show(file);
        }
    }
    PackagedSettings packaged;
    for (const char* file : site_settings) {
        if (fs::exists(file, missing) && packaged.is_unedited(file)) {
            show(file);
        }
    }
}

void ViewBuilder::hide(const std::string& folder, std::span<const std::string> names) {
    // A link's target is the secret. One listing finds the links among many names sooner than a call for
    // each.
    constexpr std::size_t many = 64;
    const auto links = names.size() > many ? os::possible_links_in(folder) : std::nullopt;
    std::vector<std::string> plain;
    plain.reserve(names.size());
    for (const std::string& name : names) {
        if (!links || links->contains(name) || name.find_first_not_of('.') == std::string::npos) {
            hidden_.insert(real_path(folder + name));
        } else {
            plain.push_back(name);
        }
    }
    if (!plain.empty()) {
        remote_.emplace_back(real_path(folder), std::move(plain));
    }
}

void ViewBuilder::recall_secrets_around(const std::string& path) {
    for (auto& [folder, names] : remote_) {
        if (!names.empty() && (os::lies_within(folder, path) || fs::path(path).parent_path() == folder)) {
            for (const std::string& name : std::exchange(names, {})) {
                hidden_.insert(fs::path(folder) / name);
            }
        }
    }
}

// A read-only mount still lets a program connect to a socket or write to a FIFO or device. And a
// repository's history, like earlier results, holds the answers once more.
void ViewBuilder::hide_hazards(const std::string& folder) {
    if (!searched_.insert(folder).second) {
        return;
    }
    std::error_code not_a_folder;
    fs::recursive_directory_iterator walk(folder, fs::directory_options::skip_permission_denied,
                                          not_a_folder);
    for (; walk != fs::recursive_directory_iterator(); ++walk) {
        const std::string name = walk->path().filename();
        if (walk->is_symlink()) {
            continue;
        }
        if (walk->is_directory()) {
            if (name == ".git" || name == "usbox-out" || os::LeasedDirectory::is_lease(name) ||
                hidden_.contains(walk->path())) {
                hidden_.insert(walk->path());
                walk.disable_recursion_pending();
            }
        } else if (!walk->is_regular_file()) {
            hidden_.insert(walk->path());
        }
    }
}

void ViewBuilder::grant(View& view, const std::string& path) const {
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(path, missing);
    if (missing || hidden_.contains(path)) {
        return;
    }
    if (fs::is_symlink(status)) {
        view.add({.kind = Grant::Kind::link, .path = path, .source = fs::read_symlink(path)});
        return;
    }
    if (const auto beneath = hidden_.lower_bound(path + '/');
        beneath == hidden_.end() || !os::lies_within(*beneath, path)) {
        view.add({.kind = Grant::Kind::tree, .path = path, .source = path});
        return;
    }
    // Landlock's right to list a folder extends to those beneath it, so there the names of secrets show.
    view.add({.kind = Grant::Kind::listing, .path = path, .source = {}});
    for (const std::string& name : os::list_directory(path)) {
        grant(view, fs::path(path) / name);
    }
}

View ViewBuilder::build(std::span<const fs::path> mounts, std::span<const Exposure> files) {
    View view = system_;
    for (const fs::path& mount : mounts) {
        const std::string real = view.add_links(mount);
        recall_secrets_around(real);
        if (hidden_.contains(real) || fs::path(real).parent_path() == "/home") {
            throw std::runtime_error(
                "cannot mount " + real +
                ": home and output folders stay hidden; mount the folders within it that the "
                "program needs");
        }
        if (real == "/" || real == "/etc" || real == "/dev" || os::lies_within(real, "/proc") ||
            os::lies_within(real, "/sys")) {
            throw std::runtime_error("cannot mount " + real + ": the sandbox has its own");
        }
        if (!system_.covers(real)) {
            hide_hazards(real);
            grant(view, real);
        }
    }
    for (const Exposure& file : files) {
        const std::string real = view.add_links(file.path);
        view.add({.kind = Grant::Kind::tree,
                  .path = real,
                  .source = file.source == file.path ? real : file.source.native()});
    }
    return view;
}

} // namespace usbox
