#pragma once

// The text that goes into yaml-cpp, and the scalars that come out.
//
// yaml-cpp checks no encoding, and mishandles a few characters: it drops the text of `null` and `~`, ends a
// value in [ ] at a `?`, and skips a line that starts with `%`. So the text is checked first, and each such
// character is swapped for a stand-in: one byte that UTF-8 never uses, which yaml-cpp takes for a letter.

#include "harness/text/diagnostics.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace usbox::yaml {

// Printable UTF-8 with no byte order mark, whose lines end in line feeds.
class Source {
public:
    // Throws InputError at the first character that YAML does not allow.
    Source(std::string_view bytes, Diagnostics& diagnostics);

    [[nodiscard]] std::string_view text() const { return text_; }
    // The byte at `offset`, or NUL past the end.
    [[nodiscard]] char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
    // Takes linear time over all calls, as long as the offsets do not fall.
    Mark mark_at(std::size_t offset);

    // Where the value at `offset` starts, after its anchor and tag.
    [[nodiscard]] std::size_t skip_properties(std::size_t offset) const;
    // Whether an anchor or tag is at `offset`, with no key before it on its line.
    [[nodiscard]] bool properties_come_first(std::size_t offset) const;
    // The offset of the quote that closes the one at `offset`, or npos.
    [[nodiscard]] std::size_t closing_quote(std::size_t offset) const;
    // The end of the last thing between two offsets that is neither white space nor a comment.
    [[nodiscard]] std::size_t end_of_content(std::size_t begin, std::size_t end) const;

private:
    std::string text_;
    std::size_t last_offset_ = 0;
    Mark last_mark_;
};

// Every offset stays as it is.
std::string with_stand_ins(std::string_view text);
// A scalar from yaml-cpp as its author meant it.
std::string restore_scalar(std::string_view scalar);
// Mends the end of a folded scalar, where yaml-cpp loses a line feed under `>+`, and folds a file's last line
// into the text if that line is only indentation. `written` is the source from the `>` on.
std::string mend_folded(std::string scalar, std::string_view written);

} // namespace usbox::yaml
