#include "harness/intake/gradescope_metadata.hpp"

#include "harness/load/yaml.hpp"
#include "harness/os/split.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

namespace usbox {
namespace {

// Empties the lines of each submission's results and history. They are most of the file, can be far larger
// than a suite may be, and have Ruby's tags in them.
std::string without_results(std::string_view text) {
    std::string kept;
    bool is_skipping = false;
    while (!text.empty()) {
        const std::string_view line = os::take_field(text, '\n');
        const bool starts_a_member = line.starts_with("  :");
        const bool starts_a_submission = !trim(line).empty() && !line.starts_with(' ');
        if (starts_a_member || starts_a_submission) {
            is_skipping = line.starts_with("  :results:") || line.starts_with("  :history:");
        }
        if (!is_skipping) {
            kept += line;
        }
        kept += '\n';
    }
    return kept;
}

// The keys are Ruby's symbols, which start with a colon.
const yaml::Node* member(const yaml::Node& map, const std::string& key) {
    const yaml::Node* found = map.find(":" + key);
    return found != nullptr ? found : map.find(key);
}

std::string text_of(const yaml::Node& map, const std::string& key) {
    const yaml::Node* value = member(map, key);
    if (value == nullptr || value->text == "null" || value->text == "~") {
        return {};
    }
    return visible_line(trim(value->text));
}

// Known by their student id, or else by their address.
Partner read_submitter(const yaml::Node& node) {
    Partner person{.id = text_of(node, "sid"), .name = text_of(node, "name")};
    const std::string email = text_of(node, "email");
    if (person.id.empty()) {
        person.id = email.empty() ? person.name : email;
    } else if (!email.empty()) {
        person.other_ids.push_back(email);
    }
    return person;
}

Origin read_submission(const std::string& number, const yaml::Node& node, const TimeZone& zone) {
    Origin origin{.id = number};
    const std::string written = text_of(node, "created_at");
    if (const std::optional<Timestamp> time = parse_timestamp(written)) {
        set_time(*time, zone, origin);
    } else {
        origin.unread_time = written;
    }
    std::vector<Partner> people;
    if (const yaml::Node* submitters = member(node, "submitters")) {
        for (const yaml::Node* submitter : submitters->items) {
            people.push_back(read_submitter(*submitter));
        }
    }
    std::erase_if(people, [](const Partner& person) { return person.id.empty(); });
    if (people.empty()) {
        return origin;
    }
    origin.id = people.front().id;
    origin.name = people.front().name;
    origin.other_ids = people.front().other_ids;
    origin.partners.assign(people.begin() + 1, people.end());
    if (origin.partners.empty()) {
        origin.other_ids.push_back(number);
    } else {
        origin.team = number;
    }
    return origin;
}

} // namespace

std::map<std::string, Origin> read_gradescope_metadata(const std::string& file, std::string_view text,
                                                       const TimeZone& zone) {
    constexpr std::string_view prefix = "submission_";
    const std::string source = without_results(text);
    Diagnostics diagnostics(file, source);
    yaml::Tree tree;
    const yaml::Node& root = tree.parse(source, diagnostics);
    diagnostics.raise();
    std::map<std::string, Origin> origins;
    for (const yaml::Member& submission : root.members) {
        if (submission.key->text.starts_with(prefix)) {
            const std::string number = submission.key->text.substr(prefix.size());
            origins[number] = read_submission(visible_line(number), *submission.value, zone);
        }
    }
    return origins;
}

} // namespace usbox
