#pragma once

#include <array>
#include <cstdint>

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {

// The kernel lets no process renice one that has a capability which it lacks. So a template keeps this one,
// which every box has to begin with, and which can give nothing once the bounding set is empty.
inline constexpr int template_capability = CAP_SETPCAP;
inline constexpr std::uint32_t template_capability_bit = 1U << template_capability;

// Of the first 32. The rest are dropped. It makes one raw system call, and returns its result.
inline long set_capabilities(const __user_cap_data_struct& sets) {
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> all{sets};
    return ::syscall(SYS_capset, &header, all.data());
}

} // namespace usbox::helper
