#include "reports/json.hpp"

#include "harness/model/text.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

// A whole number is written without a point.
Json number(double value) {
    return value == std::floor(value) ? Json(static_cast<std::uint64_t>(value)) : Json(value);
}

Json seconds(Duration time) {
    return static_cast<double>(std::chrono::round<std::chrono::microseconds>(time).count()) / 1e6;
}

void add_unless_empty(Json& object, const char* key, const std::string& text) {
    if (!text.empty()) {
        object[key] = text;
    }
}

Json to_json(const TestResult& result) {
    const auto* exited = result.exit ? std::get_if<Exited>(&*result.exit) : nullptr;
    const auto* signalled = result.exit ? std::get_if<Signalled>(&*result.exit) : nullptr;
    Json test;
    test["name"] = visible_line(result.name);
    test["submission"] = nullptr;
    test["status"] = name_of(result.status);
    test["verdict"] = result.verdict ? Json(name_of(*result.verdict)) : Json();
    test["exit_code"] = exited != nullptr ? Json(exited->code) : Json();
    test["signal"] = signalled != nullptr ? Json(signal_name(signalled->signal)) : Json();
    test["wall_s"] = seconds(result.usage.wall);
    test["cpu_s"] = seconds(result.usage.cpu);
    test["memory_bytes"] = result.usage.memory.count;
    test["points"] = result.status == Status::error ? Json() : number(rounded(result.points));
    test["max_points"] = number(rounded(result.max_points));
    test["message"] = result.message;
    test["reused"] = false;
    if (result.hidden) {
        test["hidden"] = true;
    }
    add_unless_empty(test, "details", result.details);
    add_unless_empty(test, "stdout", result.output);
    add_unless_empty(test, "stderr", result.errors);
    return test;
}

Json to_json(const BuildResult& build) {
    return {{"program", visible_line(build.program)},
            {"verdict", name_of(build.verdict)},
            {"cached", build.cached},
            {"wall_s", seconds(build.wall)},
            {"message", build.message},
            {"log", build.log}};
}

Json to_json(const std::optional<Modes>& modes) {
    return {{"isolation", modes ? Json(name_of(modes->isolation)) : Json()},
            {"accounting", modes ? Json(name_of(modes->accounting)) : Json()}};
}

Json to_json(std::span<const Protection> protections) {
    Json list = Json::array();
    for (const Protection& protection : protections) {
        list.push_back({{"name", protection.name},
                        {"works", protection.works},
                        {"detail", visible(protection.detail)},
                        {"remedy", protection.works ? Json() : Json(visible(protection.remedy))}});
    }
    return list;
}

// Item by item, so that a large report is never held as a tree.
template <typename Item>
void append_list(std::string& text, std::string_view key, const std::vector<Item>& items) {
    text += fmt::format(",\n\"{}\":[", key);
    for (const Item& item : items) {
        text.append(&item == items.data() ? "\n" : ",\n").append(to_json(item).dump());
    }
    text += "]";
}

} // namespace

std::string results_json(const Report& report) {
    const auto score = report.score();
    const Json head{
        {"format", format_version},
        {"suite", visible_line(report.suite)},
        {"complete", report.complete},
        {"environment", to_json(report.modes)},
        {"started", fmt::format("{:%FT%TZ}", fmt::gmtime(report.started))},
        {"elapsed_s", seconds(report.elapsed)},
        {"score", score ? number(*score) : Json()},
        {"max_score", number(report.max_score())},
        {"submissions", Json::array()},
    };
    std::string text = head.dump();
    text.pop_back();
    append_list(text, "builds", report.builds);
    append_list(text, "tests", report.tests);
    return text + "}\n";
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
    Json json = to_json(diagnosis.modes);
    json["mechanisms"] = to_json(diagnosis.mechanisms);
    json["protections"] = to_json(diagnosis.protections);
    return json.dump(2) + "\n";
}

} // namespace usbox
