#include "harness/intake/download_shape.hpp"

#include "harness/intake/file_names.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace usbox {
namespace {

using Paths = std::vector<std::string_view>;

std::string_view top_of(std::string_view path) {
    return path.substr(0, path.find('/'));
}

bool is_loose(std::string_view path) {
    return path.find('/') == std::string_view::npos;
}

// Empty for what lies outside the wrapper, and for the litter of whoever packed the download.
std::string_view path_within(const Suite& suite, std::string_view wrapper, std::string_view path) {
    if (!path.starts_with(wrapper)) {
        return {};
    }
    path.remove_prefix(wrapper.size());
    return litter_in(top_of(path), suite.languages).empty() ? path : "";
}

Paths paths_within(const Suite& suite, std::string_view wrapper, std::span<const Item> items) {
    Paths paths;
    for (const Item& item : items) {
        if (const std::string_view path = path_within(suite, wrapper, item.path); !path.empty()) {
            paths.push_back(path);
        }
    }
    return paths;
}

// One path for each name at the top, from within it if it is a folder.
Paths samples_of(const Paths& paths) {
    std::map<std::string_view, std::string_view> by_top;
    for (const std::string_view path : paths) {
        std::string_view& sample = by_top[top_of(path)];
        if (is_loose(sample)) {
            sample = path;
        }
    }
    Paths samples;
    for (const auto& [top, sample] : by_top) {
        samples.push_back(sample);
    }
    return samples;
}

// Canvas's pattern is only two numbers, which names such as lab_3_1001_ann have too. Those are a folder or an
// archive for each student, and have the same words where Canvas has a name, or the same number for an id.
bool only_resembles_canvas(const Paths& samples) {
    std::set<std::string> names;
    std::set<std::string> ids;
    std::size_t count = 0;
    bool has_archives = false;
    for (const std::string_view path : samples) {
        const std::optional<PathParts> parts = parse_path(Layout::canvas, path);
        if (!parts) {
            continue;
        }
        if (!parts->is_only_numbers || (is_loose(path) && !is_archive_name(path))) {
            return false;
        }
        names.insert(parts->name);
        ids.insert(parts->id);
        has_archives = has_archives || is_loose(path);
        ++count;
    }
    const bool shares_ids = ids.size() < names.size() || ids.size() == 1;
    return count > 1 && (shares_ids || (names.size() == 1 && !has_archives));
}

// Whether the layout explains half of the names at the top.
bool fits(Layout layout, const Paths& samples) {
    std::size_t explained = 0;
    std::size_t unexplained = 0;
    for (const std::string_view path : samples) {
        if (parse_path(layout, path)) {
            ++explained;
        } else if (path != index_file_of(layout)) {
            ++unexplained;
        }
    }
    if (explained == 0 || explained < unexplained) {
        return false;
    }
    return layout != Layout::canvas || !only_resembles_canvas(samples);
}

std::optional<Layout> lms_layout_of(const Paths& samples, std::optional<Layout> given) {
    if (given && given != Layout::plain) {
        const auto is_explained = [&](std::string_view path) { return parse_path(*given, path).has_value(); };
        return std::ranges::any_of(samples, is_explained) ? given : std::nullopt;
    }
    for (const Layout layout : lms_layouts) {
        if (!given && fits(layout, samples)) {
            return layout;
        }
    }
    return std::nullopt;
}

// Whether the suite asks for a file or folder of exactly this name, at the top of a submission.
bool is_wanted_by_name(const Suite& suite, std::string_view name) {
    const auto starts_with_it = [&](const std::string& pattern) { return top_of(pattern) == name; };
    return std::ranges::any_of(suite.programs, [&](const Program& program) {
        return std::ranges::any_of(program.wanted.required, starts_with_it) ||
               std::ranges::any_of(program.wanted.one_of, starts_with_it);
    });
}

bool is_named_like_a_class(std::string_view folder, std::string_view download) {
    const std::string name = ascii_lower(folder);
    return folder == download || name.find("submissions") != std::string::npos ||
           std::ranges::count(name_list("all", "class", "students"), name) > 0;
}

// Whether a download's only folder, which has `paths` in it, is a class and not one student's work.
bool holds_a_class(const Suite& suite, const Paths& paths, bool is_named_so) {
    constexpr auto project_folders = name_list("src", "source", "lib", "include", "test", "tests");
    std::set<std::string_view> authors;
    bool has_folders = false;
    for (const std::string_view path : paths) {
        const std::string_view top = top_of(path);
        const bool is_part_of_a_project =
            is_loose(path) ? is_wanted(suite, path) : std::ranges::count(project_folders, top) > 0;
        if (is_wanted_by_name(suite, top) || (is_part_of_a_project && !is_named_so)) {
            return false;
        }
        if (could_be_work(suite, path)) {
            authors.insert(top);
            has_folders = has_folders || !is_loose(path);
        }
    }
    return authors.size() > 1 || (has_folders && is_named_so);
}

struct Unwrapped {
    std::string wrapper;
    Layout layout = Layout::plain;
};

Unwrapped unwrap(const Suite& suite, std::span<const Item> items, std::string_view name,
                 std::optional<Layout> given) {
    Unwrapped found{.layout = given.value_or(Layout::plain)};
    // An LMS's names are unmistakable at any depth, but a plain class is only as deep as each folder looks
    // like one.
    bool may_be_plain = true;
    std::string wrapper;
    constexpr int most_wrappers = 16;
    for (int depth = 0; depth <= most_wrappers; ++depth) {
        const Paths samples = samples_of(paths_within(suite, wrapper, items));
        if (const std::optional<Layout> layout = lms_layout_of(samples, given)) {
            return {.wrapper = wrapper, .layout = *layout};
        }
        if (samples.size() != 1 || is_loose(samples.front())) {
            return found;
        }
        const std::string_view folder = top_of(samples.front());
        wrapper += std::string(folder) + "/";
        may_be_plain = may_be_plain && holds_a_class(suite, paths_within(suite, wrapper, items),
                                                     is_named_like_a_class(folder, name));
        if (may_be_plain) {
            found.wrapper = wrapper;
        }
    }
    return found;
}

// A loose file is a student's only if it could be work, and is not simply called what every student's is.
bool shows_a_student(const Suite& suite, const Item& item, std::string_view path) {
    if (path.starts_with('/') || path.starts_with('.') || top_of(path) == "usbox-out") {
        return false;
    }
    if (!is_loose(path) || item.kind == Item::Kind::folder || item.kind == Item::Kind::link) {
        return true;
    }
    return could_be_work(suite, path) && !is_wanted_by_name(suite, path);
}

} // namespace

