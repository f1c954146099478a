#include "harness/intake/layouts.hpp"

#include "harness/intake/tree.hpp"
#include "harness/text/pattern.hpp"

#include <array>

namespace usbox {
namespace {

constexpr std::array<Layout, 5> layouts{{
    {"Moodle", R"((?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_|\z)(?P<file>.*))"},
    {"Blackboard", R"((?P<id>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+)))", {}, true},
    {"Brightspace",
     R"((?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- (?P<time>[^/-]*\d{4}[^/]*?)(?:/| - |\z)(?P<file>.*))",
     "index.html"},
    {"Canvas",
     R"((?P<name>[^/]*?)_(?:(?P<late>(?i:late))_)?(?P<id>\d+)_(?:\d+_(?P<file>.+)|(?:text|link)\.html))"},
    {"Gradescope", R"(submission_(?P<id>\d+)(?:/(?P<file>.*))?)", "submission_metadata.yml"},
}};

} // namespace

std::span<const Layout> lms_layouts() {
    return layouts;
}

std::optional<Claim> claim_by(const Layout& layout, std::string_view path) {
    static const auto patterns = [] {
        std::vector<BytePattern> compiled;
        compiled.reserve(layouts.size());
        for (const Layout& row : layouts) {
            compiled.emplace_back(row.pattern);
        }
        return compiled;
    }();
    auto groups = patterns.at(static_cast<std::size_t>(&layout - layouts.data())).match(path);
    if (!groups) {
        return std::nullopt;
    }
    auto& group = *groups;
    return Claim{.id = group["id"],
                 .name = group["name"],
                 .attempt = group["time"],
                 .time = parse_local_time(group["time"]),
                 .late = !group["late"].empty(),
                 .file = group["file"]};
}

Claim plain_claim(std::string_view path, bool is_folder) {
    const std::size_t slash = path.find('/');
    if (slash != std::string_view::npos) {
        return {.id = std::string(path.substr(0, slash)), .file = std::string(path.substr(slash + 1))};
    }
    return is_folder ? Claim{.id = std::string(path)}
                     : Claim{.id = std::string(stem_of(path)), .file = std::string(path)};
}

} // namespace usbox
