#pragma once

#include "harness/box/meter.hpp"

#include <memory>

namespace usbox {

// Samples the process tree in /proc. `uid` is the programs', if it differs from ours.
std::unique_ptr<Meter> make_proc_meter(std::optional<uid_t> uid);

// The space taken on `device` by files without a name that the helper's descendants hold open.
Bytes unnamed_files(pid_t helper, dev_t device, std::optional<uid_t> uid);

} // namespace usbox