DownloadShape recognise_download(const Suite& suite, std::span<const Item> items, std::string_view name,
                                 std::optional<Layout> layout) {
    const Unwrapped unwrapped = unwrap(suite, items, name, layout);
    DownloadShape shape{.layout = unwrapped.layout};
    shape.parts.resize(items.size());
    std::vector<std::size_t> contents;
    std::set<std::string> students;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Item& item = items[index];
        const std::string_view path = path_within(suite, unwrapped.wrapper, item.path);
        if (path.empty()) {
            continue;
        }
        if (path == index_file_of(shape.layout)) {
            shape.index_file = index;
            continue;
        }
        contents.push_back(index);
        std::optional<PathParts>& parts = shape.parts[index];
        parts = parse_path(shape.layout, path);
        if (shape.layout == Layout::plain && item.kind == Item::Kind::folder && is_loose(path)) {
            parts = PathParts{.id = std::string(path)};
        }
        if (parts && (shape.layout != Layout::plain || shows_a_student(suite, item, path))) {
            students.insert(parts->id);
        }
    }

    std::vector<PathParts*> explained;
    for (const std::size_t index : contents) {
        std::optional<PathParts>& parts = shape.parts[index];
        if (parts && students.contains(parts->id)) {
            explained.push_back(&*parts);
            continue;
        }
        parts.reset();
        if (items[index].kind != Item::Kind::folder) {
            shape.strays.push_back(index);
        }
    }
    if (shape.layout == Layout::canvas) {
        reread_canvas_groups(explained, [&](std::string_view file) { return is_wanted(suite, file); });
    }
    return shape;
}

} // namespace usbox
