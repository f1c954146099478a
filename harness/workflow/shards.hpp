#pragma once

// Dealing a run out to shards, and joining their evidence again.

#include "harness/workflow/requests.hpp"

namespace usbox {

// Keeps this shard's tests. An entry stays whole, and with those that it needs, if its points or others'
// turns depend on all of its tests.
Suite tests_of_shard(Suite suite, ShardNumber number);

// The request's shard, without its evidence and its submissions. `suite` is that of the whole run.
Shard describe_shard(const SuiteRequest& request, const Suite& suite, const Terms& terms);

// One shard that holds the whole run. `folders` name the shards in messages. Throws InputError unless they
// are each of one run's shards, once.
Shard join_shards(std::vector<Shard> shards, std::span<const std::string> folders);

} // namespace usbox
