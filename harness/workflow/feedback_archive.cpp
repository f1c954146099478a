#include "harness/workflow/feedback_archive.hpp"

#include <sys/stat.h>

namespace usbox {

void FeedbackArchive::add(const std::string& folder, std::string_view text, std::string_view page) {
    constexpr mode_t plain_file = S_IFREG | 0644;
    if (!zip_) {
        zip_.emplace();
    }
    zip_->add(folder + "/feedback.html", page, plain_file);
    zip_->add(folder + "/feedback.txt", text, plain_file);
}

std::optional<std::string> FeedbackArchive::finish() {
    if (!zip_) {
        return std::nullopt;
    }
    return zip_->finish();
}

} // namespace usbox
