#include "harness/intake/layouts.hpp"

#include "harness/intake/tree.hpp"
#include "harness/text/pattern.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

namespace usbox {
namespace {

using Naming = Origin::Naming;

struct Form {
    Layout layout;
    Naming naming;
    // With the groups id and file, and perhaps name, time, late, serial and entry.
    BytePattern pattern;
};

// The first form that matches a path reads it.
const std::vector<Form>& forms() {
    static const std::vector<Form> all{
        {Layout::moodle, Naming::person_or_team,
         BytePattern(R"((?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|(?P<entry>onlinetext)))"
                     R"((?:_?/|_|\z)(?P<file>.*))")},
        // The word before the time is "attempt", in the site's language.
        {Layout::blackboard, Naming::person,
         BytePattern(R"((?P<id>[^/]+?)_[^/_\d]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+)))")},
        {Layout::brightspace, Naming::name_only,
         BytePattern(R"((?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- )"
                     R"((?P<time>(?:[^/-]|-[^ /])*(?:\d{4}|\d[._-]\d)[^/]*?)(?:/| - |\z)(?P<file>.*))")},
        // A date that has no digits to know it by is still a student's, and is held as unreadable.
        {Layout::brightspace, Naming::name_only,
         BytePattern(R"((?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<time>[^/]+)(?:/|\z)(?P<file>.*))")},
        {Layout::canvas, Naming::anonymous,
         BytePattern(R"((?:(?P<late>(?i:late))_)?anon_(?P<id>[[:alnum:]]{5})_)"
                     R"((?:(?P<serial>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html)))")},
        // A quiz.
        {Layout::canvas, Naming::id_only,
         BytePattern(R"((?P<name>(?:[^/_]|_+[^/_\d])*?_?)(?P<id>\d+))"
                     R"(_(?P<quiz>question)_\d+_(?P<serial>\d+)_(?P<file>.+))")},
        {Layout::canvas, Naming::id_only,
         BytePattern(R"((?P<name>[^/]*?)_(?:(?P<late>(?i:late))_)?(?P<id>\d+)_)"
                     R"((?:(?P<serial>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html)))")},
        {Layout::gradescope, Naming::person, BytePattern(R"(submission_(?P<id>\d+)(?:/(?P<file>.*))?)")}};
    return all;
}

PathParts parse_plain_path(std::string_view path) {
    const std::size_t slash = path.find('/');
    if (slash == std::string_view::npos) {
        return {.id = std::string(stem_of(path)), .file = std::string(path)};
    }
    return {.id = std::string(path.substr(0, slash)), .file = std::string(path.substr(slash + 1))};
}

// In a flat download, it is what each of an attempt's names begins with.
std::string folder_before(std::string_view file, std::string_view path) {
    path.remove_suffix(file.size());
    if (path.ends_with(" - ")) {
        path.remove_suffix(std::string_view(" - ").size());
    }
    return std::string(path.substr(0, path.find('/')));
}

// The same path, if the number that was taken for the user's id ends the name of a group.
std::optional<PathParts> as_a_groups(const PathParts& parts) {
    static const BytePattern rest(R"((?P<serial>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))");
    auto found = rest.match(parts.file);
    if (!found || !parts.is_only_numbers || parts.is_late) {
        return std::nullopt;
    }
    const bool is_online_entry = !found->at("entry").empty();
    return PathParts{.id = parts.serial,
                     .name = parts.name + "_" + parts.id,
                     .naming = parts.naming,
                     .has_late_marks = true,
                     .serial = found->at("serial"),
                     .file = found->at(is_online_entry ? "entry" : "file"),
                     .is_online_entry = is_online_entry};
}

// What the names of a Canvas download that have only one reading are like.
class CanvasHabits {
public:
    CanvasHabits(std::span<PathParts* const> download, const IsWanted& is_wanted) {
        for (const PathParts* parts : download) {
            ids_by_name_[parts->name].insert(parts->id);
            const std::optional<PathParts> group = as_a_groups(*parts);
            const bool needs_its_number =
                group && is_wanted && is_wanted(parts->file) && !is_wanted(group->file);
            if (group && !needs_its_number) {
                continue;
            }
            certain_.emplace(parts->name, parts->id);
            id_digits_.insert(parts->id.size());
            if (!parts->serial.empty()) {
                serial_digits_.insert(parts->serial.size());
            }
        }
    }

    [[nodiscard]] bool prefer_group(const PathParts& person, const PathParts& group) const {
        if (certain_.contains({person.name, person.id})) {
            return false;
        }
        if (oddness(group) != oddness(person)) {
            return oddness(group) < oddness(person);
        }
        // Groups are numbered from 1, under one name.
        const bool looks_like_a_series = person.id.size() == 1 || ids_by_name_.at(person.name).size() > 1;
        return looks_like_a_series && person.id.size() < group.id.size();
    }

private:
    static long distance(const std::string& number, const std::set<std::size_t>& usual_digits) {
        if (number.empty() || usual_digits.empty()) {
            return 0;
        }
        const std::size_t nearest = std::clamp(number.size(), *usual_digits.begin(), *usual_digits.rbegin());
        return std::labs(std::ssize(number) - static_cast<long>(nearest));
    }

    [[nodiscard]] long oddness(const PathParts& parts) const {
        return distance(parts.id, id_digits_) + distance(parts.serial, serial_digits_);
    }

    std::set<std::pair<std::string, std::string>> certain_;
    std::map<std::string, std::set<std::string>> ids_by_name_;
    std::set<std::size_t> id_digits_;
    std::set<std::size_t> serial_digits_;
};

} // namespace

std::optional<PathParts> parse_path(Layout layout, std::string_view path) {
    if (layout == Layout::plain) {
        return parse_plain_path(path);
    }
    for (const Form& form : forms()) {
        auto found = form.layout == layout ? form.pattern.match(path) : std::nullopt;
        if (!found) {
            continue;
        }
        auto& group = *found;
        PathParts parts{.id = group["id"],
                        .name = group["name"],
                        .naming = form.naming,
                        .attempt = group["time"],
                        .is_late = !group["late"].empty(),
                        .serial = group["serial"],
                        .file = group["file"]};
        parts.is_only_numbers =
            !parts.serial.empty() && form.naming != Naming::anonymous && group["quiz"].empty();
        parts.has_late_marks = layout == Layout::canvas && group["quiz"].empty();
        if (layout == Layout::moodle || layout == Layout::brightspace) {
            parts.folder = folder_before(parts.file, path);
        }
        // Moodle's default team has no number.
        if (parts.id.empty()) {
            parts.id = parts.name;
        }
        if (layout == Layout::canvas && !group["entry"].empty()) {
            parts.file = group["entry"];
        }
        parts.is_online_entry = !group["entry"].empty() && parts.file.ends_with(".html");
        return parts;
    }
    return std::nullopt;
}

void reread_canvas_groups(std::span<PathParts* const> download, const IsWanted& is_wanted) {
    const CanvasHabits habits(download, is_wanted);
    for (PathParts* parts : download) {
        std::optional<PathParts> group = as_a_groups(*parts);
        if (group && habits.prefer_group(*parts, *group)) {
            *parts = std::move(*group);
        }
    }
}

std::string_view index_file_of(Layout layout) {
    switch (layout) {
    case Layout::brightspace:
        return "index.html";
    case Layout::gradescope:
        return "submission_metadata.yml";
    default:
        return {};
    }
}

} // namespace usbox
