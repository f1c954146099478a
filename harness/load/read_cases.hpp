#pragma once

#include "harness/load/files.hpp"
#include "harness/load/read_expectation.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

inline constexpr std::array case_slots{Slot::case_file, Slot::stem};

// One test for each file or folder that `cases` matches. It also makes the entry's steps read the case and
// expect its answer, unless the test says otherwise. `test` is `own`, as its author wrote it, laid over the
// defaults.
std::vector<Test> read_cases(Reader& reader, Files& files, const Node& own, const Node& test,
                             bool answers_may_be_missing, std::span<const NamedFile> named, Entry& entry);

} // namespace usbox
