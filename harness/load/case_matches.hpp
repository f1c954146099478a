#pragma once

#include "harness/load/reader.hpp"

namespace usbox {

// A file or folder that `cases` matches.
struct CaseMatch {
    const Node* origin;
    std::string path; // As written.
    std::string absolute_path;
    bool is_folder = false;
};

// A glob that ends in / matches only folders. Any other must match only files, or only folders.
std::vector<CaseMatch> match_cases(Reader& reader, const Node& globs);

// Each file's stem and each folder's name. If two are equal, each with the folders that it lies in.
std::vector<std::string> case_names(Reader& reader, const Node& globs, std::span<const CaseMatch> matches);

} // namespace usbox
