#include "reports/json.hpp"

#include "harness/model/audit.hpp"
#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"
#include "reports/json_number.hpp"
#include "reports/wording.hpp"

#include <fmt/chrono.h>
#include <fmt/compile.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

constexpr int format_version = 1;

Json seconds(Duration time) {
    return static_cast<double>(std::chrono::round<std::chrono::microseconds>(time).count()) / 1e6;
}

void add_unless_empty(Json& object, const char* key, const std::string& text) {
    if (!text.empty()) {
        object[key] = text;
    }
}

Json id_of(const Sheet& sheet) {
    return sheet.id.empty() ? Json() : Json(sheet.id);
}

std::string literal(std::string_view text) {
    return text.empty() ? R"("")" : Json(text).dump();
}

std::string word_or_null(std::string_view word) {
    return word.empty() ? "null" : '"' + std::string(word) + '"';
}

Json to_json(const Mistake& mistake) {
    return {{"file", mistake.place ? Json(mistake.place->file) : Json()},
            {"line", mistake.place ? Json(mistake.place->line) : Json()},
            {"text", mistake.text}};
}

void add_question(Json& test, const Question& question) {
    test["command"] = question.command;
    if (question.input) {
        test["input"] = *question.input;
    }
    if (question.expected) {
        test["expected"] = *question.expected;
    }
}

// What only some results have.
Json particulars_of(const TestResult& result, const Sheet& sheet, const Report& report) {
    Json test;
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
    if (result.shared) {
        test["shared"] = true;
    }
    if (result.flaky) {
        test["flaky"] = true;
    }
    if (result.waiver == Waiver::known_failure) {
        test["known_failure"] = true;
    }
    if (result.change) {
        test["change"] = name_of(*result.change);
    }
    add_unless_empty(test, "replay", replay_command(report, sheet, result));
    if (result.is_manual) {
        test["manual"] = true;
    }
    if (result.counting != Counting::regular) {
        test[name_of(result.counting)] = number(rounded(result.stake));
    }
    if (result.credit) {
        test[result.credit->is_fraction ? "credit_share" : "credit_points"] =
            number(unrounded(result.credit->value));
    }
    if (result.hidden) {
        test["hidden"] = true;
    }
    const TestInfo& info = report.info_of(result);
    if (info.has_relative_limits && result.allowance != Allowance{}) {
        test["limits"] = {{"wall_s", seconds(result.allowance.wall)},
                          {"cpu_s", seconds(result.allowance.cpu)},
                          {"memory_bytes", result.allowance.memory.count}};
    }
    add_unless_empty(test, "description", info.description);
    if (result.status == Status::failed) {
        add_unless_empty(test, "instructor_hint", info.hint);
    }
    if (const auto& question = result.why().question) {
        add_question(test, *question);
    }
    if (const auto& counterexample = result.why().counterexample) {
        test["seed"] = counterexample->draw.seed;
        test["size"] = counterexample->draw.size;
    }
    if (const auto& mistake = result.why().mistake) {
        test["mistake"] = to_json(*mistake);
    }
    add_unless_empty(test, "hint", result.why().hint);
    add_unless_empty(test, "diff", diff_text(result));
    add_unless_empty(test, "judge_message", result.staff_message);
    add_unless_empty(test, "details", result.details);
    add_unless_empty(test, "stdout", result.output);
    add_unless_empty(test, "stderr", result.errors);
    return test;
}

// There can be a million, and a tree for each would take four times as long as this.
std::string to_text(const TestResult& result, const Sheet& sheet, const Report& report) {
    const auto* exited = result.exit ? std::get_if<Exited>(&*result.exit) : nullptr;
    const auto* signalled = result.exit ? std::get_if<Signalled>(&*result.exit) : nullptr;
    const Json more = particulars_of(result, sheet, report);
    return fmt::format(
        FMT_COMPILE(
            R"({{"name":{},"submission":{},"status":"{}","verdict":{},"exit_code":{},"signal":{},"wall_s":{:.6f},)"
            R"("cpu_s":{:.6f},"memory_bytes":{},"points":{},"max_points":{},"message":{},"reused":{}{})"),
        literal(visible_line(result.name)), sheet.id.empty() ? "null" : literal(sheet.id),
        name_of(result.status), word_or_null(result.verdict ? name_of(*result.verdict) : ""),
        exited != nullptr ? std::to_string(exited->code) : "null",
        word_or_null(signalled != nullptr ? signal_name(signalled->signal) : ""),
        to_seconds(result.usage.wall), to_seconds(result.usage.cpu), result.usage.memory.count,
        result.status == Status::error ? "null" : fmt::to_string(net_points(result)),
        rounded(result.max_points), literal(result.summary()), result.reused,
        more.is_null() ? "}" : more.dump().replace(0, 1, ","));
}

// An archive may hold thousands, so only the first are listed.
void add_files(Json& submission, std::span<const SubmittedFile> files) {
    constexpr std::size_t most = 100;
    Json list = Json::array();
    for (const SubmittedFile& file : files.first(std::min(files.size(), most))) {
        Json& item = list.emplace_back(Json{{"path", file.path}, {"fate", name_of(file.fate)}});
        add_unless_empty(item, "name", file.name);
    }
    submission["files"] = std::move(list);
    submission["file_count"] = files.size();
}

