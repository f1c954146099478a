#include "harness/package/config.hpp"

#include "harness/load/load.hpp"
#include "harness/os/split.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string source_of(const fs::path& file) {
    // The closing --- makes a file that is empty, or only comments, a blank document and not an error.
    return (fs::exists(file) ? read_source(file) : "") + "\n---\n";
}

} // namespace

Config::Config(const fs::path& file)
    : source_(source_of(file)), diagnostics_(file, source_),
      reader_(tree_, diagnostics_, file.parent_path(), {}), root_(&tree_.parse(source_, diagnostics_)) {}

std::vector<std::string> Config::words(const Node* node) {
    std::vector<std::string> words;
    if (node != nullptr && node->kind == Node::Kind::text) {
        const auto parts = os::split(trim(node->text), ' ');
        words.assign(parts.begin(), parts.end());
    } else {
        std::ranges::transform(reader_.list(node), std::back_inserter(words),
                               [&](const Node* item) { return reader_.text(*item); });
    }
    return words;
}

void refuse_path(const fs::path& path, std::string_view reason) {
    throw InputError(fmt::format("{}: error: {}", visible_line(path.native()), visible_line(reason)));
}

} // namespace usbox
