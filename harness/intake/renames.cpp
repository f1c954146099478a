#include "harness/intake/renames.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Those with just that path, or else those whose paths end so, in any letter case.
std::vector<const Item*> items_called(std::span<const Item> items, const std::string& path) {
    std::vector<const Item*> exact;
    std::vector<const Item*> alike;
    for (const Item& item : items) {
        if (item.kind != Item::Kind::file) {
            continue;
        }
        if (item.path == path || visible_line(item.path) == path) {
            exact.push_back(&item);
        } else if (ascii_lower("/" + item.path).ends_with(ascii_lower("/" + path))) {
            alike.push_back(&item);
        }
    }
    return exact.empty() ? alike : exact;
}

const Item& item_for(const RawSubmission& raw, const Rename& rename) {
    std::vector<const Item*> found = items_called(raw.items, rename.path);
    if (found.size() > 1 && found[0]->path != found[1]->path) {
        throw std::invalid_argument(fmt::format("{} could be {} or {}; give its whole path",
                                                quote(rename.path), quote(found[0]->path),
                                                quote(found[1]->path)));
    }
    if (found.empty()) {
        found = items_called(raw.superseded, rename.path);
    }
    if (found.empty()) {
        throw std::invalid_argument(
            fmt::format("the submission has no file {}; --list shows its files", quote(rename.path)));
    }
    if (found.front()->source.empty()) {
        throw std::invalid_argument(
            fmt::format("{} is no source, text or archive, so it was not unpacked", quote(rename.path)));
    }
    return *found.front();
}

std::string path_after(const Item& item, const Rename& rename) {
    const std::string name = clean_path(rename.name);
    if (name.empty() || name.starts_with('/') || std::ranges::count(os::split(name, '/'), "..") > 0) {
        throw std::invalid_argument(
            fmt::format("{} is no name for a file in the working folder", quote(rename.name)));
    }
    const std::string folder(folder_of(item.path));
    if (("/" + folder).ends_with("/" + std::string(folder_of(name)))) {
        return folder + std::string(name_of_file(name));
    }
    return folder + name;
}

WorkFile list(const Item& item, RawSubmission& raw) {
    const std::size_t index = raw.submission.files.size();
    if (!item.source.empty()) {
        raw.sources.emplace(index, item.source);
    }
    raw.submission.files.push_back({.path = visible_line(item.path)});
    return {.path = item.path,
            .handed_in_as = item.path,
            .source = item.source,
            .index = index,
            .is_online_entry = item.is_online_entry};
}

} // namespace

std::vector<WorkFile> list_with_renames(RawSubmission& raw) {
    std::vector<WorkFile> files;
    std::set<const Item*> ruled;
    std::set<std::string> names;
    for (const Rename& rename : raw.renames) {
        const Item& item = item_for(raw, rename);
        if (!ruled.insert(&item).second || !names.insert(rename.name).second) {
            throw std::invalid_argument(
                fmt::format("{} or {} is in two rulings", quote(rename.path), quote(rename.name)));
        }
        WorkFile& file = files.emplace_back(list(item, raw));
        file.path = path_after(item, rename);
        file.is_ruled = true;
        file.is_from_earlier_attempt =
            std::ranges::any_of(raw.superseded, [&](const Item& earlier) { return &earlier == &item; });
        file.is_online_entry = false;
    }
    for (const Item& item : raw.items) {
        if (!ruled.contains(&item)) {
            files.push_back(list(item, raw));
        }
    }
    return files;
}

} // namespace usbox
