#include "harness/load/read_scoring.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace usbox {
namespace {

Points read_points(Reader& reader, const Node& node) {
    const auto points = parse_points(reader.text(node));
    if (!points) {
        reader.error(node, fmt::format("expected points such as 10 or 2.5, but found {}", quote(node.text)));
    }
    return points.value_or(Points{});
}

UnitReport read_report(Reader& reader, Files& files, const Node& node) {
    reader.check_keys(node, name_list("junit", "cases"));
    UnitReport report;
    if (const Node* file = node.find("junit")) {
        report.file = files.inner_name(*file, reader.word(*file).fill());
    } else {
        reader.error(node, "expected { junit: FILE }");
    }
    std::set<std::string> listed;
    for (const Node* item : reader.one_or_list(node.find("cases"))) {
        const std::string name = reader.text(*item);
        if (!listed.insert(name).second) {
            reader.error(*item, fmt::format("the case {} is repeated", quote(name)));
        }
        report.cases.push_back(name);
    }
    return report;
}

void read_points_by_pattern(Reader& reader, const Node& map, UnitReport& report) {
    for (const yaml::Member& member : map.members) {
        const std::string& pattern = member.key->text;
        report.points_by_pattern.push_back({pattern, read_points(reader, *member.value)});
        const auto matches = [&](const std::string& name) { return names_case(pattern, name); };
        if (!report.cases.empty() && std::ranges::none_of(report.cases, matches)) {
            reader.error(*member.key, fmt::format("no case matches {}", quote(pattern)));
        }
    }
}

} // namespace

void read_scoring(Reader& reader, Files& files, const Node& test, Entry& entry) {
    if (const Node* report = test.find("report")) {
        entry.report = read_report(reader, files, *report);
        if (const Node* cases = test.find("cases")) {
            reader.error(*cases, "a test has either cases or a report; list a report's cases inside it");
        }
    }
    if (const Node* points = test.find("points")) {
        if (!points->is_map()) {
            entry.points = read_points(reader, *points);
        } else if (entry.report) {
            read_points_by_pattern(reader, *points, *entry.report);
        } else {
            reader.error(*points, "points by pattern need a report; give one number");
        }
    }
    if (const Node* scoring = test.find("scoring")) {
        entry.scoring = reader.choice<Scoring>(*scoring, "scoring");
    }
}

} // namespace usbox
