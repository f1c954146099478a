#pragma once

// Reads the last commit of a Git repository that may be hostile. It runs nothing, and never opens the
// repository's configuration, hooks or alternates. All that it inflates counts against one small budget.

#include "harness/os/file.hpp"

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// The contents of a .git folder.
struct GitFiles {
    // Takes a path within the folder, which has no "..". Gives nothing unless a regular file is there.
    std::function<std::optional<os::Contents>(const std::string& path)> read;
    std::vector<std::string> packs; // The names in objects/pack.
};

// Its text says why, and quotes nothing of the repository.
class UnreadableRepository : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The text of the commit that HEAD names. Throws UnreadableRepository.
std::string head_commit(const GitFiles& files);

// Whether `head_commit` could ask for this path.
bool may_lead_to_head_commit(std::string_view path);

} // namespace usbox
