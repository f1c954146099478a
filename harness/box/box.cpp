#include "harness/box/box.hpp"

#include "harness/box/backstops.hpp"
#include "harness/box/proc_meter.hpp"
#include "harness/box/templates.hpp"
#include "harness/box/warm_start.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <algorithm>

#include <sys/sysinfo.h>
#include <unistd.h>

namespace usbox {

namespace {

// A tmpfs counts its contents only if it has a size.
constexpr Bytes boundless = mebibytes(1U << 22);

Bytes room_for(std::span<const Placement> files) {
    Bytes room;
    for (const Placement& file : files) {
        std::error_code missing; // Placing it will say so.
        const std::uintmax_t size =
            file.kind == Placement::Kind::copy ? std::filesystem::file_size(file.source, missing) : 0;
        room = room + Bytes{missing ? 0 : size} + protocol::entry_size + protocol::entry_size;
    }
    return room;
}

// With neither a uid nor a user namespace of its own, a run shares RLIMIT_NPROC with the user's other
// processes and with other runs, one of which may be at its backstop.
Tasks tasks_sharing_our_uid() {
    struct sysinfo host{};
    ::sysinfo(&host);
    return {std::uint64_t{host.procs} + 2048};
}

// Null unless the last run was forked from one.
const TemplateProcess* current_of(const std::unique_ptr<Templates>& templates) {
    return templates ? templates->current() : nullptr;
}

// What a meter counts that is no run's: a cgroup holds the templates too.
Residents residents_of(const std::unique_ptr<Templates>& templates, const Modes& modes) {
    return templates && modes.accounting != Accounting::proc ? templates->residents() : Residents{};
}

Limits with_room_for(const Residents& residents, Limits limits) {
    if (limits.processes) {
        limits.processes->count += residents.tasks.count;
    }
    if (limits.memory) {
        limits.memory = *limits.memory + residents.memory;
    }
    return limits;
}

} // namespace

Box::Box(const BoxRecipe& recipe, const Cgroups* cgroups)
    : modes_(recipe.modes), uid_(recipe.own_uid ? std::optional(lease_uid()) : std::nullopt),
      folder_(recipe.parent_folder, [](const os::Fd& folder) { os::empty_directory(folder); }),
      paths_(protocol::scratch_paths(modes_.isolation, folder_.path())), keeper_(recipe.helper),
      host_shortages_(recipe.shortage_files),
      other_tasks_(uid_ || has_tmpfs() ? Tasks{} : tasks_sharing_our_uid()) {
    const os::Fd board = os::make_memory_file("board");
    os::check(::ftruncate(board.get(), sizeof(protocol::Board)), "cannot share memory with the helper");
    board_ = os::Mapping(board.get(), sizeof(protocol::Board), PROT_READ | PROT_WRITE);

    std::vector<int> descriptors{board.get()};
    if (uid_) {
        os::check(::fchmod(folder_.fd().get(), 0711), "cannot open the box's folder to its user");
        descriptors.push_back(uid_->lock.get());
    }
    keeper_.channel().send(protocol::Setup{.isolation = modes_.isolation,
                                           .accounting = modes_.accounting,
                                           .uid = uid(),
                                           .folder = folder_.path(),
                                           .redirects = recipe.redirection == Redirection::on},
                           descriptors);
    meter_ = cgroups != nullptr ? cgroups->make_meter() : make_proc_meter(uid());
    keeper_.channel().send(protocol::Enter{}, meter_->entrances());
}

Box::~Box() = default;

pid_t Box::helper() const {
    const TemplateProcess* parent = current_of(templates_);
    return parent != nullptr ? parent->pid() : board().helper.load();
}

const protocol::Channel& Box::channel() const {
    const TemplateProcess* parent = current_of(templates_);
    return parent != nullptr ? parent->channel() : keeper_.channel();
}

int Box::end_fd() const {
    return channel().fd();
}

template <typename Answer>
std::pair<Answer, std::vector<os::Fd>> Box::receive() {
    auto delivery = channel().receive();
    if (!delivery) {
        throw BoxFailure("the sandbox's helper process died");
    }
    if (const auto* failed = std::get_if<protocol::Failed>(&delivery->message)) {
        throw BoxFailure(failed->reason);
    }
    reusable_ = true;
    return {std::get<Answer>(delivery->message), std::move(delivery->descriptors)};
}

void Box::prepare(const std::shared_ptr<const View>& view, std::span<const Placement> files,
                  const Limits& limits) {
    std::optional<Bytes> capacity;
    if (has_tmpfs()) {
        // In coarse steps, so that a run of similar tests keeps one tmpfs.
        constexpr Bytes step = mebibytes(16);
        capacity = disk_backstop(limits).value_or(boundless) + round_up(room_for(files) + Bytes{1}, step);
    }
    const bool is_as_new =
        scratch_ && capacity == capacity_ && (view == view_ || view_->is_empty()) && scratch_->restore();
    if (!is_as_new || view != view_) {
        view_ = view;
        capacity_ = capacity;
        furnish(*view, is_as_new);
    }
    if (templates_ && templates_->is_one_wanted()) {
        start_wanted_template();
    }
    has_run_ = false;
    board().has_used_tmp = false;
    refusal_ = protocol::Refusal::none;
    for (const Placement& file : files) {
        scratch().place(file);
    }
    placed_ = files.empty() ? Bytes{} : scratch().used().value_or(Bytes{});
}

void Box::start_wanted_template() {
    reusable_ = false;
    meter_->begin(with_room_for(residents_of(templates_, modes_), {}), board().helper);
    templates_->start_wanted(keeper_.channel());
    if (meter_->totals().out_of_memory != Shortage::none) {
        throw BoxFailure("a template ran out of memory");
    }
    reusable_ = true;
    // The template may have written to the folders as it started.
    if (!scratch_->restore()) {
        furnish(*view_, false);
    }
}

void Box::furnish(const View& view, bool only_adds) {
    reusable_ = false;
    if (templates_) {
        templates_->end_all();
    }
    scratch_.reset();
    if (!has_tmpfs()) {
        os::empty_directory(folder_.fd());
    }
    keeper_.channel().send(
        protocol::Furnish{.grants = view.grants(), .capacity = capacity_, .only_adds = only_adds});
    scratch_.emplace(receive<protocol::Furnished>().second, has_tmpfs(), uid());
}

void Box::start(const Command& command, const Limits& limits, const std::array<int, 3>& streams,
                Bytes input) {
    if (command.network == Network::loopback && modes_.isolation != Isolation::namespaces) {
        throw std::runtime_error("network: loopback needs namespaces isolation; see `usbox-harness doctor`");
    }
    const protocol::Message request = protocol::Start{.program = command.program,
                                                      .arguments = command.arguments,
                                                      .environment = command.environment,
                                                      .rlimits = rlimits_for(limits, other_tasks_),
                                                      .network = command.network,
                                                      .has_terminal = command.has_terminal};
    if (command.has_terminal && uid_) {
        os::check(::fchown(streams.front(), uid_->uid, uid_->uid), "cannot hand over the terminal");
    }
    if (std::exchange(has_run_, true)) {
        scratch().reopen();
    }
    reusable_ = false;
    input_ = input;
    board().started_at = Clock::time_point();
    if (command.warm && !templates_) {
        templates_ = std::make_unique<Templates>();
    }
    if (templates_) {
        templates_->choose(command, limits, streams.front());
    }
    Limits metered = with_room_for(residents_of(templates_, modes_), limits);
    const TemplateProcess* parent = current_of(templates_);
    if (parent != nullptr && metered.processes) {
        // A cold start would have the template's threads, which a fork lacks.
        metered.processes->count -= parent->head_start().threads.count - 1;
    }
    meter_->begin(metered, helper());
    if (parent != nullptr) {
        // An empty Start has the template fork, in order with the Signals on its channel.
        parent->channel().send(protocol::Start{});
        parent->door().send(request, streams);
    } else {
        keeper_.channel().send(request, streams);
    }
}

std::optional<protocol::HeadStart> Box::head_start() const {
    const TemplateProcess* parent = current_of(templates_);
    return parent != nullptr ? std::optional(parent->head_start()) : std::nullopt;
}

bool Box::needs_cold_run(const Outcome& outcome) const {
    const TemplateProcess* parent = current_of(templates_);
    if (parent == nullptr) {
        return false;
    }
    // The helper clears away what a run leaves, before a test's next step. A template only gives the box up.
    const bool has_spoilt_the_box = !reusable_ && outcome.caused_by<Fault>() == nullptr;
    return has_spoilt_the_box ||
           usbox::needs_cold_run(outcome, templates_->current_limits(), parent->head_start());
}

std::optional<Clock::time_point> Box::started_at() const {
    const Clock::time_point time = board().started_at;
    return time != Clock::time_point() ? std::optional(time) : std::nullopt;
}

std::optional<Bytes> Box::disk_used() const {
    const auto used = scratch().used();
    return used ? std::optional(*used - placed_) : std::nullopt;
}

Sample Box::sample() {
    // Files count as disk, not as memory. They may grow or shrink while the memory is read.
    const bool in_memory = scratch().is_in_memory();
    const Bytes files_before = in_memory ? disk_used().value_or(Bytes{}) : Bytes{};
    const Holdings held = meter_->holdings();
    std::optional<Bytes> disk = disk_used();
    if (disk && !has_tmpfs()) {
        disk = *disk + unnamed_files(board().helper, os::status_of(folder_.fd().get()).st_dev, uid());
    }
    // The inputs are charged to our own cgroup, but /proc shows them in whoever maps them.
    const Bytes files = (in_memory ? std::max(files_before, disk.value_or(Bytes{})) : Bytes{}) +
                        (modes_.accounting == Accounting::proc ? inputs() : Bytes{});
    const Residents residents = residents_of(templates_, modes_);
    return {.totals = meter_->totals(),
            .memory = (held.private_memory - residents.memory) + (held.shared_memory - files),
            .tasks = {held.tasks.count - std::min(held.tasks, residents.tasks).count},
            .disk = disk};
}

void Box::signal(int number) const {
    channel().send(protocol::Signal{number});
}

protocol::Ended Box::finish() {
    const protocol::Ended ended = receive<protocol::Ended>().first;
    reusable_ = ended.reusable;
    if (ended.refusal != protocol::Refusal::none) {
        refusal_ = ended.refusal;
    }
    return ended;
}

Sample Box::final_sample() {
    const bool was_reusable = std::exchange(reusable_, false);
    const Sample sample{.totals = meter_->totals(), .disk = disk_used()};
    reusable_ = was_reusable && sample.totals.out_of_memory == Shortage::none;
    return sample;
}

Totals Box::host_shortages() {
    return host_shortages_.take();
}

} // namespace usbox
