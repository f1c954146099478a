#pragma once

#include "harness/suite/language.hpp"

namespace usbox {

// Our name for one of the format's language codes.
std::string language_for(std::span<const Language> languages, const std::string& code);

} // namespace usbox
