#include "harness/judge/updater.hpp"

#include "harness/compare/mismatch.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

std::optional<std::string> Updater::accept(const Proposal& proposal, const Test& test) {
    if (proposal.in_suite) {
        edits_->add(proposal, test);
        return std::nullopt;
    }
    const std::scoped_lock lock(mutex_);
    // Through any link, so that the link stays one.
    const std::filesystem::path file = std::filesystem::weakly_canonical(proposal.file);
    const bool existed = std::filesystem::exists(file);
    const os::Contents old = existed ? os::Contents::of(file) : os::Contents();
    const auto mismatch = find_mismatch(old.bytes(), proposal.text, proposal.comparison);
    const bool is_first = settled_.insert(file).second;
    if (mismatch && !is_first) {
        return fmt::format("another test wrote {} differently; {}", visible_line(file.native()),
                           mismatch->message);
    }
    if (mismatch || !existed) {
        std::filesystem::create_directories(file.parent_path());
        os::replace_file(file, proposal.text);
        events_(ExpectedUpdated{.file = file.native(), .created = !existed});
    }
    return std::nullopt;
}

} // namespace usbox
