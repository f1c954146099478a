#pragma once

#include "reports/feedback.hpp"

namespace usbox::html {

// It has no script, since an LMS would strip that.
std::string feedback_page(const Feedback& feedback);

} // namespace usbox::html
