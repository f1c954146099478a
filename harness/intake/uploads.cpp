#include "harness/intake/uploads.hpp"

#include "harness/digest/digest.hpp"
#include "harness/intake/attempts.hpp"
#include "harness/intake/download_shape.hpp"
#include "harness/intake/file_names.hpp"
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

// By the listing that has them, and their label there.
using Attempts = std::map<std::pair<std::size_t, std::string>, Attempt>;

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
    origin.would_be_marked_late = parts.has_late_marks;
    origin.folder = parts.folder;
    if (!parts.attempt.empty()) {
        origin.time = parse_lms_time(parts.attempt);
        origin.unread_time = origin.time ? "" : visible_line(parts.attempt);
    }
    return origin;
}

class UploadCollector {
public:
    UploadCollector(const Suite& suite, std::span<const Listing> listings, const SortOptions& options)
        : suite_(suite), listings_(listings), options_(options) {}

    void add_single(const Listing& listing, std::size_t number, const std::string& author) {
        // Paths that differ only in their extensions, such as ann.c and ann.h, are one submission.
        Attempt& attempt = authors_[visible_line(author)][{}];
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
        if (shape.layout == Layout::plain) {
            plain_listings_.insert(number);
        } else {
            lms_listings_.insert(number);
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
                attempt_for(number, *parts, described != metadata.end() ? &described->second : nullptr);
            attempt.origin.marked_late = attempt.origin.marked_late || parts->is_late;
            attempt.serial = std::max(attempt.serial, parts->serial, natural_less);
            if (!parts->file.empty()) {
                if (attempt.origin.time || !parts->serial.empty()) {
                    attempt.contents.emplace(parts->file, parts->serial);
                }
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

    // Call once every listing has been added.
    void compare_downloads() {
        std::map<std::size_t, std::vector<Attempt*>> unordered;
        for (auto& [id, attempts] : authors_) {
            const bool is_in_one_download = attempts.begin()->first.first == attempts.rbegin()->first.first;
            if (is_in_one_download) {
                continue;
            }
            refuse_if_plain(id, attempts);
            for (auto& [place, attempt] : attempts) {
                if (!attempt.has_order()) {
                    unordered[place.first].push_back(&attempt);
                }
            }
        }
        for (const auto& [listing, attempts] : unordered) {
            read_contents(listing, attempts);
        }
    }

    [[nodiscard]] bool is_from_an_lms(const Attempts& attempts) const {
        const auto is_in_an_lms_listing = [&](const auto& item) {
            return lms_listings_.contains(item.first.first);
        };
        return std::ranges::any_of(attempts, is_in_an_lms_listing);
    }

    std::map<std::string, Attempts>& authors() { return authors_; }
    std::vector<std::string>& notes() { return notes_; }

private:
    // An LMS's id is one student in every download, but two sections may each have a folder called smith.
    void refuse_if_plain(const std::string& id, const Attempts& attempts) const {
        const auto is_plain = [&](const auto& item) { return plain_listings_.contains(item.first.first); };
        if (std::ranges::any_of(attempts, is_plain)) {
            throw InputError(
                fmt::format("error: the downloads {} and {} both have the id {}, which may be two "
                            "students; rename or remove one, or grade them apart",
                            quote(listings_[attempts.begin()->first.first].name),
                            quote(listings_[attempts.rbegin()->first.first].name), quote(id)));
        }
    }

    // They are read together, because an archive is read from its start each time.
    void read_contents(std::size_t listing, std::span<Attempt* const> attempts) {
        std::vector<std::size_t> items;
        std::vector<std::pair<Attempt*, std::string>> owners;
        for (Attempt* attempt : attempts) {
            for (const UploadedFile& file : attempt->files) {
                const Item::Kind kind = listings_[listing].items[file.item].kind;
                const bool is_needed = file.is_online_entry || may_be_needed(suite_, file.name);
                if (kind == Item::Kind::file && is_needed) {
                    items.push_back(file.item);
                    owners.emplace_back(attempt, file.name);
                } else if (kind != Item::Kind::folder) {
                    attempt->contents.emplace(file.name, "");
                }
            }
        }
        const std::vector<std::string> texts = options_.read(listing, items);
        for (std::size_t index = 0; index < owners.size(); ++index) {
            const auto& [attempt, name] = owners[index];
            attempt->contents.emplace(name, Digest().add(texts[index]).finish());
        }
    }

    // `described` is what the download's metadata says of it, if anything.
    Attempt& attempt_for(std::size_t listing, const PathParts& parts, const Origin* described) {
        const std::string id = described != nullptr ? described->id : visible_line(parts.id);
        const std::string& label = described != nullptr ? parts.id : parts.attempt;
        const auto [found, is_new] = authors_[id].try_emplace({listing, label});
        Attempt& attempt = found->second;
        if (is_new) {
            attempt.origin = described != nullptr ? *described : origin_of(parts);
            attempt.label = label;
        }
        // Downloads of two courses, or of teams and of people, may use one number twice.
        const std::string name = visible_line(parts.name);
        const std::string& first_name = names_.try_emplace({id, label}, attempt.origin.name).first->second;
        if (!name.empty() && !first_name.empty() && name != first_name) {
            throw InputError(
                fmt::format("error: the downloads have the id {} for both {} and {}; grade them apart, "
                            "or choose how names are read with --layout",
                            id, quote(first_name), quote(name)));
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
    std::span<const Listing> listings_;
    const SortOptions& options_;
    std::set<std::size_t> plain_listings_;
    std::set<std::size_t> lms_listings_;
    std::map<std::pair<std::string, std::string>, std::string> names_; // By id and label.
    std::map<std::string, Attempts> authors_;
    std::vector<std::string> notes_;
};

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
    UploadCollector collector(suite, listings, options);
    for (std::size_t number = 0; number < listings.size(); ++number) {
        const Listing& listing = listings[number];
        if (listing.author) {
            collector.add_single(listing, number, *listing.author);
        } else {
            collector.add_class(listing, number);
        }
    }
    collector.compare_downloads();
    SortedClass sorted{.notes = std::move(collector.notes())};
    for (auto& [id, by_place] : collector.authors()) {
        std::vector<Attempt> attempts;
        for (auto& [place, attempt] : by_place) {
            attempts.push_back(std::move(attempt));
        }
        sorted.uploads.push_back(take_latest(std::move(attempts)));
        sorted.uploads.back().is_from_an_lms = collector.is_from_an_lms(by_place);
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
