#pragma once

#include "harness/box/meter.hpp"
#include "harness/model/modes.hpp"
#include "harness/os/lease.hpp"
#include "harness/os/own_cgroup.hpp"

#include <memory>

namespace usbox {

// The place where this harness creates its boxes' cgroups: beneath the cgroup that it was started in,
// or in a scope that systemd delegates to it.
class Cgroups {
public:
    // Sweeps what killed harnesses left there. Throws, with the reason, if there is no such place.
    // Call it before starting any other process: it may need to be alone in its cgroup.
    explicit Cgroups(const os::OwnCgroups& own);
    Cgroups(const Cgroups&) = delete;
    Cgroups& operator=(const Cgroups&) = delete;
    ~Cgroups();

    [[nodiscard]] Accounting accounting() const {
        return parents_.size() == 1 ? Accounting::cgroup2 : Accounting::cgroup1;
    }
    [[nodiscard]] std::unique_ptr<Meter> make_meter() const;

private:
    void use_version2(const std::filesystem::path& own);
    void move_to_leaf(const std::filesystem::path& own);
    void move_back() noexcept;

    std::vector<std::filesystem::path> parents_;
    std::optional<std::filesystem::path> borrowed_; // A cgroup that must be put back as we found it.
};

} // namespace usbox
