#include "harness/intake/uploads.hpp"

#include "harness/intake/download_shape.hpp"
#include "harness/model/lms_time.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/core.h>

namespace usbox {
namespace {

struct Attempt {
    Origin origin;
    std::vector<UploadedFile> files;
    std::optional<UploadedFile> receipt;
};
// By what tells them apart in the download's names.
using Attempts = std::map<std::string, Attempt>;

// Blackboard puts the assignment's title before each username, and either may hold the _ between them. A
// receipt names its user. Without one, the title is what all the ids begin with.
void remove_title(DownloadShape& shape, std::size_t listing, const SortOptions& options) {
    static const BytePattern first_line(R"([^:\n]*: *(?P<name>[^\n]*) \((?P<user>[^()\n]+)\)\s*(?:\n.*)?)");
    std::optional<std::string> common;
    std::vector<std::size_t> receipts;
    for (std::size_t index = 0; index < shape.parts.size(); ++index) {
        const std::optional<PathParts>& parts = shape.parts[index];
        if (!parts) {
            continue;
        }
        if (!common) {
            common = parts->id;
        }
        common->erase(std::ranges::mismatch(*common, parts->id).in1, common->end());
        if (parts->file.empty()) {
            receipts.push_back(index);
        }
    }
    std::size_t title_size = common.value_or("").rfind('_') + 1;
    std::map<std::string, std::string> names;
    const std::vector<std::string> texts = options.read(listing, receipts);
    for (std::size_t index = 0; index < receipts.size(); ++index) {
        const std::string& id = shape.parts[receipts[index]].value().id;
        auto line = first_line.match(texts[index]);
        if (line && id.ends_with("_" + line->at("user"))) {
            title_size = std::min(title_size, id.size() - line->at("user").size());
            names[id] = line->at("name");
        }
    }
    for (std::optional<PathParts>& parts : shape.parts) {
        if (parts) {
            parts->name = names[parts->id];
            parts->id.erase(0, title_size);
        }
    }
}

Origin origin_of(const PathParts& parts) {
    Origin origin{.id = visible_line(parts.id), .name = visible_line(parts.name), .naming = parts.naming};
    if (!parts.attempt.empty()) {
        origin.time = parse_lms_time(parts.attempt);
        origin.unread_time = origin.time ? "" : visible_line(parts.attempt);
    }
    return origin;
}

class UploadCollector {
public:
    UploadCollector(const Suite& suite, const SortOptions& options) : suite_(suite), options_(options) {}

    void add_single(const Listing& listing, std::size_t number, const std::string& author) {
        Attempt& attempt = authors_[visible_line(author)][""];
        attempt.origin.id = visible_line(author);
        for (std::size_t item = 0; item < listing.items.size(); ++item) {
            attempt.files.push_back({.listing = number, .item = item, .name = listing.items[item].path});
        }
    }

    void add_class(const Listing& listing, std::size_t number) {
        DownloadShape shape =
            recognise_download(suite_, listing.items, stem_of(listing.name), options_.layout);
        if (shape.layout == Layout::blackboard) {
            remove_title(shape, number, options_);
        }
        std::map<std::string, Origin> metadata;
        if (shape.layout == Layout::gradescope && shape.index_file) {
            const std::string text = options_.read(number, std::vector{*shape.index_file}).front();
            metadata = read_gradescope_metadata(listing.name + "/" + listing.items[*shape.index_file].path,
                                                text, options_.zone);
        }
        for (std::size_t item = 0; item < listing.items.size(); ++item) {
            const std::optional<PathParts>& parts = shape.parts[item];
            if (!parts) {
                continue;
            }
            const auto described = metadata.find(parts->id);
            Attempt& attempt =
                attempt_for(*parts, described != metadata.end() ? &described->second : nullptr);
            attempt.origin.marked_late = attempt.origin.marked_late || parts->is_late;
            if (!parts->file.empty()) {
                attempt.files.push_back({.listing = number,
                                         .item = item,
                                         .name = parts->file,
                                         .is_online_entry = parts->is_online_entry});
            } else if (shape.layout == Layout::blackboard) {
                attempt.receipt = {
                    .listing = number, .item = item, .name = "receipt.txt", .is_online_entry = true};
            }
        }
        describe(shape, listing);
    }

