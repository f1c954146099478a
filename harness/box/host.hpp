#pragma once

#include "harness/box/box.hpp"
#include "harness/box/cgroups.hpp"
#include "harness/os/capacity.hpp"

#include <mutex>

namespace usbox {

enum class AccountingChoice : std::uint8_t { automatic, cgroup, proc };
constexpr auto names_of(AccountingChoice /*tag*/) {
    return name_list("auto", "cgroup", "proc");
}

struct ModeChoice {
    std::optional<Isolation> isolation; // Empty for the strongest that works, short of `basic`.
    AccountingChoice accounting = AccountingChoice::automatic;
    Startup startup = Startup::warm;
};

// What was asked for cannot be had on this host.
class Unavailable : public std::runtime_error {
public:
    Unavailable(const std::string& reason, std::string remedy)
        : std::runtime_error(reason), remedy_(std::move(remedy)) {}
    [[nodiscard]] const std::string& remedy() const { return remedy_; }

private:
    std::string remedy_;
};

// The sandboxes that this host can give. Thread-safe, and must outlive its boxes.
class Host {
public:
    // Chooses the modes by trying them. Throws Unavailable rather than settle for less than `choice`.
    explicit Host(const ModeChoice& choice);

    [[nodiscard]] const Modes& modes() const { return recipe_.modes; }
    [[nodiscard]] const os::Capacity& capacity() const { return capacity_; }
    // The file of usbox-box.
    [[nodiscard]] const std::filesystem::path& helper() const { return recipe_.helper; }
    // Private, and removed with the host.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

    std::unique_ptr<Box> make_box(Redirection redirection = Redirection::off);
    // A new folder that programs can read once a view shows it, and that other users cannot find.
    [[nodiscard]] os::LeasedDirectory make_shared_folder() const;
    // Makes an executable file available to programs. Where they have a uid that could not read or
    // reach it, they get a copy; the result's `path` is the one to run.
    Exposure expose(const std::filesystem::path& program);
    // Throws, with the remedy, if the programs' uid could not read a mounted folder.
    void check_readable(const std::filesystem::path& mount) const;

private:
    void choose_accounting(AccountingChoice choice);
    void rehearse();

    os::OwnCgroups own_cgroups_;
    os::Capacity capacity_;
    std::optional<Cgroups> cgroups_;
    os::LeasedDirectory folder_;
    BoxRecipe recipe_;
    std::mutex mutex_;
    std::unique_ptr<Box> spare_;
    std::vector<os::LeasedDirectory> shared_folders_;
    std::map<std::filesystem::path, Exposure> exposed_;
};

} // namespace usbox
