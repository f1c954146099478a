#include "tests/bench/baseline.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process.hpp"

#include <array>
#include <atomic>
#include <thread>

#include <spawn.h>
#include <unistd.h>

namespace usbox::bench {
namespace {

bool passes(const std::vector<char*>& arguments, const std::string& stem) {
    const os::Fd input = os::open(stem + ".in", O_RDONLY);
    os::Pipe pipe = os::make_pipe();
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, pipe.write.get(), STDOUT_FILENO);
    const std::array<char*, 1> no_environment{};
    pid_t child = 0;
    const int error =
        ::posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), no_environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    pipe.write.close();
    std::string output;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = ::read(pipe.read.get(), buffer.data(), buffer.size())) > 0;) {
        output.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return error == 0 && os::wait_for(child) == 0 && output == os::Contents::of(stem + ".ans").bytes();
}

} // namespace

void spawn_loop(const std::vector<std::string>& command, const std::filesystem::path& folder, int cases,
                int threads) {
    const std::vector<char*> arguments = os::c_strings(command);
    std::atomic<int> next = 0;
    std::atomic<int> passed = 0;
    std::vector<std::jthread> pool(static_cast<std::size_t>(threads));
    for (std::jthread& thread : pool) {
        thread = std::jthread([&] {
            for (int index = next++; index < cases; index = next++) {
                passed += passes(arguments, folder / std::to_string(index)) ? 1 : 0;
            }
        });
    }
    pool.clear();
    if (passed != cases) {
        throw std::runtime_error(command.front() + " gave a wrong answer");
    }
}

} // namespace usbox::bench
