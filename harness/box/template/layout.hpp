#pragma once

// How a template is started: as the program's own interpreter, with this folder's library preloaded.
//
//   python3 [OPTION...] -c "" [MODULE...]
//
// The options are those of the commands that it stands for, and the modules are what it is to load.

#include <string_view>

namespace usbox::layout {

// Its descriptors, after the three streams.
inline constexpr int channel_fd = 3;
inline constexpr int door_fd = 4;
inline constexpr int board_fd = 5;
inline constexpr int library_fd = 6;
inline constexpr int queues_fd = 7;

inline constexpr const char* preload_setting = "LD_PRELOAD=/proc/self/fd/6";
// Or each fork would look the same symbols up again.
inline constexpr const char* binding_setting = "LD_BIND_NOW=1";

// The variables that may differ from one run to the next. Python reads none of them as it starts.
inline constexpr std::string_view own_variable_prefix = "USBOX_";

// The most bytes of arguments and environment in a warm start.
inline constexpr std::size_t largest_command = std::size_t{32} << 10;

} // namespace usbox::layout
