#include "harness/supervisor/relay.hpp"

#include "harness/supervisor/outlet.hpp"

#include <array>

#include <unistd.h>

namespace usbox {

InputRelay::InputRelay(int source) : pipe_(make_shared_pipe()) {
    os::check(::fcntl(pipe_.write.get(), F_SETFL, O_NONBLOCK), "cannot set up a pipe");
    thread_ = std::jthread([this, source] {
        forward(source);
        pipe_.write.close();
    });
}

bool InputRelay::wait_for(int fd, short event) const {
    std::array<pollfd, 2> fds{{{fd, event, 0}, {done_.fd(), POLLIN, 0}}};
    while (fds[0].revents == 0 && fds[1].revents == 0) {
        os::poll(fds);
    }
    return fds[1].revents == 0;
}

void InputRelay::forward(int source) {
    std::array<char, 65536> buffer{};
    while (wait_for(source, POLLIN)) {
        const ssize_t size = ::read(source, buffer.data(), buffer.size());
        if (size == 0 || (size == -1 && errno != EAGAIN && errno != EINTR)) {
            return;
        }
        for (ssize_t sent = 0; sent < size && wait_for(pipe_.write.get(), POLLOUT);) {
            sent += std::max<ssize_t>(
                ::write(pipe_.write.get(), buffer.data() + sent, static_cast<std::size_t>(size - sent)), 0);
        }
    }
}

OutputRelay::OutputRelay(int target)
    : thread_([this, target](const std::stop_token& stop) { forward(target, stop); }) {}

void OutputRelay::write_line(std::string_view line) {
    write(within_line_ ? "\n" : "");
    write(line);
}

void OutputRelay::write(std::string_view bytes) {
    within_line_ = bytes.empty() ? within_line_ : !bytes.ends_with('\n');
    const std::scoped_lock lock(mutex_);
    pending_ += bytes;
    changed_.notify_one();
}

void OutputRelay::forward(int target, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !pending_.empty(); })) {
        const std::string bytes = std::exchange(pending_, {});
        lock.unlock();
        try {
            os::write_all(target, bytes);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the reader has left
        }
        lock.lock();
    }
}

} // namespace usbox
