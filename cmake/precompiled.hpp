// The headers that most sources need. A source must still include what it uses: ci/lint and ci/debian13
// compile without this file.

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

#include <fmt/format.h>

namespace usbox::precompiled {

// Never called. Clang keeps the templates that this instantiates, so that each source need not do it again.
inline std::string instantiate_common_templates(const std::filesystem::path& path) {
    std::vector<std::filesystem::path> paths{path / "name", path / path.string()};
    paths.push_back(path);
    std::vector<std::string> words{paths.back()};
    words.push_back(words.front() + path.string());
    words.emplace_back(std::string_view(words.front()));
    const std::set<std::string> unique(words.begin(), words.end());
    std::map<std::string, std::string> table;
    table[words.front()] = *unique.begin();
    const std::optional<std::string> found = table.at(words.front());
    return fmt::format("{}{}{}{}", *found, std::string_view(*found), words.size(), 1);
}

} // namespace usbox::precompiled
