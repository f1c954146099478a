#include "harness/intake/parcel.hpp"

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

class Opener {
public:
    Opener(Parcel& parcel, Store& store, const std::function<bool(std::string_view)>& keep_packed)
        : parcel_(parcel), store_(store), keep_packed_(keep_packed) {}

    // `items` are named from the top of their archive, which lay in the folder `prefix`.
    void add(const std::vector<Item>& items, const std::string& prefix, int nesting) {
        const std::size_t origin = origins_++;
        std::map<fs::path, const Item*> by_path;
        for (const Item& item : items) {
            by_path.emplace(item.path, &item);
        }
        for (const Item& listed : items) {
            if (auto item = vet(listed, by_path)) {
                item->path.insert(0, prefix);
                item->origin = origin;
                add_file(std::move(*item), nesting);
            }
        }
    }

private:
    // The regular file that an item is or leads to.
    std::optional<Item> vet(const Item& item, const std::map<fs::path, const Item*>& by_path) {
        const std::string name = quote(item.path);
        if (leads_outside(item.path)) {
            parcel_.review(fmt::format("the path {} leads outside the submission", name));
        } else if (const std::string_view litter = litter_in(item.path); !litter.empty()) {
            parcel_.note(fmt::format("ignored {}", litter.starts_with("._") ? "macOS's ._ files" : litter));
        } else if (is_too_long(item.path)) {
            parcel_.review(fmt::format("the path {} is too long", name));
        } else if (item.kind == Kind::link || item.kind == Kind::hard_link) {
            return follow(item, by_path);
        } else if (item.kind == Kind::special) {
            parcel_.review(fmt::format("{} is a device, a socket or a FIFO", name));
        } else if (item.kind == Kind::damaged) {
            parcel_.review(fmt::format("{} cannot be read: {}", name, item.detail));
        } else if (item.kind == Kind::file && !item.source.empty()) {
            if (visible_line(item.path) != item.path) {
                parcel_.note(fmt::format("the name {} is not plain UTF-8 text", name));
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
                parcel_.review(fmt::format("the link {} leads outside the submission", quote(link.path)));
                return std::nullopt;
            }
            const auto found = by_path.find(target);
            item = found != by_path.end() ? found->second : nullptr;
        }
        if (item == nullptr || item->kind != Kind::file || item->source.empty()) {
            parcel_.note(fmt::format("ignored the link {}, which leads to no file", quote(link.path)));
            return std::nullopt;
        }
        return Item{.path = link.path, .source = item->source};
    }

    void add_file(Item item, int nesting) {
        const std::size_t name_start = item.path.rfind('/') + 1;
        if (!is_archive_name(item.path) || keep_packed_(std::string_view(item.path).substr(name_start))) {
            parcel_.items.push_back(std::move(item));
            return;
        }
        try {
            if (nesting == Quota::most_nesting) {
                throw BadArchive(fmt::format("archives are nested more than {} deep", Quota::most_nesting));
            }
            const auto allowance_for = [&](const Item&) {
                if (parcel_.quota.exceeded) {
                    throw BadArchive("");
                }
                return &parcel_.quota;
            };
            add(read_archive(item.source, store_, allowance_for), item.path.substr(0, name_start),
                nesting + 1);
            parcel_.note("unpacked " + item.path);
        } catch (const BadArchive& error) {
            if (!parcel_.quota.exceeded) {
                parcel_.review(fmt::format("{} cannot be unpacked: {}", quote(item.path), error.what()));
            }
        }
    }

    Parcel& parcel_;
    Store& store_;
    const std::function<bool(std::string_view)>& keep_packed_;
    std::size_t origins_ = 0;
};

} // namespace

void Parcel::note(const std::string& text) {
    add_within_bounds(submission.findings, text, false);
}

void Parcel::review(const std::string& text) {
    add_within_bounds(submission.findings, text, true);
}

void open_parcel(Parcel& parcel, Store& store, const std::function<bool(std::string_view)>& keep_packed) {
    Opener(parcel, store, keep_packed).add(std::exchange(parcel.items, {}), "", 0);
    // Links, and the files of a folder, have cost nothing so far.
    Bytes size;
    for (const Item& item : parcel.items) {
        size.count += fs::file_size(item.source);
    }
    if (parcel.quota.exceeded || size > Quota::most_bytes || parcel.items.size() > Quota::most_items) {
        parcel.review(fmt::format("it unpacks to more than {} or {} files", to_string(Quota::most_bytes),
                                  Quota::most_items));
    }
}

} // namespace usbox
