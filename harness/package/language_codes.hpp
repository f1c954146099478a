#pragma once

#include <string>

namespace usbox {

// Our name for one of the format's language codes.
std::string language_for(const std::string& code);

} // namespace usbox
