#include "harness/workflow/class_intake.hpp"

#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

std::vector<Origin> origins_of(std::span<const Upload> uploads) {
    std::vector<Origin> origins;
    origins.reserve(uploads.size());
    for (const Upload& upload : uploads) {
        origins.push_back(upload.origin);
    }
    return origins;
}

std::vector<std::size_t> choose_submissions(const GradeRequest& request, const Settlement& settlement) {
    if (request.only) {
        const std::optional<std::size_t> found = settlement.find_submission(*request.only);
        if (!found) {
            throw UsageError(
                fmt::format("no submission has the id {}; --list shows them", quote(*request.only)));
        }
        return {*found};
    }
    const ShardNumber shard = request.shard.value_or(ShardNumber{});
    std::vector<std::size_t> chosen;
    for (std::size_t index = shard.index - 1; index < settlement.enrolment().handins.size();
         index += shard.count) {
        chosen.push_back(index);
    }
    return chosen;
}

std::vector<Rename> renames_for(const Handin& handin) {
    std::vector<Rename> renames;
    if (handin.ruling) {
        for (const FileOverride& file : handin.ruling->files) {
            renames.push_back({.path = file.path, .name = file.name});
        }
    }
    return renames;
}

Class open_class(const Suite& suite, Downloads& downloads, const Settlement& settlement,
                 std::span<const std::size_t> chosen) {
    const std::vector<Handin>& handins = settlement.enrolment().handins;
    std::vector<std::vector<Rename>> renames;
    for (const std::size_t index : chosen) {
        renames.push_back(renames_for(handins[index]));
    }
    std::vector<RawSubmission> raw_submissions = downloads.unpack(suite, chosen, std::move(renames));

    Class opened{.notes = downloads.notes()};
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const Handin& handin = handins[chosen[index]];
        RawSubmission raw = std::move(raw_submissions[index]);
        raw.submission.origin = handin.origin;
        try {
            downloads.open(suite, raw);
        } catch (const std::invalid_argument& reason) {
            if (!handin.ruling) {
                throw;
            }
            settlement.refuse(*handin.ruling, visible_line(reason.what()));
        }
        opened.submissions.push_back(std::move(raw.submission));
        opened.sources.push_back(std::move(raw.sources));
    }
    return opened;
}

} // namespace usbox
