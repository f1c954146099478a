#include "harness/workflow/shards.hpp"

#include "harness/digest/digest.hpp"
#include "harness/model/audit.hpp"
#include "harness/runner/result_key.hpp"
#include "harness/store/codec.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

// The entries whose tests must run in one shard: those that `needs` joins, and those that are scored as a
// whole.
class Bundles {
public:
    explicit Bundles(const Suite& suite) : parents_(suite.entries.size()), is_bundled_(suite.entries.size()) {
        std::iota(parents_.begin(), parents_.end(), 0);
        for (std::size_t entry = 0; entry < parents_.size(); ++entry) {
            if (suite.entries[entry].scoring != Scoring::sum) {
                is_bundled_[entry] = true;
            }
            for (const std::size_t need : suite.entries[entry].needs) {
                is_bundled_[entry] = true;
                is_bundled_[need] = true;
                const std::size_t root = root_of(need);
                parents_[root_of(entry)] = root;
            }
        }
    }

    // The entry that stands for its whole bundle. Nothing if its tests may be dealt out one by one.
    std::optional<std::size_t> bundle_of(std::size_t entry) {
        if (!is_bundled_[entry]) {
            return std::nullopt;
        }
        return root_of(entry);
    }

private:
    // Union-find, with path halving.
    std::size_t root_of(std::size_t entry) {
        while (parents_[entry] != entry) {
            parents_[entry] = parents_[parents_[entry]];
            entry = parents_[entry];
        }
        return entry;
    }

    std::vector<std::size_t> parents_;
    std::vector<bool> is_bundled_;
};

// Gives each lot of tests to the shard with the fewest so far.
class Dealer {
public:
    explicit Dealer(unsigned shards) {
        for (unsigned index = 1; index <= shards; ++index) {
            loads_.emplace(0, index);
        }
    }

    unsigned deal(std::size_t tests) {
        const auto [load, index] = loads_.extract(loads_.begin()).value();
        loads_.emplace(load + tests, index);
        return index;
    }

private:
    std::set<std::pair<std::size_t, unsigned>> loads_;
};

bool are_alike(const Modes& left, const Modes& right) {
    return left.isolation == right.isolation && left.accounting == right.accounting;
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
            throw refusal(fmt::format(
                "its suite, data, submissions, options, number of shards or release of usbox-harness "
                "are not those of {}",
                folders.front()));
        }
        const std::optional<Modes>& modes = shard.record.heading.modes;
        if (modes && first.record.heading.modes && !are_alike(*modes, *first.record.heading.modes)) {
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

// The shards of `run` each have some tests of the one submission.
Evidence join_tests(std::span<Shard> shards) {
    Evidence whole;
    std::map<std::string, BuildResult> builds;
    std::multimap<std::size_t, TestEvidence> by_place;
    for (Shard& shard : shards) {
        Evidence& part = shard.record.evidence.at(0);
        whole.complete = whole.complete && part.complete;
        for (const BuildResult& build : part.builds) {
            builds.emplace(build.program, build);
        }
        for (TestEvidence& result : part.tests) {
            by_place.emplace(result.test, std::move(result));
        }
        part.tests.clear();
    }
    for (auto& [program, build] : builds) {
        whole.builds.push_back(std::move(build));
    }
    for (auto& [place, result] : by_place) {
        whole.tests.push_back(std::move(result));
    }
    return whole;
}

// The shards of `grade` were dealt whole submissions in turn.
std::vector<Evidence> join_submissions(std::span<Shard> shards) {
    const std::size_t count = shards.front().submissions.size();
    std::vector<Evidence> evidence;
    evidence.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        evidence.push_back(
            std::move(shards[index % shards.size()].record.evidence.at(index / shards.size())));
    }
    return evidence;
}

// Where shards divide the tests, each describes only its own.
void add_test_info(std::span<const TestInfo> own, std::vector<TestInfo>& all) {
    all.resize(std::max(all.size(), own.size()));
    for (std::size_t place = 0; place < own.size(); ++place) {
        if (!own[place].description.empty() || !own[place].hint.empty() || own[place].has_relative_limits) {
            all[place] = own[place];
        }
    }
}

} // namespace

Suite tests_of_shard(Suite suite, ShardNumber number) {
    Bundles bundles(suite);
    std::map<std::size_t, std::size_t> bundle_sizes;
    for (const Test& test : suite.tests) {
        if (const auto bundle = bundles.bundle_of(test.entry)) {
            ++bundle_sizes[*bundle];
        }
    }
    Dealer dealer(number.count);
    std::map<std::size_t, unsigned> bundle_shards;
    for (const auto& [bundle, size] : bundle_sizes) {
        bundle_shards[bundle] = dealer.deal(size);
    }
    std::vector<Test> kept;
    for (Test& test : suite.tests) {
        const auto bundle = bundles.bundle_of(test.entry);
        const unsigned shard = bundle ? bundle_shards[*bundle] : dealer.deal(1);
        if (shard == number.index) {
            kept.push_back(std::move(test));
        }
    }
    suite.tests = std::move(kept);
    return suite;
}

Shard describe_shard(const SuiteRequest& request, const Suite& suite, const Terms& terms) {
    Shard shard{.record = {.rubric = suite.rubric}, .terms = terms};
    Digest digest;
    digest.add(encode(shard)).add_trusted(suite.file).add(rules_digest(suite));
    for (const auto& [name, value] : request.variables) {
        digest.add(name).add(value);
    }
    for (const Test& test : suite.tests) {
        digest.add(test.name).add(data_digest(suite, test));
    }
    for (const Materials& materials : suite.reference.programs) {
        digest.add(materials.files);
    }
    if (suite.candidate) {
        for (const Materials& materials : suite.candidate->programs) {
            digest.add(materials.files);
        }
    }
    shard.fingerprint = digest.finish();
    shard.number = request.shard.value();
    return shard;
}

Shard join_shards(std::vector<Shard> shards, std::span<const std::string> folders) {
    check_shards(shards, folders);
    std::ranges::sort(shards, {}, [](const Shard& shard) { return shard.number.index; });
    RunRecord& whole = shards.front().record;
    if (whole.heading.kind == Report::Kind::run) {
        Evidence joined = join_tests(shards);
        whole.evidence.front() = std::move(joined);
    } else {
        whole.evidence = join_submissions(shards);
    }
    for (Shard& shard : std::span(shards).subspan(1)) {
        whole.heading.started = std::min(whole.heading.started, shard.record.heading.started);
        whole.heading.elapsed = std::max(whole.heading.elapsed, shard.record.heading.elapsed);
        add_test_info(shard.record.heading.test_info, whole.heading.test_info);
        if (whole.heading.audit && shard.record.heading.audit) {
            whole.heading.audit =
                std::make_shared<const Audit>(joined(*whole.heading.audit, *shard.record.heading.audit));
        }
        if (whole.heading.modes && shard.record.heading.modes &&
            !shard.record.heading.modes->has_fixed_addresses) {
            whole.heading.modes->has_fixed_addresses = false;
        }
        if (whole.heading.modes && shard.record.heading.modes &&
            shard.record.heading.modes->startup == Startup::warm) {
            whole.heading.modes->startup = Startup::warm;
        }
        for (auto& [id, marks] : shard.record.marks) {
            whole.marks[id].merge(marks);
        }
    }
    shards.front().number = {};
    return std::move(shards.front());
}

} // namespace usbox
