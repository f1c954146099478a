#include "reports/json.hpp"

#include "harness/model/text.hpp"
#include "reports/wording.hpp"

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

Json number(std::optional<double> value) {
    return value ? number(*value) : Json();
}

Json id_of(const Sheet& sheet) {
    return sheet.id.empty() ? Json() : Json(sheet.id);
}

Json to_json(const TestResult& result, const Sheet& sheet, const Report& report) {
    const auto* exited = result.exit ? std::get_if<Exited>(&*result.exit) : nullptr;
    const auto* signalled = result.exit ? std::get_if<Signalled>(&*result.exit) : nullptr;
    Json test;
    test["name"] = visible_line(result.name);
    test["submission"] = id_of(sheet);
    test["status"] = name_of(result.status);
    test["verdict"] = result.verdict ? Json(name_of(*result.verdict)) : Json();
    test["exit_code"] = exited != nullptr ? Json(exited->code) : Json();
    test["signal"] = signalled != nullptr ? Json(signal_name(signalled->signal)) : Json();
    test["wall_s"] = seconds(result.usage.wall);
    test["cpu_s"] = seconds(result.usage.cpu);
    test["memory_bytes"] = result.usage.memory.count;
    test["points"] = result.status == Status::error ? Json() : number(rounded(result.points));
    test["max_points"] = number(rounded(result.max_points));
    test["message"] = result.summary();
    test["reused"] = result.reused;
    if (result.usage.delay > Duration{}) {
        test["delay_s"] = seconds(result.usage.delay);
    }
    if (result.near_limit && result.verdict == Verdict::ok) {
        test["near_limit"] = name_of(*result.near_limit);
    }
    if (const auto& first = result.first_try) {
        test["first_try"] = {{"verdict", name_of(first->verdict)},
                             {"wall_s", seconds(first->usage.wall)},
                             {"cpu_s", seconds(first->usage.cpu)}};
    }
    if (result.flaky) {
        test["flaky"] = true;
    }
    add_unless_empty(test, "replay", replay_command(report, sheet, result));
    if (result.hidden) {
        test["hidden"] = true;
    }
    add_unless_empty(test, "hint", result.why().hint);
    add_unless_empty(test, "diff", diff_text(result));
    add_unless_empty(test, "judge_message", result.staff_message);
    add_unless_empty(test, "details", result.details);
    add_unless_empty(test, "stdout", result.output);
    add_unless_empty(test, "stderr", result.errors);
    return test;
}

Json to_json(const Sheet& sheet) {
    std::vector<std::string> notes = sheet.reviews;
    notes.insert(notes.end(), sheet.notes.begin(), sheet.notes.end());
    const Grade& grade = sheet.grade;
    Json json{{"id", sheet.id},
              {"name", sheet.name},
              {"score", number(grade.score)},
              {"max_score", number(grade.max_score)},
              {"raw_score", number(grade.raw_score)},
              {"late_penalty", number(grade.penalty)},
              {"needs_review", !sheet.reviews.empty()},
              {"notes", notes}};
    if (const auto& promise = sheet.promise) {
        json.update({{"status", name_of(promise->status)},
                     {"promised", promise->promised},
                     {"actual", promise->actual},
                     {"slowest_s", promise->slowest ? seconds(*promise->slowest) : Json()},
                     {"time_limit_s", seconds(promise->time_limit)}});
    }
    return json;
}

Json to_json(const BuildResult& build, const Sheet& sheet) {
    return {{"program", visible_line(build.program)},
            {"submission", id_of(sheet)},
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
template <typename AddItems>
void append_list(std::string& text, std::string_view key, const Report& report, AddItems add_items) {
    text += fmt::format(",\n\"{}\":[", key);
    for (const Sheet& sheet : report.sheets) {
        add_items(sheet, [&](const Json& item) {
            text.append(text.back() == '[' ? "\n" : ",\n").append(item.dump());
        });
    }
    text += "]";
}

} // namespace

std::string results_json(const Report& report) {
    Json head{
        {"format", format_version},
        {"suite", visible_line(report.suite)},
        {"command", name_of(report.kind)},
        {"complete", report.complete()},
        {"partial", report.partial},
        {"environment", to_json(report.modes)},
        {"started", fmt::format("{:%FT%TZ}", fmt::gmtime(report.started))},
        {"elapsed_s", seconds(report.elapsed)},
        {"notes", report.notes},
    };
    if (report.kind == Report::Kind::run) {
        head["score"] = number(report.sheets.front().grade.score);
        head["max_score"] = number(report.sheets.front().grade.max_score);
    }
    std::string text = head.dump();
    text.pop_back();
    append_list(text, "submissions", report, [&](const Sheet& sheet, auto add) {
        if (report.kind != Report::Kind::run) {
            add(to_json(sheet));
        }
    });
    append_list(text, "builds", report, [](const Sheet& sheet, auto add) {
        std::ranges::for_each(sheet.builds, [&](const BuildResult& build) { add(to_json(build, sheet)); });
    });
    append_list(text, "tests", report, [&](const Sheet& sheet, auto add) {
        std::ranges::for_each(sheet.tests,
                              [&](const TestResult& result) { add(to_json(result, sheet, report)); });
    });
    return text + "}\n";
}

std::string gradescope_json(const Feedback& feedback) {
    Json tests = Json::array();
    for (const TestResult& result : feedback.tests) {
        Json& test = tests.emplace_back(Json{{"name", visible_line(result.name)},
                                             {"score", number(rounded(result.points))},
                                             {"max_score", number(rounded(result.max_points))},
                                             {"output", account_of(result)},
                                             {"output_format", "text"},
                                             {"visibility", "visible"}});
        if (result.status == Status::passed || result.status == Status::failed) {
            test["status"] = name_of(result.status);
        }
    }
    Json results{{"output", score_line(feedback) + "\n" + notes_of(feedback)},
                 {"output_format", "text"},
                 {"tests", std::move(tests)}};
    // Exact, where the platform's own sum of rounded shares is not.
    if (feedback.grade.score) {
        results["score"] = number(*feedback.grade.score);
    }
    return results.dump(1) + "\n";
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
    Json json = to_json(diagnosis.modes);
    json["mechanisms"] = to_json(diagnosis.mechanisms);
    json["protections"] = to_json(diagnosis.protections);
    return json.dump(2) + "\n";
}

} // namespace usbox
