#pragma once

// The wording of YAML's syntax errors.

#include <string>
#include <string_view>

namespace usbox::yaml {

// One of yaml-cpp's messages in plain words. `rest` is the text from the place of the error on.
std::string explain_error(std::string_view message, std::string_view rest);

// For the alias that `rest` starts with.
std::string no_such_anchor(std::string_view rest);

// "; " and the usual reason for a syntax error on a line like this one, or nothing.
std::string_view likely_cause(std::string_view line);

} // namespace usbox::yaml
