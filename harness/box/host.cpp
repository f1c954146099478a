#include "harness/box/host.hpp"

#include "harness/box/host_facts.hpp"
#include "harness/box/remedy.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

void vacate(const os::Fd& folder) {
    os::empty_directory(folder);
}

bool allows_others(const fs::path& path, fs::perms wanted) {
    return (fs::status(path).permissions() & wanted) == wanted;
}

// The first of the folders above `path` that another uid could not pass through.
std::optional<fs::path> barrier_above(const fs::path& path) {
    fs::path folder;
    for (const fs::path& part : path.parent_path()) {
        folder /= part;
        if (!allows_others(folder, fs::perms::others_exec)) {
            return folder;
        }
    }
    return std::nullopt;
}

// Built programs are run from beneath it, and as root by other user ids.
bool suits_programs(const fs::path& folder) {
    struct statvfs status{};
    if (::statvfs(folder.c_str(), &status) == -1 || (status.f_flag & (ST_NOEXEC | ST_RDONLY)) != 0) {
        return false;
    }
    return ::geteuid() != 0 || !barrier_above(fs::canonical(folder) / "child");
}

// Of the modes that `auto` tries, landlock asks the least of a host.
std::string remedy_for(const ModeChoice& choice, const HostFacts& facts) {
    return isolation_remedy(choice.isolation.value_or(Isolation::landlock), facts);
}

os::LeasedDirectory make_private_folder(const ModeChoice& choice) {
    const fs::path wanted = fs::temp_directory_path();
    for (const fs::path& candidate : {wanted, fs::path("/tmp"), fs::path("/var/tmp")}) {
        if (suits_programs(candidate)) {
            const fs::path parent = fs::canonical(candidate);
            os::LeasedDirectory::sweep(parent, vacate);
            return {parent, vacate};
        }
    }
    HostFacts facts = survey_host();
    facts.has_temporary_folder = false;
    throw Unavailable(fmt::format("no program could be run from the temporary folder {}", wanted.native()),
                      remedy_for(choice, facts));
}

fs::path find_helper() {
    fs::path helper = fs::read_symlink("/proc/self/exe").replace_filename("usbox-box");
    if (::access(helper.c_str(), X_OK) == -1) {
        throw Unavailable("cannot find " + helper.string(),
                          "keep usbox-box in the same folder as usbox-harness");
    }
    return helper;
}

void require(bool held, const char* otherwise) {
    if (!held) {
        throw BoxFailure(fmt::format("the kernel accepted the set-up, but a trial run {}", otherwise));
    }
}

// No rehearsal would show that root cannot end a program of another user id, or clear its folder.
void require_power_over_other_users() {
    if (const auto missing = missing_for_own_uids(own_capabilities()); !missing.empty()) {
        throw BoxFailure(fmt::format("root lacks CAP_{}", fmt::join(missing, ", CAP_")));
    }
}

} // namespace

Host::Host(const ModeChoice& choice)
    : capacity_(os::measure_capacity(own_cgroups_)), folder_(make_private_folder(choice)),
      recipe_{
          .modes = {.startup = choice.startup}, .helper = find_helper(), .parent_folder = folder_.path()} {
    if (!has_full_proc()) {
        throw Unavailable("/proc does not show the children and the memory of a process",
                          remedy_for(choice, survey_host()));
    }
    if (choice.accounting != AccountingChoice::proc) {
        try {
            cgroups_.emplace(own_cgroups_);
        } catch (const std::runtime_error& error) {
            if (choice.accounting == AccountingChoice::cgroup) {
                throw Unavailable(fmt::format("cgroup accounting: {}", error.what()),
                                  cgroup_remedy(survey_host()));
            }
        }
    }
    const bool root = ::geteuid() == 0;
    if (root) {
        os::check(::fchmod(folder_.fd().get(), 0711), "cannot set the mode of", folder().native());
    }

    std::vector<BoxRecipe> candidates;
    for (const Isolation isolation : {Isolation::namespaces, Isolation::landlock, Isolation::basic}) {
        if (choice.isolation ? choice.isolation == isolation : isolation != Isolation::basic) {
            recipe_.modes.isolation = isolation;
            recipe_.own_uid = root;
            candidates.push_back(recipe_);
        }
    }
    if (choice.isolation == Isolation::basic && root) {
        recipe_.own_uid = false;
        candidates.push_back(recipe_);
    }
    std::vector<std::string> reasons;
    for (const BoxRecipe& candidate : candidates) {
        try {
            recipe_ = candidate;
            choose_accounting(choice.accounting);
            return;
        } catch (const std::runtime_error& error) {
            reasons.push_back(fmt::format("{} isolation: {}", name_of(modes().isolation), error.what()));
        }
    }
    const HostFacts facts = survey_host();
    std::string remedies = remedy_for(choice, facts);
    if (!choice.isolation) {
        remedies += "\n" + isolation_remedy(Isolation::namespaces, facts);
        remedies += "\nfor programs that you trust, --isolation basic limits them without isolating them";
    }
    throw Unavailable(fmt::format("{}", fmt::join(reasons, "; ")), remedies);
}

