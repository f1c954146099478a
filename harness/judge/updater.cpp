#include "harness/judge/updater.hpp"

#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

std::optional<std::string> Updater::accept(const Proposal& proposal) {
    const std::scoped_lock lock(mutex_);
    // Through any link, so that the link stays one.
    const std::filesystem::path file = std::filesystem::weakly_canonical(proposal.file);
    const bool existed = std::filesystem::exists(file);
    const os::Contents old = existed ? os::Contents::of(file) : os::Contents();
    const auto difference = find_difference(old.bytes(), proposal.text, proposal.comparison);
    const bool is_first = settled_.insert(file).second;
    if (difference && !is_first) {
        return fmt::format("another test wrote {} differently; {}", visible_line(file.native()),
                           describe(*difference, old.bytes(), proposal.text, proposal.comparison));
    }
    if (difference || !existed) {
        std::filesystem::create_directories(file.parent_path());
        os::replace_file(file, proposal.text);
        events_(ExpectedUpdated{.file = file.native(), .created = !existed});
    }
    return std::nullopt;
}

} // namespace usbox
