#include "harness/load/read_counting.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr auto manual_keys = name_list("name", "manual", "points", "extra", "description", "release", "tags");

bool is_manual_key(std::string_view key) {
    return std::ranges::count(manual_keys, key) > 0;
}

bool is_set(Reader& reader, const Node& test, std::string_view key) {
    const Node* flag = test.find(key);
    return flag != nullptr && reader.flag(*flag);
}

} // namespace

bool is_manual(Reader& reader, const Node& own) {
    return is_set(reader, own, "manual");
}

const Node& manual_keys_of(Reader& reader, const Node& own, const Node* defaults) {
    for (const yaml::Member& member : own.members) {
        const std::string& key = member.key->text;
        if (key == "penalty") {
            reader.error(*member.key,
                         "a manual entry cannot be a penalty; give it points, or take points off "
                         "with the adjust column of the overrides");
        } else if (!is_manual_key(key)) {
            reader.error(*member.key,
                         fmt::format("a manual entry is marked by hand, so it takes no {}", quote(key)));
        }
    }
    yaml::Tree& tree = reader.tree();
    return tree.filter(defaults != nullptr ? tree.overlay(*defaults, own) : own, is_manual_key);
}

void read_counting(Reader& reader, const Node& own, const Node& test, Entry& entry) {
    if (const Node* manual = test.find("manual"); manual != nullptr && own.find("manual") == nullptr) {
        reader.error(*manual, "manual cannot be a default; set it on each entry that is marked by hand");
    }
    const bool is_extra = is_set(reader, test, "extra");
    const Node* penalty = test.find("penalty");
    // An entry's own points replace a penalty of the defaults, and its own penalty their points.
    const bool earns_points = own.find("points") != nullptr || is_set(reader, own, "extra");
    if (penalty == nullptr || (earns_points && own.find("penalty") == nullptr)) {
        entry.counting = is_extra ? Counting::extra : Counting::regular;
        return;
    }
    if (earns_points) {
        reader.error(*penalty, "a test either earns points or takes a penalty off; remove one of the two");
    }
    entry.counting = Counting::penalty;
    entry.points = parse_points(reader.text(*penalty));
    if (!entry.points) {
        reader.error(*penalty, fmt::format("expected the points to take off, such as 3 or 0.5, but found {}",
                                           quote(penalty->text)));
    }
}

void check_manual_needs(Reader& reader, std::span<const WrittenNeeds> written,
                        std::span<const Entry> entries) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
        for (const std::size_t need : entries[index].needs) {
            if (entries[need].is_manual) {
                reader.error(
                    *written[index].node,
                    fmt::format("{} is marked by hand after the tests have run, so no test can need it",
                                quote(entries[need].name)));
            }
        }
    }
}

} // namespace usbox
