#pragma once

// Stored values, as CBOR maps. A member that a stored value lacks keeps its default, so adding one needs no
// new format; renaming one does.

#include "harness/store/shard.hpp"
#include "harness/store/slow_tests.hpp"

namespace usbox {

std::string encode(const std::vector<TestEvidence>& results);
std::string encode(const Shard& shard);
std::string encode(const SlowTests& slow);
// These throw std::runtime_error for damaged bytes.
std::vector<TestEvidence> decode_results(std::string_view bytes);
Shard decode_shard(std::string_view bytes);
SlowTests decode_slow_tests(std::string_view bytes);

} // namespace usbox
