#pragma once

// Recognises a download from its names alone: the folders that wrap it, its layout, and whose each item is.

#include "harness/intake/layouts.hpp"
#include "harness/intake/tree.hpp"
#include "harness/suite/suite.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace usbox {

struct DownloadShape {
    Layout layout = Layout::plain;
    std::vector<std::optional<PathParts>> parts; // Of each item. Empty if it is no student's.
    std::optional<std::size_t> index_file;       // The LMS's own item about the whole download.
    std::vector<std::size_t> strays;             // The files that belong to nobody, and are not litter.
};

// `name` is the download's, without its extension. `layout` is recognised unless it is given.
DownloadShape recognise_download(const Suite& suite, std::span<const Item> items, std::string_view name,
                                 std::optional<Layout> layout);

} // namespace usbox