void Host::choose_accounting(AccountingChoice choice) {
    if (cgroups_) {
        try {
            recipe_.modes.accounting = cgroups_->accounting();
            rehearse();
            return;
        } catch (const std::runtime_error&) {
            if (choice == AccountingChoice::cgroup) {
                throw;
            }
        }
    }
    recipe_.modes.accounting = Accounting::proc;
    rehearse();
}

// Takes a box through every step of a run but exec, and keeps it if each restriction was seen to bite.
void Host::rehearse() {
    if (recipe_.own_uid) {
        require_power_over_other_users();
    }
    recipe_.shortage_files = shortage_files_of(own_cgroups_, modes().accounting);
    auto box = make_box();
    Limits limits{.wall = std::nullopt, .memory = std::nullopt, .processes = Tasks{1}, .stack = std::nullopt};
    box->prepare(std::make_shared<View>(), {}, limits);
    limits.disk.reset();
    const os::Fd null = os::open("/dev/null", O_RDWR);
    box->start({}, limits, {null.get(), null.get(), null.get()}, {});
    const int status = box->finish().wait_status;
    require(WIFEXITED(status), "crashed");

    using protocol::Rehearsal;
    const auto did = [&](int deed) { return (WEXITSTATUS(status) & deed) != 0; };
    require(!recipe_.own_uid || !did(Rehearsal::stayed_root), "was still root");
    if (modes().isolation != Isolation::basic) {
        require(!did(Rehearsal::read_host), "could read the host's files");
        require(!did(Rehearsal::had_network), "could reach the network");
        require(!did(Rehearsal::unfiltered), "was not filtered by seccomp");
    }
    const Totals totals = box->final_sample().totals;
    if (modes().accounting != Accounting::proc) {
        require(!did(Rehearsal::forked) && totals.refused_a_process == Shortage::in_box,
                "was not held to its cgroup's limit");
    }
    recipe_.modes.has_fixed_addresses = did(Rehearsal::had_fixed_addresses);
    spare_ = std::move(box);
}

std::unique_ptr<Box> Host::make_box(Redirection redirection) {
    BoxRecipe recipe = recipe_;
    if (modes().isolation == Isolation::landlock) {
        recipe.redirection = redirection;
    }
    if (const std::scoped_lock lock(mutex_); spare_ && recipe.redirection == Redirection::off) {
        return std::move(spare_);
    }
    const bool sampled = !cgroups_ || modes().accounting == Accounting::proc;
    return std::make_unique<Box>(recipe, sampled ? nullptr : &*cgroups_);
}

os::LeasedDirectory Host::make_shared_folder() const {
    os::LeasedDirectory shared_folder(folder(), vacate);
    os::check(::fchmod(shared_folder.fd().get(), 0755), "cannot set the mode of",
              shared_folder.path().native());
    return shared_folder;
}

Exposure Host::expose(const fs::path& program) {
    // A private root has its own way down to the file.
    const bool keeps_path = modes().isolation == Isolation::namespaces;
    if (!recipe_.own_uid ||
        (allows_others(program, fs::perms::others_read | fs::perms::others_exec) &&
         (keeps_path || (!barrier_above(program) && !barrier_above(fs::canonical(program)))))) {
        return {.original = program, .path = program, .source = program};
    }
    const std::scoped_lock lock(mutex_);
    if (!exposed_.contains(program)) {
        const fs::path copy = shared_folders_.emplace_back(make_shared_folder()).path() / program.filename();
        os::copy_file(os::open(program, O_RDONLY), AT_FDCWD, copy);
        exposed_[program] = {.original = program, .path = keeps_path ? program : copy, .source = copy};
    }
    return exposed_[program];
}

void Host::check_readable(const fs::path& mount) const {
    if (!recipe_.own_uid) {
        return;
    }
    constexpr const char* why = "as root, the harness runs programs under other user ids";
    if (!allows_others(mount, fs::perms::others_read)) {
        throw std::runtime_error(
            fmt::format("{}, which cannot read the mount {}: chmod -R o+rX it", why, mount.string()));
    }
    if (const auto barrier = barrier_above(fs::canonical(mount));
        barrier && modes().isolation != Isolation::namespaces) {
        throw std::runtime_error(fmt::format("{}, which cannot reach the mount {}: move it, or chmod o+x {}",
                                             why, mount.string(), barrier->string()));
    }
}

} // namespace usbox
