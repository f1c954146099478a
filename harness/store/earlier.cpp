#include "harness/store/earlier.hpp"

#include "harness/model/text.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/diagnostics.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Json = nlohmann::json;

void take_test(const Json& test, EarlierRun& run) {
    const Json& submission = test.at("submission");
    const Json& points = test.at("points");
    run.results[submission.is_null() ? "" : submission.get<std::string>()][test.at("name")] = {
        .status = from_name<Status>(test.at("status").get<std::string>()).value(),
        .points = points.is_null() ? 0 : points.get<double>(),
        .max_points = test.at("max_points").get<double>(),
        .cpu = std::chrono::round<Duration>(std::chrono::duration<double>(test.at("cpu_s").get<double>())),
        .memory = {test.at("memory_bytes").get<std::uint64_t>()}};
}

// Points are stored to two decimals.
bool earns_less(const TestResult& result, const EarlierRun::Result& before) {
    return result.credit && before.max_points > 0 &&
           rounded(result.points) + 0.005 < before.points * (rounded(result.max_points) / before.max_points);
}

std::string shown(std::optional<double> score) {
    return score ? fmt::format("{}", *score) : "no grade";
}

} // namespace

EarlierRun EarlierRun::read(const std::filesystem::path& file) {
    EarlierRun run;
    // Each test is taken as it is parsed, so that a large file is never held as a tree.
    const auto sift = [&](int depth, Json::parse_event_t event, const Json& value) {
        if (depth > 16) {
            throw std::runtime_error("it is nested too deeply");
        }
        const bool is_test =
            depth == 2 && event == Json::parse_event_t::object_end && value.contains("cpu_s");
        if (is_test) {
            take_test(value, run);
        }
        return !is_test;
    };
    try {
        const Json json = Json::parse(os::Contents::of(file).bytes(), sift);
        if (json.at("format") != 1 || !json.contains("tests")) {
            throw std::runtime_error("its format is not 1");
        }
        run.suite = json.at("suite");
        run.is_whole_class =
            json.value("command", "") == "grade" && json.at("complete") && !json.value("partial", false);
        for (const Json& submission : json.value("submissions", Json::array())) {
            const Json& score = submission.at("score");
            run.scores[submission.at("id")] =
                score.is_null() ? std::nullopt : std::optional(score.get<double>());
        }
    } catch (const std::exception& error) {
        throw InputError(visible_line(
            fmt::format("{}: error: cannot read it as a results.json: {}", file.native(), error.what())));
    }
    return run;
}

std::vector<std::string> describe_regrade(const EarlierRun& earlier, const Report& report) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> notes;
    auto absent = earlier.scores;
    for (const Sheet& sheet : report.sheets) {
        const auto before = absent.extract(sheet.id);
        if (before.empty() || before.mapped() == sheet.grade.score) {
            continue;
        }
        const Sheet& work = report.work_of(sheet);
        const auto results = earlier.results.find(work.id);
        std::vector<std::string> moved;
        for (const TestResult& result :
             results != earlier.results.end() ? std::span(work.tests) : std::span<const TestResult>()) {
            const auto old = results->second.find(visible_line(result.name));
            if (old == results->second.end() || old->second.status != result.status ||
                old->second.points != rounded(result.points)) {
                moved.push_back(visible_line(result.name));
            }
        }
        notes.push_back(fmt::format(
            "{} moved from {} to {}{}{}{}", sheet.id, shown(before.mapped()), shown(sheet.grade.score),
            moved.empty() ? "" : ", on ",
            fmt::join(std::span(moved).first(std::min(moved.size(), most_named)), ", "),
            moved.size() > most_named ? fmt::format(" and {} more", moved.size() - most_named) : ""));
    }
    for (const auto& [id, score] : absent) {
        notes.push_back(fmt::format("{} had {}, and is not in this run", visible_line(id), shown(score)));
    }
    return notes;
}

Changes compare_with_baseline(const EarlierRun::Results& baseline, const Sheet& sheet,
                              const std::function<bool(const std::string&)>& is_expected) {
    Changes changes;
    auto unmet = baseline;
    for (const TestResult& result : sheet.tests) {
        const std::string name = visible_line(result.name);
        const auto before = unmet.extract(name);
        const std::optional<Status> was =
            before.empty() ? std::nullopt : std::optional(before.mapped().status);
        if (result.status == Status::failed && was == Status::failed) {
            ++changes.known_failures;
        } else if (result.status == Status::failed) {
            changes.worse.push_back(name + (was ? " now fails" : " is new, and fails"));
        } else if (result.status == Status::skipped && was == Status::passed && sheet.complete) {
            changes.worse.push_back(name + " passed, and is now skipped");
        } else if (result.status == Status::passed && was == Status::failed) {
            changes.fixed.push_back(name);
        } else if (was == Status::passed && earns_less(result, before.mapped())) {
            changes.worse.push_back(name + " earns less");
        }
    }
    for (const auto& [name, result] : unmet) {
        if (is_expected(name)) {
            changes.worse.push_back(visible_line(name) + " has vanished");
        }
    }
    return changes;
}

} // namespace usbox
