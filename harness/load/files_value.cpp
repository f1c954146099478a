// The part of Files that reads a `files` value.

#include "harness/load/files.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

fs::path last_name(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() ? normal.filename() : normal.parent_path().filename();
}

} // namespace

FileSource read_path(Reader& reader, const Node& node, Slots slots) {
    if (!slots.empty() && node.text.starts_with("${case}/")) {
        return {.path = reader.word(node, slots), .is_beside_case = true};
    }
    return {.path = reader.path(node, slots)};
}

std::vector<Placement> Files::read(const Node* node, Slots slots, const std::optional<Case>& data) {
    std::vector<Placement> files;
    if (node == nullptr) {
        return files;
    }
    for (const Item& item : items_of(*node)) {
        add_item(files, item, slots, data);
    }
    check_distinct(files, *node);
    return files;
}

std::vector<Files::Item> Files::items_of(const Node& node) {
    std::vector<Item> items;
    for (const Node* part : node.is_map() ? std::vector{&node} : reader_.one_or_list(&node)) {
        if (!part->is_map()) {
            items.push_back({.path = part});
        }
        for (const auto& [key, value] : part->members) {
            if (value->kind != Node::Kind::list) {
                items.push_back({.key = key, .path = value});
            }
            for (const Node* path : value->items) {
                items.push_back({.key = key, .path = path, .is_in_list = true});
            }
        }
    }
    return items;
}

// A key is the new name of one file or folder. It is instead the folder to put things in if it stands before
// a glob or a list, or ends in / and stands before a file.
void Files::add_item(std::vector<Placement>& files, const Item& item, Slots slots,
                     const std::optional<Case>& data) {
    const Node& origin = *item.path;
    const std::size_t errors = reader_.error_count();
    const Template key = item.key != nullptr ? reader_.word(*item.key, slots) : Template();
    const Template written = reader_.word(origin, slots);
    const FileSource source = read_path(reader_, origin, slots);
    const bool depends_on_case = !key.is_fixed() || !written.is_fixed();
    if (depends_on_case != data.has_value() || errors != reader_.error_count()) {
        return;
    }

    const Bindings bindings = bindings_for(reader_.folder(), data);
    const Case* whole_case = data && is_the_case(origin, slots) ? &*data : nullptr;
    const fs::path path = whole_case != nullptr ? whole_case->path() : file_of(source, data, bindings);
    fs::path name = item.key != nullptr ? inner_name(*item.key, key.fill(bindings)) : fs::path();
    std::error_code missing;
    if (is_glob(written.fill()) && !fs::exists(path, missing)) {
        const bool is_beside_case = data && source.is_beside_case;
        const fs::path base = is_beside_case ? fs::path(data->path()).parent_path() : reader_.folder();
        const bool has_matched = add_matches(files, origin, name, base, written.fill(bindings));
        if (data) {
            case_globs_[&origin] |= has_matched;
        } else if (!has_matched) {
            reader_.error(origin, fmt::format("no file matches {}", quote(written.fill())));
        }
        return;
    }
    const bool is_file_for_folder = key.fill().ends_with('/') && !fs::is_directory(path, missing);
    if (item.key == nullptr || item.is_in_list || is_file_for_folder) {
        name /= last_name(path);
    }
    if (whole_case != nullptr) {
        add_case(files, origin, name, *whole_case);
    } else {
        add(files, origin, name, path);
    }
}

bool Files::add_matches(std::vector<Placement>& files, const Node& origin, const fs::path& folder,
                        const fs::path& base, const fs::path& pattern) {
    const std::vector<fs::path> matches = globber_.glob(base, pattern);
    const fs::path root = glob_root(pattern);
    for (const fs::path& match : matches) {
        const fs::path name = inner_name(origin, root.empty() ? match : match.lexically_relative(root));
        if (std::ranges::none_of(name, holds_copies)) {
            add(files, origin, folder / name, base / match);
        }
    }
    return !matches.empty();
}

void Files::check_distinct(std::vector<Placement>& files, const Node& origin) {
    std::ranges::sort(files, {}, [](const Placement& file) { return std::tie(file.name, file.source); });
    const auto twins = std::ranges::unique(files, [](const Placement& left, const Placement& right) {
        return left.name == right.name && left.source == right.source;
    });
    files.erase(twins.begin(), twins.end());
    for (std::size_t index = 1; index < files.size(); ++index) {
        const Placement& previous = files[index - 1];
        const std::string& name = files[index].name.native();
        const bool is_beneath_a_file =
            previous.kind != Placement::Kind::folder && name.starts_with(previous.name.native() + "/");
        if (name == previous.name || is_beneath_a_file) {
            reader_.error(
                origin, fmt::format("two files would both be {} in the working folder; name them with a map "
                                    "of NAME: PATH",
                                    quote(previous.name.native())));
        }
    }
}

} // namespace usbox
