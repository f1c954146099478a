#include "harness/suite/submission.hpp"

#include "harness/text/strings.hpp"

namespace usbox {

std::vector<Placement> placements_of(const Reading& reading) {
    std::vector<Placement> placements;
    placements.reserve(reading.files.size());
    for (const TakenFile& file : reading.files) {
        placements.push_back({.name = file.name, .source = file.source});
    }
    return placements;
}

void record_fates(const Reading& reading, std::span<SubmittedFile> files) {
    for (const TakenFile& taken : reading.files) {
        SubmittedFile& file = files[taken.index];
        if (taken.is_renamed) {
            file.fate = SubmittedFile::Fate::renamed;
            file.name = visible_line(taken.name);
        } else if (file.fate != SubmittedFile::Fate::renamed) {
            file.fate = SubmittedFile::Fate::used;
        }
    }
}

} // namespace usbox
