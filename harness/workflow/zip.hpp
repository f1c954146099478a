#pragma once

#include "harness/os/fd.hpp"

#include <memory>
#include <string>
#include <string_view>

struct archive; // NOLINT(readability-identifier-naming): libarchive's

namespace usbox {

// A zip file, made in memory. Names are UTF-8. Each function throws std::runtime_error.
class Zip {
public:
    Zip();

    // `mode` has the file's type as well as its permissions.
    void add(const std::string& name, std::string_view bytes, mode_t mode);
    std::string finish();

private:
    void check(int status) const;

    os::Fd file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

} // namespace usbox
