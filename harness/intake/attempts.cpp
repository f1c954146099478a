#include "harness/intake/attempts.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include <fmt/core.h>

namespace usbox {
namespace {

bool is_later(const Attempt& first, const Attempt& second) {
    if (first.origin.time != second.origin.time) {
        return first.origin.time > second.origin.time;
    }
    return natural_less(second.serial, first.serial);
}

auto identity_of(const Attempt& attempt) {
    return std::tie(attempt.label, attempt.origin.time, attempt.contents);
}

std::vector<Attempt> without_copies(std::vector<Attempt> attempts) {
    std::ranges::sort(attempts, {}, identity_of);
    std::vector<Attempt> distinct;
    for (Attempt& attempt : attempts) {
        if (distinct.empty() || identity_of(distinct.back()) != identity_of(attempt)) {
            distinct.push_back(std::move(attempt));
        } else if (attempt.origin.marked_late) {
            distinct.back().origin.marked_late = true;
        }
    }
    return distinct;
}

// `attempts` are at least two, the latest first.
bool is_latest_known(std::span<const Attempt> attempts) {
    const auto is_timed = [](const Attempt& attempt) { return attempt.origin.time.has_value(); };
    const auto is_numbered = [](const Attempt& attempt) { return !attempt.serial.empty(); };
    const bool are_comparable =
        std::ranges::all_of(attempts, is_timed) || std::ranges::all_of(attempts, is_numbered);
    return are_comparable && is_later(attempts[0], attempts[1]);
}

} // namespace

Upload take_latest(std::vector<Attempt> attempts) {
    for (Attempt& attempt : attempts) {
        // Blackboard keeps what a student typed in the receipt, which is then all that there is.
        if (attempt.files.empty() && attempt.receipt) {
            attempt.files.push_back(*attempt.receipt);
        }
    }
    attempts = without_copies(std::move(attempts));
    std::ranges::sort(attempts, is_later);

    Upload upload{.origin = attempts.front().origin, .files = std::move(attempts.front().files)};
    for (const Attempt& earlier : std::span(attempts).subspan(1)) {
        upload.superseded.insert(upload.superseded.end(), earlier.files.begin(), earlier.files.end());
    }
    if (attempts.size() == 1) {
        return upload;
    }
    if (!is_latest_known(attempts)) {
        upload.findings.hold(Finding::Kind::files,
                             "it has several attempts, and their dates cannot be read or do not differ; "
                             "staff must remove all but the latest from the download",
                             Finding::Audience::student);
        return upload;
    }
    std::string note = fmt::format("took the latest of {} attempts", attempts.size());
    if (upload.origin.time) {
        note += ", from " + to_string(*upload.origin.time);
    }
    upload.findings.tell(Finding::Kind::files, std::move(note));
    return upload;
}

} // namespace usbox
