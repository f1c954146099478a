#pragma once

#include "harness/workflow/zip.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// feedback.zip: a folder for each student, named as their LMS takes it back.
class FeedbackArchive {
public:
    void add(const std::string& folder, std::string_view text, std::string_view page);
    // Nothing if nobody's feedback was added.
    std::optional<std::string> finish();

private:
    std::optional<Zip> zip_;
};

} // namespace usbox
