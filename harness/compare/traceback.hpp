#pragma once

#include "harness/compare/own_files.hpp"
#include "harness/compare/post_mortem.hpp"
#include "harness/model/evidence.hpp"

namespace usbox {

// The innermost frame that lies in one of the submission's own files. `errors` is visible text.
std::optional<SourceLine> innermost_own_line(std::string_view errors, const TracebackForm& form,
                                             std::span<const ProgramFile> files);

} // namespace usbox
