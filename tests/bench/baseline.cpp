#include "tests/bench/baseline.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process.hpp"

#include <array>
#include <atomic>
#include <thread>

#include <spawn.h>
#include <unistd.h>

namespace usbox::bench {

void for_each_case(int cases, int threads, const std::function<bool(int)>& passes) {
    std::atomic<int> next = 0;
    std::atomic<int> passed = 0;
    std::vector<std::jthread> pool(static_cast<std::size_t>(threads));
    for (std::jthread& thread : pool) {
        thread = std::jthread([&] {
            for (int index = next++; index < cases; index = next++) {
                passed += passes(index) ? 1 : 0;
            }
        });
    }
    pool.clear();
    if (passed != cases) {
        throw std::runtime_error("a run with no sandbox failed");
    }
}

// os::spawn does more than this, which would flatter the harness.
pid_t launch(const Words& command, const os::Fd& input, const os::Fd& output) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    const std::vector<char*> arguments = os::c_strings(command);
    const std::array<char*, 1> no_environment{};
    pid_t child = 0;
    const int error =
        ::posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), no_environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    return error == 0 ? child : 0;
}

std::optional<std::string> output_of(const Words& command, const os::Fd& input) {
    os::Pipe pipe = os::make_pipe();
    const pid_t child = launch(command, input, pipe.write);
    pipe.write.close();
    std::string output;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = ::read(pipe.read.get(), buffer.data(), buffer.size())) > 0;) {
        output.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return child != 0 && os::wait_for(child) == 0 ? std::optional(output) : std::nullopt;
}

void spawn_loop(const Words& command, const fs::path& folder, int cases, int threads) {
    for_each_case(cases, threads, [&](int index) {
        const std::string stem = folder / std::to_string(index);
        return output_of(command, os::open(stem + ".in", O_RDONLY)) ==
               os::Contents::of(stem + ".ans").bytes();
    });
}

} // namespace usbox::bench
