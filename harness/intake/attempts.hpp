#pragma once

// Which of an author's attempts is graded. The order of the downloads decides nothing:
// - An attempt that several downloads have is one attempt.
// - The latest counts: by its time, or else by Canvas's number for its newest file.
// - If neither tells which is the latest, staff must look.

#include "harness/intake/uploads.hpp"

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace usbox {

// What one download has of one handing-in.
struct Attempt {
    Origin origin;
    std::string label; // What tells it from the author's others in the download's names.
    std::vector<UploadedFile> files;
    std::optional<UploadedFile> receipt;
    std::string serial; // The highest of Canvas's numbers for its files.
    // Each file's name, with its number. Where there is no number and no time, with a digest of its bytes.
    std::multiset<std::pair<std::string, std::string>> contents;

    [[nodiscard]] bool has_order() const { return origin.time || !serial.empty(); }
};

// There must be an attempt.
Upload take_latest(std::vector<Attempt> attempts);

} // namespace usbox