    std::map<std::string, Attempts>& authors() { return authors_; }
    std::vector<std::string>& notes() { return notes_; }

private:
    // `described` is what the download's metadata says of it, if anything.
    Attempt& attempt_for(const PathParts& parts, const Origin* described) {
        const std::string id = described != nullptr ? described->id : visible_line(parts.id);
        const auto [found, is_new] =
            authors_[id].try_emplace(described != nullptr ? parts.id : parts.attempt);
        Attempt& attempt = found->second;
        if (is_new) {
            attempt.origin = described != nullptr ? *described : origin_of(parts);
        }
        // Downloads of two courses, or of teams and of people, may use one number twice.
        const std::string name = visible_line(parts.name);
        if (!name.empty() && !attempt.origin.name.empty() && name != attempt.origin.name) {
            throw InputError(
                fmt::format("error: the downloads have the id {} for both {} and {}; grade them apart, "
                            "or choose how names are read with --layout",
                            id, quote(attempt.origin.name), quote(name)));
        }
        return attempt;
    }

    void describe(const DownloadShape& shape, const Listing& listing) {
        const std::string download = visible_line(listing.name);
        if (shape.layout != Layout::plain) {
            std::string lms(name_of(shape.layout));
            lms.front() = static_cast<char>(std::toupper(lms.front()));
            notes_.push_back(fmt::format("read {} as a {} download", download, lms));
        }
        for (const std::size_t stray : shape.strays) {
            notes_.push_back(fmt::format("{} in {} belongs to nobody, and was not graded",
                                         quote(listing.items[stray].path), download));
        }
    }

    const Suite& suite_;
    const SortOptions& options_;
    std::map<std::string, Attempts> authors_;
    std::vector<std::string> notes_;
};

Upload take_latest(Attempts by_name) {
    std::vector<Attempt> attempts;
    for (auto& [name, attempt] : by_name) {
        // Blackboard keeps what a student typed in the receipt, which is then all that there is.
        if (attempt.files.empty() && attempt.receipt) {
            attempt.files.push_back(*attempt.receipt);
        }
        attempts.push_back(std::move(attempt));
    }
    std::ranges::sort(attempts, std::greater(), [](const Attempt& attempt) { return attempt.origin.time; });

    Upload upload{.origin = attempts.front().origin, .files = std::move(attempts.front().files)};
    for (const Attempt& earlier : std::span(attempts).subspan(1)) {
        upload.superseded.insert(upload.superseded.end(), earlier.files.begin(), earlier.files.end());
    }
    if (attempts.size() == 1) {
        return upload;
    }
    // Those with no time were sorted last.
    if (upload.origin.time && attempts.back().origin.time) {
        upload.findings.note(Finding::Kind::files,
                             fmt::format("took the latest of {} attempts, from {}", attempts.size(),
                                         to_string(*upload.origin.time)));
    } else {
        upload.findings.hold(Finding::Kind::files,
                             "it has several attempts, and their dates cannot be read; staff "
                             "must remove all but the latest from the download");
    }
    return upload;
}

Item item_of(const UploadedFile& file, std::span<const Listing> listings) {
    Item item = listings[file.listing].items[file.item];
    // A hard link names its target from the top of the download.
    if (item.kind == Item::Kind::hard_link && item.path.ends_with(file.name)) {
        const std::string prefix = item.path.substr(0, item.path.size() - file.name.size());
        item.detail = std::filesystem::path(item.detail)
                          .lexically_normal()
                          .lexically_relative(prefix.empty() ? "." : prefix);
    }
    item.path = file.name;
    item.is_online_entry = file.is_online_entry;
    return item;
}

} // namespace

SortedClass sort_into_uploads(const Suite& suite, std::span<const Listing> listings,
                              const SortOptions& options) {
    UploadCollector collector(suite, options);
    for (std::size_t number = 0; number < listings.size(); ++number) {
        const Listing& listing = listings[number];
        if (listing.author) {
            collector.add_single(listing, number, *listing.author);
        } else {
            collector.add_class(listing, number);
        }
    }
    SortedClass sorted{.notes = std::move(collector.notes())};
    for (auto& [id, attempts] : collector.authors()) {
        sorted.uploads.push_back(take_latest(std::move(attempts)));
    }
    std::ranges::sort(sorted.uploads, natural_less,
                      [](const Upload& upload) -> std::string_view { return upload.origin.id; });
    return sorted;
}

RawSubmission raw_submission_of(const Upload& upload, std::span<const Listing> listings) {
    RawSubmission raw{.submission = {.role = Submission::Role::student,
                                     .origin = upload.origin,
                                     .findings = upload.findings}};
    for (const UploadedFile& file : upload.files) {
        raw.items.push_back(item_of(file, listings));
    }
    for (const UploadedFile& file : upload.superseded) {
        raw.superseded.push_back(item_of(file, listings));
    }
    return raw;
}

} // namespace usbox
