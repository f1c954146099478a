#include "harness/store/earlier_run.hpp"

#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Json = nlohmann::json;

void take_test(const Json& test, EarlierRun& run) {
    const Json& submission = test.at("submission");
    const Json& points = test.at("points");
    const Json verdict = test.value("verdict", Json());
    EarlierRun::Result result{
        .status = from_name<Status>(test.at("status").get<std::string>()).value(),
        .points = points.is_null() ? 0 : points.get<double>(),
        .max_points = test.at("max_points").get<double>(),
        .cpu = std::chrono::round<Duration>(std::chrono::duration<double>(test.at("cpu_s").get<double>())),
        .memory = {test.at("memory_bytes").get<std::uint64_t>()},
        .verdict = verdict.is_null() ? Verdict::ok : from_name<Verdict>(verdict.get<std::string>()).value(),
        .was_signalled = !test.value("signal", Json()).is_null(),
        .is_known_failure = test.value("known_failure", false)};
    const bool fails_though_ok = result.status == Status::failed && result.verdict == Verdict::ok;
    result.only_grew = fails_though_ok && test.value("message", "").find(growth_phrase) != std::string::npos;
    for (const Counting counting : {Counting::extra, Counting::penalty}) {
        if (const auto stake = test.find(name_of(counting)); stake != test.end()) {
            result.counting = counting;
            result.stake = stake->get<double>();
        }
    }
    if (const auto share = test.find("credit_share"); share != test.end()) {
        result.credit_share = share->get<double>();
    }
    if (const auto given = test.find("credit_points"); given != test.end()) {
        result.credit_points = given->get<double>();
    }
    run.results[submission.is_null() ? "" : submission.get<std::string>()][test.at("name")] = result;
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

} // namespace usbox
