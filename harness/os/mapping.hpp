#pragma once

#include "harness/os/error.hpp"

#include <cstddef>
#include <string_view>
#include <utility>

#include <sys/mman.h>

namespace usbox::os {

// Owns a shared mapping of the start of a file.
class Mapping {
public:
    Mapping() = default;
    Mapping(int fd, std::size_t size, int protection)
        : address_(::mmap(nullptr, size, protection, MAP_SHARED, fd, 0)), size_(size) {
        if (address_ == MAP_FAILED) {
            throw_errno("cannot map a file");
        }
    }
    Mapping(Mapping&& other) noexcept
        : address_(std::exchange(other.address_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    Mapping& operator=(Mapping&& other) noexcept {
        std::swap(address_, other.address_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Mapping() {
        if (address_ != nullptr) {
            ::munmap(address_, size_);
        }
    }

    [[nodiscard]] void* data() const { return address_; }
    [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    void* address_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace usbox::os
