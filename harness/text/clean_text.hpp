#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// `bytes` without a UTF-8 byte order mark, and with LF in place of each CRLF. Nothing if that would change
// nothing, or if they are not text. A text holds no control character but white space and ESC, and does not
// start as a binary Netpbm image or a PDF does.
std::optional<std::string> clean_text(std::string_view bytes);
// Whether they start with a UTF-16 byte order mark, and go on with two ASCII characters of a text.
bool is_utf16_text(std::string_view bytes);
// False only if no part of `bytes` could be cleaned.
bool may_need_cleaning(std::string_view bytes);

} // namespace usbox
