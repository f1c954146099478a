#pragma once

// The part of --update-expected that rewrites the suite's own file.

#include "harness/judge/suite_edits.hpp"
#include "harness/model/event.hpp"

namespace usbox {

// Makes the edits that every test which shares a text has agreed to. A test whose edit is not made has
// failed.
void update_suite_file(const Suite& suite, const SuiteEdits& edits, Evidence& evidence,
                       const EventSink& events);

} // namespace usbox
