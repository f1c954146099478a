#pragma once

#include <nlohmann/json_fwd.hpp>

namespace usbox {

// Format 1 kept a shard as a scored report, with no rubric. This turns such a one into evidence, with the
// points that it was given as marks. It leaves a later shard as it is.
void upgrade_format_1_shard(nlohmann::json& shard);

} // namespace usbox
