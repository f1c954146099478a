#pragma once

// The files of a submission that were graded, for finding copies and for export.

#include "harness/model/evidence.hpp"
#include "harness/suite/suite.hpp"

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// What any reading of any program takes, with repeats.
std::vector<const TakenFile*> files_of_all_readings(const Submission& submission);
// Those of them that were graded, once each. `fates` are the submission's files after its builds.
std::vector<const TakenFile*> graded_files(const Submission& submission,
                                           std::span<const SubmittedFile> fates);

// As UTF-8 if it was UTF-16, and without a byte order mark.
std::string cleaned_text(std::string_view bytes);
// The same without white space.
std::string bare_text(std::string_view bytes);

// Where the starter code is: at `starter`, or else in the suite's folder starter/ if there is one. Throws
// UsageError if `starter` is not there.
std::optional<std::filesystem::path> find_starter(const Suite& suite,
                                                  const std::optional<std::string>& starter);

// The digests of what students were given: the starter code, and the files that the suite puts beside theirs.
std::set<std::string> starter_digests(const Suite& suite, const std::optional<std::string>& starter);

// Gives each graded file its `bare_digest`, unless it is starter code. The two spans are in the same order.
void attach_bare_digests(std::span<const Submission> submissions, const std::set<std::string>& starter,
                         std::span<Evidence> evidence);

} // namespace usbox
