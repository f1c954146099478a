#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace usbox::os {

// Throws errno. `action` and `object` read as one phrase: ("cannot open", path).
[[noreturn]] inline void throw_errno(std::string_view action, std::string_view object = {}) {
    const int error = errno;
    std::string what(action);
    if (!object.empty()) {
        what.append(" ").append(object);
    }
    throw std::system_error(error, std::generic_category(), what);
}

// Passes on the result of a system call, or throws if it failed.
template <typename Result>
Result check(Result result, std::string_view action, std::string_view object = {}) {
    if (result == -1) {
        throw_errno(action, object);
    }
    return result;
}

// Repeats a system call for as long as a signal interrupts it.
template <typename Call>
auto retry(Call call) {
    auto result = call();
    while (result == -1 && errno == EINTR) {
        result = call();
    }
    return result;
}

inline std::string error_text(int error) {
    return std::generic_category().message(error);
}

} // namespace usbox::os
