#include "harness/cli/interrupts.hpp"

#include "harness/os/process.hpp"

#include <array>
#include <csignal>

namespace usbox {
namespace {

// Under nohup, a hang-up is meant to pass unnoticed.
bool ignores_hang_up() {
    struct sigaction action{};
    return ::sigaction(SIGHUP, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

} // namespace

Interrupts::Interrupts()
    : signals_(os::catch_signals({SIGINT, SIGTERM, ignores_hang_up() ? SIGTERM : SIGHUP})), listener_([this] {
          std::array<pollfd, 2> fds{{{signals_.get(), POLLIN, 0}, {done_.fd(), POLLIN, 0}}};
          while (fds[0].revents == 0 && fds[1].revents == 0) {
              os::poll(fds);
          }
          if (fds[0].revents != 0) {
              source_.request_stop();
          }
      }) {}

} // namespace usbox
