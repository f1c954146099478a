#include "harness/intake/raw_submission.hpp"

#include "harness/intake/file_names.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <climits>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using Kind = Item::Kind;

// A hostile archive could give a finding for each of its thousands of entries.
void add_within_bounds(Findings& findings, const std::string& bytes, bool holds_grade) {
    constexpr std::ptrdiff_t most = 20;
    const bool has_room = std::ranges::count(findings.all(), holds_grade, &Finding::holds_grade) < most;
    findings.add({.kind = Finding::Kind::files,
                  .audience = Finding::Audience::student,
                  .holds_grade = holds_grade,
                  .text = has_room ? visible_line(bytes) : "and more"});
}

bool leads_outside(const fs::path& path) {
    return path.is_absolute() || std::ranges::count(path, "..") > 0;
}

bool is_too_long(std::string_view path) {
    constexpr std::size_t longest = 1024;
    return path.size() > longest || std::ranges::any_of(os::split(path, '/'), [](std::string_view name) {
               return name.size() > NAME_MAX;
           });
}

bool have_equal_bytes(const Item& left, const Item& right) {
    return !left.source.empty() && !right.source.empty() &&
           os::Contents::of(left.source).bytes() == os::Contents::of(right.source).bytes();
}

class Opener {
public:
    Opener(const Suite& suite, RawSubmission& raw, UnpackFolder& unpack_folder)
        : suite_(suite), raw_(raw), unpack_folder_(unpack_folder) {}

    void open() {
        add(std::exchange(raw_.items, {}), "", 0);
        keep_rival_archives_apart();
        // Links, and the files of a folder, have cost nothing so far.
        Bytes size;
        std::size_t count = 0;
        for (const Item& item : raw_.items) {
            if (!item.source.empty() && may_be_needed(suite_, item.path)) {
                size.count += fs::file_size(item.source);
                ++count;
            }
        }
        if (raw_.quota.exceeded || size > Quota::most_bytes || count > Quota::most_items) {
            refuse(fmt::format("it unpacks to more than {} or {} files", to_string(Quota::most_bytes),
                               Quota::most_items));
        }
    }

private:
    void refuse(const std::string& reason) {
        raw_.review(reason + "; put a mended copy in the download, or give a score in the overrides");
    }

    // An archive is unpacked where it lay. If it has another version of some work there, it becomes a folder
    // of its own name, so that each version has a path.
    void keep_rival_archives_apart() {
        std::map<std::string_view, const Item*> by_path;
        std::set<std::size_t> rivals;
        for (const Item& item : raw_.items) {
            const Item& first = *by_path.emplace(item.path, &item).first->second;
            if (first.origin != item.origin && could_be_work(suite_, item.path) &&
                !have_equal_bytes(first, item)) {
                rivals.insert({first.origin, item.origin});
            }
        }
        for (Item& item : raw_.items) {
            const std::string& archive = origins_[item.origin];
            if (rivals.contains(item.origin) && !archive.empty()) {
                item.path = archive + "/" + item.path.substr(folder_of(archive).size());
            }
        }
    }

    // Of a folder that is litter, only the folder is listed.
    void add_litter(const std::string& path, std::string_view litter) {
        const auto end = static_cast<std::size_t>(litter.data() - path.data()) + litter.size();
        if (litter_.insert(path.substr(0, end)).second) {
            raw_.submission.files.push_back(
                {.path = visible_line(path.substr(0, end)), .fate = SubmittedFile::Fate::litter});
            raw_.note(fmt::format("ignored {}", litter.starts_with("._") ? "macOS's ._ files" : litter));
        }
    }

    // `items` are named from the top of `archive`, which is empty for the submission itself.
    void add(const std::vector<Item>& items, const std::string& archive, int nesting) {
        const std::string prefix(folder_of(archive));
        const std::size_t origin = origins_.size();
        origins_.push_back(archive);
        std::map<fs::path, const Item*> by_path;
        for (const Item& item : items) {
            by_path.emplace(item.path, &item);
        }
        for (const Item& listed : items) {
            const std::string path = prefix + listed.path;
            if (const std::string_view litter = litter_in(path, suite_.languages); !litter.empty()) {
                add_litter(path, litter);
            } else if (auto item = vet(listed, by_path)) {
                item->path = path;
                item->origin = origin;
                add_file(std::move(*item), nesting);
            } else if (listed.kind != Kind::folder) {
                raw_.submission.files.push_back({.path = visible_line(path)});
            }
        }
    }

