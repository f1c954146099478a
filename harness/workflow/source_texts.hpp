#pragma once

// Keeps the text of what students handed in, for staff to read in report.html. It is read after the tests
// have run, so nothing that runs or lists a submission pays for it or can see it.

#include "harness/intake/raw_submission.hpp"
#include "harness/model/evidence.hpp"

#include <span>
#include <string>
#include <string_view>

namespace usbox {

// The most visible text that is kept of one file, of one submission and of a class.
inline constexpr std::size_t file_text_size = std::size_t{128} << 10;
inline constexpr std::size_t submission_text_size = std::size_t{256} << 10;
inline constexpr std::size_t class_text_size = std::size_t{64} << 20;

// A file as visible text, with the line numbers that a compiler gives it. What lies beyond `limit` bytes of
// that is replaced by a last line in brackets, as is a file that is empty or not text.
std::string source_text(std::string_view bytes, std::size_t limit);

// Fills in the text of the files that are worth reading (see reports/review_items.hpp). The two spans are in
// the same order.
void attach_source_texts(std::span<const FileSources> sources, std::span<Evidence> evidence);
// Lists the files of a package's example, which no intake has, with their texts.
void attach_example_texts(const Submission& example, Evidence& evidence);

} // namespace usbox
