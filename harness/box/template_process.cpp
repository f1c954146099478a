#include "harness/box/template_process.hpp"

#include "harness/box/backstops.hpp"
#include "harness/os/file.hpp"

#include <sys/socket.h>

namespace usbox {
namespace {

constexpr Duration patience = std::chrono::seconds(20);

bool is_readable(int fd, Duration timeout) {
    std::array<pollfd, 1> fds{{{fd, POLLIN, 0}}};
    os::poll(fds, timeout);
    return fds.front().revents != 0;
}

template <typename Answer>
std::optional<Answer> await(const protocol::Channel& channel) {
    if (!is_readable(channel.fd(), patience)) {
        return std::nullopt;
    }
    const std::optional<protocol::Delivery> delivery = channel.receive();
    if (!delivery || !std::holds_alternative<Answer>(delivery->message)) {
        return std::nullopt;
    }
    return std::get<Answer>(delivery->message);
}

// See template/layout.hpp.
protocol::Start command_for(const TemplateRecipe& recipe) {
    const TemplateRecipe::Kind& kind = recipe.kind;
    protocol::Start start{
        .program = kind.program, .arguments = kind.interpreter, .environment = kind.environment};
    start.arguments.insert(start.arguments.end(), {"-c", ""});
    start.arguments.insert(start.arguments.end(), recipe.imports.begin(), recipe.imports.end());
    // A limit can only be lowered, so the others are left to each fork.
    const Limits limits{.wall = {}, .memory = {}, .processes = {}, .disk = {}, .stack = kind.stack};
    start.rlimits = rlimits_for(limits, {});
    return start;
}

} // namespace

std::unique_ptr<TemplateProcess> TemplateProcess::start(const protocol::Channel& box,
                                                        const TemplateRecipe& recipe) {
    auto [channel, far_channel] = os::make_socket_pair();
    auto [door, far_door] = os::make_socket_pair();
    const os::Fd input = recipe.kind.reads_a_pipe ? os::make_pipe().read : os::sealed_copy({});
    const os::Pipe output = os::make_pipe();
    box.send(
        protocol::StartTemplate{command_for(recipe)},
        std::array{input.get(), output.write.get(), output.write.get(), far_channel.get(), far_door.get()});
    far_channel.close();
    far_door.close();

    auto process = std::make_unique<TemplateProcess>(recipe, std::move(channel), std::move(door));
    // What Python prints as it starts belongs in the output of every run.
    if (!process->await_readiness() || is_readable(output.read.get(), {})) {
        process->end();
        return nullptr;
    }
    return process;
}

bool TemplateProcess::await_readiness() {
    const auto started = await<protocol::TemplateStarted>(door_);
    if (!started) {
        return false;
    }
    pid_ = started->pid;
    const auto ready = await<protocol::TemplateReady>(channel_);
    if (!ready) {
        return false;
    }
    head_start_ = ready->head_start;
    return true;
}

void TemplateProcess::end() const {
    ::shutdown(door_.fd(), SHUT_WR);
    while (is_readable(door_.fd(), patience) && door_.receive()) {
    }
}

} // namespace usbox
