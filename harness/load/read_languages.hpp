#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/language.hpp"

namespace usbox {

// The presets, with `own` laid over them.
std::vector<Language> read_languages(Reader& reader, const Node* own);
// A language's or program's command, if `node` is not null.
std::optional<CommandLine> read_command(Reader& reader, const Node* node);

} // namespace usbox
