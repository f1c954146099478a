#include "harness/store/shard.hpp"

#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace usbox {
namespace {

// For each entry, one that stands for all those that `needs` joins it to. Empty if it may be split.
std::vector<std::optional<std::size_t>> bundles_of(const Suite& suite) {
    std::vector<std::size_t> leaders(suite.entries.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t entry) {
        while (leaders[entry] != entry) {
            entry = leaders[entry] = leaders[leaders[entry]];
        }
        return entry;
    };
    std::vector<bool> whole(leaders.size());
    for (std::size_t index = 0; index < leaders.size(); ++index) {
        whole[index] = whole[index] || suite.entries[index].scoring != Scoring::sum;
        for (const std::size_t need : suite.entries[index].needs) {
            whole[index] = whole[need] = true;
            const std::size_t leader = leader_of(need);
            leaders[leader_of(index)] = leader;
        }
    }
    std::vector<std::optional<std::size_t>> bundles(leaders.size());
    for (std::size_t index = 0; index < leaders.size(); ++index) {
        bundles[index] = whole[index] ? std::optional(leader_of(index)) : std::nullopt;
    }
    return bundles;
}

void check_shards(std::span<const Shard> shards, std::span<const std::string> folders) {
    const Shard& first = shards.front();
    std::map<unsigned, std::string> seen;
    for (std::size_t index = 0; index < shards.size(); ++index) {
        const Shard& shard = shards[index];
        const auto refusal = [&](const std::string& why) {
            return InputError(visible_line(fmt::format("{}: error: {}", folders[index], why)));
        };
        if (shard.fingerprint != first.fingerprint || shard.number.count != first.number.count) {
            throw refusal(
                fmt::format("its suite, data, submissions, options or number of shards are not those of {}",
                            folders.front()));
        }
        if (shard.report.modes && first.report.modes && *shard.report.modes != *first.report.modes) {
            throw refusal(
                fmt::format("it ran in other modes than {}; choose them with --isolation and --accounting",
                            folders.front()));
        }
        if (const auto [other, is_new] = seen.emplace(shard.number.index, folders[index]); !is_new) {
            throw refusal(fmt::format("it is shard {}, and so is {}", shard.number.index, other->second));
        }
    }
    std::vector<unsigned> missing;
    for (unsigned index = 1; index <= first.number.count; ++index) {
        if (!seen.contains(index)) {
            missing.push_back(index);
        }
    }
    if (!missing.empty()) {
        throw InputError(fmt::format("error: of {}, these are missing: {}",
                                     counted(first.number.count, "shard"), fmt::join(missing, ", ")));
    }
}

Sheet join_tests(std::span<Shard> shards) {
    Sheet whole;
    std::map<std::string, BuildResult> builds;
    std::multimap<std::size_t, TestResult> tests;
    for (Shard& shard : shards) {
        Sheet& part = shard.report.sheets.front();
        whole.complete = whole.complete && part.complete;
        std::ranges::for_each(part.builds,
                              [&](const BuildResult& build) { builds.emplace(build.program, build); });
        std::ranges::for_each(part.tests,
                              [&](TestResult& result) { tests.emplace(result.test, std::move(result)); });
    }
    std::ranges::for_each(builds, [&](auto& build) { whole.builds.push_back(std::move(build.second)); });
    std::ranges::for_each(tests, [&](auto& test) { whole.tests.push_back(std::move(test.second)); });
    return whole;
}

} // namespace

void keep_shard(Suite& suite, ShardNumber number) {
    const auto bundles = bundles_of(suite);
    std::map<std::size_t, std::size_t> sizes;
    for (const Test& test : suite.tests) {
        if (const auto bundle = bundles[test.entry]) {
            ++sizes[*bundle];
        }
    }
    // Each goes to the shard with the fewest tests so far.
    std::set<std::pair<std::size_t, unsigned>> loads;
    for (unsigned index = 1; index <= number.count; ++index) {
        loads.emplace(0, index);
    }
    const auto deal = [&](std::size_t size) {
        const auto [load, index] = loads.extract(loads.begin()).value();
        loads.emplace(load + size, index);
        return index;
    };
    std::map<std::size_t, unsigned> homes;
    for (const auto& [bundle, size] : sizes) {
        homes[bundle] = deal(size);
    }
    std::vector<Test> kept;
    for (Test& test : suite.tests) {
        if (const auto bundle = bundles[test.entry]; (bundle ? homes[*bundle] : deal(1)) == number.index) {
            kept.push_back(std::move(test));
        }
    }
    suite.tests = std::move(kept);
}

std::vector<Submission> shard_of(std::span<const Submission> submissions, ShardNumber number) {
    std::vector<Submission> kept;
    for (std::size_t index = number.index - 1; index < submissions.size(); index += number.count) {
        kept.push_back(submissions[index]);
    }
    return kept;
}

Report join_shards(std::span<Shard> shards, std::span<const std::string> folders) {
    check_shards(shards, folders);
    std::ranges::sort(shards, {}, [](const Shard& shard) { return shard.number.index; });
    std::vector<Sheet> sheets;
    if (shards.front().report.kind == Report::Kind::run) {
        sheets.push_back(join_tests(shards));
    }
    for (std::size_t index = 0; index < shards.front().submissions.size(); ++index) {
        sheets.push_back(std::move(shards[index % shards.size()].report.sheets.at(index / shards.size())));
    }
    Report report = std::move(shards.front().report);
    report.sheets = std::move(sheets);
    std::ranges::for_each(report.sheets, add_up);
    for (const Shard& shard : shards.subspan(1)) {
        report.started = std::min(report.started, shard.report.started);
        report.elapsed = std::max(report.elapsed, shard.report.elapsed);
    }
    return report;
}

} // namespace usbox
