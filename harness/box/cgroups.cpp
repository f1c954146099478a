#include "harness/box/cgroups.hpp"

#include "harness/box/cgroup_meter.hpp"
#include "harness/box/systemd.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr const char* leaf_name = "usbox-harness";

bool lists_controllers(const fs::path& file) {
    const std::string controllers = os::try_read(file).value_or("");
    return controllers.find("memory") != std::string::npos && controllers.find("pids") != std::string::npos;
}

bool is_ours_alone(const fs::path& cgroup) {
    return ::access((cgroup / "cgroup.subtree_control").c_str(), W_OK) == 0 &&
           os::try_read(cgroup / "cgroup.procs") == std::to_string(::getpid()) + "\n";
}

} // namespace

Cgroups::Cgroups(const os::OwnCgroups& own) {
    const auto memory = own.version1("memory");
    const auto pids = own.version1("pids");
    const auto cpuacct = own.version1("cpuacct");
    if (memory && pids && cpuacct && memory != pids && memory != cpuacct && pids != cpuacct) {
        parents_ = {*memory, *pids, *cpuacct};
    } else if (const auto unified = own.version2(); unified && !memory) {
        use_version2(*unified);
    } else {
        throw std::runtime_error("the memory, pids and CPU controllers are not mounted");
    }
    for (const fs::path& parent : parents_) {
        os::check(::access(parent.c_str(), W_OK), "cannot create a cgroup in", parent.native());
        os::LeasedDirectory::sweep(parent, vacate_cgroup);
    }
}

Cgroups::~Cgroups() {
    move_back();
}

// Only the root cgroup can both hold processes and hand controllers to its children.
void Cgroups::use_version2(const fs::path& own) {
    if (lists_controllers(own / "cgroup.subtree_control")) {
        parents_ = {own};
    } else if (is_ours_alone(own) && lists_controllers(own / "cgroup.controllers")) {
        borrowed_ = own;
        try {
            move_to_leaf(own);
        } catch (const std::exception&) {
            move_back();
            throw;
        }
    } else {
        // systemd removes the scope, with all beneath it, when we are gone.
        move_to_leaf(enter_delegated_scope(own));
    }
}

void Cgroups::move_to_leaf(const fs::path& own) {
    if (!lists_controllers(own / "cgroup.controllers")) {
        throw std::runtime_error("the memory and pids controllers are not delegated to " + own.string());
    }
    fs::create_directory(own / leaf_name);
    os::write_setting(AT_FDCWD, own / leaf_name / "cgroup.procs", "0");
    os::write_setting(AT_FDCWD, own / "cgroup.subtree_control", "+memory +pids");
    parents_ = {own};
}

void Cgroups::move_back() noexcept {
    try {
        if (borrowed_) {
            os::write_setting(AT_FDCWD, *borrowed_ / "cgroup.subtree_control", "-memory -pids");
            os::write_setting(AT_FDCWD, *borrowed_ / "cgroup.procs", "0");
            fs::remove(*borrowed_ / leaf_name);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): an empty leaf does no harm
    }
}

std::unique_ptr<Meter> Cgroups::make_meter() const {
    return accounting() == Accounting::cgroup2 ? make_cgroup2_meter(parents_[0])
                                               : make_cgroup1_meter(parents_[0], parents_[1], parents_[2]);
}

} // namespace usbox
