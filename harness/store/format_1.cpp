#include "harness/store/format_1.hpp"

#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Json = nlohmann::json;

Json findings_of(const Json& sheet) {
    Json findings = Json::array();
    for (const auto& [list, holds_grade] : {std::pair("reviews", true), {"notes", false}}) {
        for (const Json& text : sheet.value(list, Json::array())) {
            findings.push_back({{"audience", "student"}, {"holds_grade", holds_grade}, {"text", text}});
        }
    }
    return findings;
}

Json marks_of(const Json& sheet) {
    Json marks = Json::object();
    for (const Json& test : sheet.value("tests", Json::array())) {
        marks[test.value("name", "")] = {{"points", test.at("points")},
                                         {"max_points", test.at("max_points")}};
    }
    return marks;
}

} // namespace

void upgrade_format_1_shard(Json& shard) {
    if (!shard.contains("report")) {
        return;
    }
    Json& report = shard["report"];
    Json record = Json::object();
    for (Json& sheet : report["sheets"]) {
        sheet["findings"] = findings_of(sheet);
        record["marks"][sheet.value("id", "")] = marks_of(sheet);
        record["evidence"].push_back(std::move(sheet));
    }
    record["heading"] = std::move(report);
    shard["record"] = std::move(record);
    shard["terms"]["is_from_format_1"] = true;
}

} // namespace usbox