    // The regular file that an item is or leads to.
    std::optional<Item> vet(const Item& item, const std::map<fs::path, const Item*>& by_path) {
        const std::string name = quote(item.path);
        if (leads_outside(item.path)) {
            refuse(fmt::format("the path {} leads outside the submission", name));
        } else if (is_too_long(item.path)) {
            refuse(fmt::format("the path {} is too long", name));
        } else if (item.kind == Kind::link || item.kind == Kind::hard_link) {
            return follow(item, by_path);
        } else if (item.kind == Kind::special) {
            refuse(fmt::format("{} is a device, a socket or a FIFO", name));
        } else if (item.kind == Kind::damaged) {
            refuse(fmt::format("{} cannot be read: {}", name, item.detail));
        } else if (item.kind == Kind::file) {
            if (visible_line(item.path) != item.path) {
                raw_.note(fmt::format("the name {} is not plain UTF-8 text", name));
            }
            return item;
        }
        return std::nullopt;
    }

    std::optional<Item> follow(const Item& link, const std::map<fs::path, const Item*>& by_path) {
        constexpr int most_links = 8;
        const Item* item = &link;
        for (int step = 0; step < most_links && item != nullptr &&
                           (item->kind == Kind::link || item->kind == Kind::hard_link);
             ++step) {
            const fs::path base = item->kind == Kind::link ? fs::path(item->path).parent_path() : "";
            const fs::path target = (base / item->detail).lexically_normal();
            if (leads_outside(target)) {
                refuse(fmt::format("the link {} leads outside the submission", quote(link.path)));
                return std::nullopt;
            }
            const auto found = by_path.find(target);
            item = found != by_path.end() ? found->second : nullptr;
        }
        if (item == nullptr || item->kind != Kind::file || item->source.empty()) {
            raw_.note(fmt::format("ignored the link {}, which leads to no file", quote(link.path)));
            return std::nullopt;
        }
        return Item{.path = link.path, .source = item->source};
    }

    void add_file(Item item, int nesting) {
        const bool is_named_so = is_archive_name(item.path);
        const bool is_tried =
            !item.source.empty() && may_be_archive(item.path) && !is_wanted(suite_, name_of_file(item.path));
        try {
            if (is_tried && (unpack(item, nesting) || is_named_so)) {
                raw_.note("unpacked " + item.path);
                raw_.submission.files.push_back(
                    {.path = visible_line(item.path), .fate = SubmittedFile::Fate::used});
                return;
            }
        } catch (const BadArchive& error) {
            if (is_named_so && !raw_.quota.exceeded) {
                refuse(fmt::format("{} cannot be unpacked: {}", quote(item.path), error.what()));
            }
        }
        raw_.items.push_back(std::move(item));
    }

    // False if it holds nothing.
    bool unpack(const Item& archive, int nesting) {
        if (nesting == Quota::most_nesting) {
            throw BadArchive(fmt::format("archives are nested more than {} deep", Quota::most_nesting));
        }
        const std::string folder(folder_of(archive.path));
        const auto quota_for = [&](const Item& entry) -> Quota* {
            // What is left packed still takes time to pass over, and memory to list.
            constexpr std::size_t most_listed = 10 * Quota::most_items;
            ++listed_;
            if (listed_ > most_listed) {
                raw_.quota.exceeded = true;
            }
            if (raw_.quota.exceeded) {
                throw BadArchive("it is too large");
            }
            const std::string path = folder + entry.path;
            const bool may_be_ruled = !raw_.renames.empty() && litter_in(path, suite_.languages).empty();
            return may_be_ruled || may_be_needed(suite_, path) ? &raw_.quota : nullptr;
        };
        const std::vector<Item> items = read_archive(archive.source, unpack_folder_, quota_for);
        add(items, archive.path, nesting + 1);
        return !items.empty();
    }

    const Suite& suite_;
    RawSubmission& raw_;
    UnpackFolder& unpack_folder_;
    std::set<std::string> litter_;
    std::vector<std::string> origins_; // The archives' paths, by Item::origin.
    std::size_t listed_ = 0;
};

} // namespace

void RawSubmission::note(const std::string& text) {
    add_within_bounds(submission.findings, text, false);
}

void RawSubmission::review(const std::string& text) {
    add_within_bounds(submission.findings, text, true);
}

void unpack_submission(const Suite& suite, RawSubmission& raw, UnpackFolder& unpack_folder) {
    Opener(suite, raw, unpack_folder).open();
}

} // namespace usbox
