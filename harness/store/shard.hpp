#pragma once

#include "harness/grading/settlement.hpp"

namespace usbox {

struct ShardNumber {
    unsigned index = 1; // From 1.
    unsigned count = 1;
};

// One machine's part of a run, with all that `merge` needs.
struct Shard {
    ShardNumber number;
    std::string fingerprint;             // Of all that the shards must have in common.
    Report report;                       // With its own sheets and tests only, and no grade settled.
    std::vector<Submission> submissions; // The whole class's, without their files.
    Terms terms;
};

// Keeps this shard's tests. An entry stays whole, and with those that it needs, if its points or others'
// turns depend on all of its tests.
void keep_shard(Suite& suite, ShardNumber number);
std::vector<Submission> shard_of(std::span<const Submission> submissions, ShardNumber number);

// The report of the whole run, with no grade settled. `folders` name the shards in messages. Throws
// InputError unless they are each of one run's shards, once.
Report join_shards(std::span<Shard> shards, std::span<const std::string> folders);

} // namespace usbox
