#pragma once

// Sorts the items of downloads into one upload for each author. It works on listings, and unpacks nothing.

#include "harness/intake/gradescope_metadata.hpp"
#include "harness/intake/layouts.hpp"
#include "harness/intake/raw_submission.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace usbox {

struct Listing {
    std::string name; // Of the folder or archive.
    std::vector<Item> items;
    std::optional<std::string> author; // If it is all one submission, and no class.
};

struct UploadedFile {
    std::size_t listing = 0;
    std::size_t item = 0;
    std::string name; // As the student named it.
    bool is_online_entry = false;
};

// All that the downloads have under one id.
struct Upload {
    Origin origin;
    std::vector<UploadedFile> files;      // Of the latest attempt.
    std::vector<UploadedFile> superseded; // Of the others, the latest first.
    Findings findings;
    bool is_from_an_lms = false;
};

struct SortedClass {
    std::vector<Upload> uploads;    // In natural order of id.
    std::vector<std::string> notes; // The layouts that were recognised, and what belongs to nobody.
};

struct SortOptions {
    std::optional<Layout> layout; // Or else it is recognised.
    // Gives the text of some items of a listing: Blackboard's receipts, Gradescope's metadata, or files that
    // may be copies of another download's.
    std::function<std::vector<std::string>(std::size_t listing, std::span<const std::size_t> items)> read;
    TimeZone zone = host_time_zone;
};

// Throws InputError if one id has two names, if a plain download's id is in another download too, or if the
// LMS's own metadata cannot be read.
SortedClass sort_into_uploads(const Suite& suite, std::span<const Listing> listings,
                              const SortOptions& options);

// The upload's items under the names that the student gave them, ready to be opened.
RawSubmission raw_submission_of(const Upload& upload, std::span<const Listing> listings);

} // namespace usbox