Json terms_of(const Sheet& sheet) {
    const auto names_of_cases = [&](std::span<const std::size_t> places) {
        Json names = Json::array();
        for (const std::size_t place : places) {
            names.push_back(visible_line(sheet.tests[place].name));
        }
        return names;
    };
    Json terms = Json::array();
    for (const PromiseTerm& term : sheet.promise.value().terms) {
        terms.push_back({{"words", term.words},
                         {"breach", term.is_kept() ? Json() : Json(term.breach)},
                         {"broken_by", names_of_cases(term.broken_by)},
                         {"fulfilled_by", names_of_cases(term.fulfilled_by)}});
    }
    return terms;
}

Json to_json(const Sheet& sheet) {
    const Grade& grade = sheet.grade;
    Json json{{"id", sheet.id},
              {"name", sheet.name},
              {"score", number(grade.score)},
              {"max_score", number(grade.max_score)},
              {"raw_score", number(grade.raw_score)},
              {"late_penalty", number(grade.penalty)},
              {"needs_review", sheet.findings.holds_grade()},
              {"notes", sheet.findings.texts()}};
    for (const auto& [key, points] :
         {std::pair("extra", grade.extra), {"penalties", grade.deductions}, {"adjust", grade.adjustment}}) {
        if (points != 0) {
            json[key] = number(points);
        }
    }
    if (grade.score && grade.late_days) {
        json["late_days_used"] = grade.late_days->used;
        json["late_days_left"] = grade.late_days->left;
    }
    add_files(json, sheet.files);
    if (const auto& promise = sheet.promise) {
        json.update({{"status", name_of(promise->status)},
                     {"promised", promise->promised},
                     {"actual", promise->actual},
                     {"slowest_s", promise->slowest ? seconds(*promise->slowest) : Json()},
                     {"time_limit_s", seconds(promise->time_limit)},
                     {"terms", terms_of(sheet)}});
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
            {"mistake", build.mistake ? to_json(*build.mistake) : Json()},
            {"log", build.log}};
}

Json to_json(const std::optional<Modes>& modes) {
    return {{"isolation", modes ? Json(name_of(modes->isolation)) : Json()},
            {"accounting", modes ? Json(name_of(modes->accounting)) : Json()},
            {"startup", modes ? Json(name_of(modes->startup)) : Json()},
            {"address_randomisation", modes ? Json(!modes->has_fixed_addresses) : Json()}};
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

Json to_json(const Audit& audit, const Report& report) {
    Json inputs = Json::array();
    for (const CatchingInput& input : audit.inputs) {
        Json files = Json::array();
        for (const auto& [name, bytes] : input.files) {
            files.push_back("suggested/" + visible_line(name));
        }
        inputs.push_back({{"test", visible_line(report.entries.at(input.entry))},
                          {"seed", input.draw.seed},
                          {"size", input.draw.size},
                          {"input", input.input},
                          {"expected", input.answer},
                          {"files", std::move(files)},
                          {"catches", input.catches}});
    }
    Json redundant = Json::array();
    for (const std::string& name : audit.redundant_tests) {
        redundant.push_back(visible_line(name));
    }
    return {{"missed", audit.missed},
            {"suggested", std::move(inputs)},
            {"redundant_tests", std::move(redundant)}};
}

// Item by item, so that a large report is never held as a tree.
template <typename AddItems>
void append_list(std::string& text, std::string_view key, const Report& report, AddItems add_items) {
    text += fmt::format(",\n\"{}\":[", key);
    for (const Sheet& sheet : report.sheets) {
        add_items(sheet, [&](const std::string& item) {
            text.append(text.back() == '[' ? "\n" : ",\n").append(item);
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
    if (report.audit) {
        head["audit"] = to_json(*report.audit, report);
    }
    if (!report.vanished.empty()) {
        head["vanished"] = report.vanished;
    }
    std::string text = head.dump();
    text.pop_back();
    // Growing would hold the text twice. What is not used is never touched.
    constexpr std::size_t usual_size = 320;
    text.reserve(usual_size * (report.count(Status::passed) + 4 * report.count(Status::failed)));
    append_list(text, "submissions", report, [&](const Sheet& sheet, auto add) {
        if (report.kind != Report::Kind::run) {
            add(to_json(sheet).dump());
        }
    });
    append_list(text, "builds", report, [](const Sheet& sheet, auto add) {
        std::ranges::for_each(sheet.builds,
                              [&](const BuildResult& build) { add(to_json(build, sheet).dump()); });
    });
    append_list(text, "tests", report, [&](const Sheet& sheet, auto add) {
        for (const auto* results : {&sheet.tests, &sheet.marks}) {
            for (const TestResult& result : *results) {
                add(to_text(result, sheet, report));
            }
        }
    });
    text += "}\n";
    return text;
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
    Json json = to_json(diagnosis.modes);
    json["mechanisms"] = to_json(diagnosis.mechanisms);
    json["protections"] = to_json(diagnosis.protections);
    return json.dump(2) + "\n";
}

} // namespace usbox
