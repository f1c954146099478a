#pragma once

#include "harness/intake/drafts.hpp"

namespace usbox {

// With a note for each thing that it does to the files.
Reading reading_from(const ReadingDraft& draft);

// Takes any bytes. Past twenty notes it says only that there are more.
void add_note(Reading& reading, const std::string& text);

} // namespace usbox
