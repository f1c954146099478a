// The part of Reader for the settings that tests, programs and languages share.

#include "harness/load/limit_text.hpp"
#include "harness/load/reader.hpp"
#include "harness/load/shell_command.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace usbox {

namespace fs = std::filesystem;

CommandLine Reader::command(const Node& node, Slots slots) {
    if (node.kind == Node::Kind::text) {
        if (trim(node.text).empty()) {
            return {};
        }
        // The suite's folder stays a slot, so that the shell does not parse its name.
        std::vector shell_slots(slots.begin(), slots.end());
        shell_slots.push_back(Slot::suite_dir);
        return shell_command(word(node, shell_slots));
    }
    CommandLine command;
    for (const Node* item : list(&node)) {
        command.words.push_back(word(*item, slots));
    }
    return command;
}

Environment Reader::environment(const Node* node, Slots slots) {
    if (node == nullptr) {
        return {};
    }
    Environment variables;
    for (const auto& [key, value] : members(*node)) {
        if (key->text.empty() || key->text.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
            error(*key, fmt::format("{} cannot name an environment variable", quote(key->text)));
        }
        variables.emplace_back(key->text, word(*value, slots));
    }
    return variables;
}

Limits Reader::limits(const Node* node, Limits limits, RelativeLimits* relative) {
    if (node == nullptr) {
        return limits;
    }
    check_keys(*node, limit_names);
    for (const auto& [key, value] : node->members) {
        const std::size_t errors = error_count();
        const std::string amount = word(*value).fill();
        const bool is_known = std::ranges::count(limit_names, key->text) > 0;
        if (!is_known || errors != error_count()) {
            continue;
        }
        try {
            if (relative != nullptr && is_multiple(amount)) {
                set_multiple(*relative, key->text, amount);
            } else {
                set_limit(limits, key->text, amount);
            }
        } catch (const std::invalid_argument& reason) {
            error(*value, fmt::format("{}: {}", key->text, reason.what()));
        }
    }
    if (limits.cpu && node->find("wall") == nullptr) {
        limits.wall = 3 * *limits.cpu + std::chrono::seconds(1);
    }
    if (relative != nullptr) {
        relative->wall_follows_cpu = relative->cpu && node->find("wall") == nullptr;
    }
    return limits;
}

std::vector<fs::path> Reader::mounts(const Node* node) {
    std::vector<fs::path> folders;
    for (const Node* item : one_or_list(node)) {
        const fs::path folder = path(*item).fill();
        std::error_code missing;
        const fs::path real = fs::canonical(folder, missing);
        if (missing) {
            error(*item, fmt::format("cannot mount {}: {}", quote(folder.native()), missing.message()));
            continue;
        }
        // The path is kept as written where it leads to the same folder, since programs may use its links.
        const fs::path written = folder.lexically_normal();
        folders.push_back(fs::equivalent(written, real, missing) ? written : real);
    }
    mounts_.insert(folders.begin(), folders.end());
    return folders;
}

} // namespace usbox
