#include "harness/intake/gradescope_metadata.hpp"

#include "harness/load/yaml.hpp"
#include "harness/os/split.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <cstdlib>
#include <ctime>
#include <system_error>

#include <fmt/core.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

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

void read_time(const std::string& written, const TimeZone& zone, Origin& origin) {
    const std::optional<Timestamp> time = parse_timestamp(written);
    if (!time) {
        origin.unread_time = written;
        return;
    }
    origin.time = time->clock;
    if (!time->offset) {
        return;
    }
    if (const std::optional<std::chrono::seconds> course_offset = zone(time->moment())) {
        origin.time = LocalTime(time->moment().time_since_epoch() + *course_offset);
    } else {
        origin.time_is_utc = time->offset == 0s;
    }
}

Origin read_submission(const std::string& number, const yaml::Node& node, const TimeZone& zone) {
    Origin origin{.id = number};
    read_time(text_of(node, "created_at"), zone, origin);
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

// Whether TZ is set. The C library takes one that it does not know for UTC, so that is refused here.
bool has_chosen_zone() {
    const char* zone = std::getenv("TZ");      // NOLINT(concurrency-mt-unsafe): nothing sets it
    const char* folder = std::getenv("TZDIR"); // NOLINT(concurrency-mt-unsafe): nothing sets it
    if (zone == nullptr) {
        return false;
    }
    const bool has_own_folder = folder != nullptr && *folder != '\0';
    if (!names_a_zone(zone, has_own_folder ? folder : "/usr/share/zoneinfo")) {
        throw InputError(
            fmt::format("error: TZ is {}, which is no time zone that this host has; correct it, as "
                        "in TZ=America/Chicago, or install tzdata",
                        quote(zone)));
    }
    return true;
}

} // namespace

std::optional<Timestamp> parse_timestamp(const std::string& text) {
    static const BytePattern timestamp(
        R"((?P<clock>\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)(?:\.\d+)? ?)"
        R"((?P<zone>Z|UTC|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d))?)");
    auto parts = timestamp.match(text);
    const std::optional<LocalTime> clock = parts ? parse_local_time(parts->at("clock")) : std::nullopt;
    if (!clock) {
        return std::nullopt;
    }
    if (parts->at("zone").empty()) {
        return Timestamp{.clock = *clock};
    }
    std::chrono::seconds offset{};
    if (!parts->at("sign").empty()) {
        offset = 1h * std::stoi(parts->at("hours")) + 1min * std::stoi(parts->at("minutes"));
    }
    if (parts->at("sign") == "-") {
        offset = -offset;
    }
    return Timestamp{.clock = *clock, .offset = offset};
}

bool names_a_zone(std::string_view name, const std::filesystem::path& zones) {
    // POSIX's own form, as in CST6CDT. UTC needs no file either.
    static const BytePattern rule(
        R"(UTC|GMT|(?:[A-Za-z]{3,}|<[-+\w]{3,}>)[-+]?\d\d?(?::\d\d?){0,2}(?:[A-Za-z<].*)?)");
    if (name.starts_with(':')) {
        name.remove_prefix(1);
    }
    std::error_code error;
    return name.empty() || rule.match(name) || std::filesystem::is_regular_file(zones / name, error);
}

std::optional<std::chrono::seconds> host_time_zone(std::chrono::sys_seconds moment) {
    static const bool is_chosen = has_chosen_zone();
    const std::time_t time = moment.time_since_epoch().count();
    std::tm local{};
    if (::localtime_r(&time, &local) == nullptr) {
        return std::nullopt;
    }
    if (!is_chosen && std::string_view(local.tm_zone) == "UTC") {
        return std::nullopt;
    }
    return std::chrono::seconds(local.tm_gmtoff);
}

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
