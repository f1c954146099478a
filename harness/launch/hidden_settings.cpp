#include "harness/launch/hidden_settings.hpp"

#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace usbox {

std::vector<std::string> files_complained_of(std::string_view errors) {
    std::vector<std::string> files;
    // Most failures name no such folder, and need not wait for the patterns.
    const auto mentions = [&](std::string_view folder) {
        return errors.find(folder) != std::string_view::npos;
    };
    if (!mentions("/etc/") && !mentions("/var/lib/") && !mentions("/usr/")) {
        return files;
    }
    static const Pattern complaint(
        R"((?i)permission denied|no such file|(?:can ?not|can't|could not|couldn't|unable to) (?:open|read|find|access))");
    static const Pattern path(R"((?:^|[^\w./-])(/(?:etc|var/lib|usr)/[\w./+@-]*\w))");
    for (const std::string_view line : os::split(errors, '\n')) {
        if (const auto file = path.capture(line); file && complaint.found_in(line)) {
            files.emplace_back(*file);
        }
    }
    return files;
}

void check_for_hidden_settings(std::string_view errors, const View& view) {
    namespace fs = std::filesystem;
    for (const std::string& file : files_complained_of(errors)) {
        std::error_code missing;
        const fs::path real = fs::canonical(file, missing);
        if (missing || view.shows(real)) {
            continue;
        }
        // What else a view leaves out is a secret. And each mode has its own accounts.
        const bool is_a_setting =
            real.native().starts_with("/etc/") || real.native().starts_with("/var/lib/");
        const bool is_an_account_file = real == "/etc/passwd" || real == "/etc/group";
        const bool is_public =
            (fs::status(real, missing).permissions() & fs::perms::others_read) != fs::perms::none;
        if (is_a_setting && !is_an_account_file && is_public) {
            throw std::runtime_error(fmt::format(
                "the run failed, and complained of {0}, which the sandbox hides; if it holds no secret, add "
                "`mounts: [{0}]`",
                real.native()));
        }
    }
}

} // namespace usbox
