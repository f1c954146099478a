#include "harness/supervisor/terminal.hpp"

#include "harness/os/error.hpp"

#include <array>
#include <cstdlib>

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace usbox {
namespace {

constexpr const char* failure = "cannot set up a terminal";

termios settings_of(const os::Fd& terminal) {
    termios settings{};
    os::check(::tcgetattr(terminal.get(), &settings), failure);
    return settings;
}

} // namespace

Terminal::Terminal() : master_(os::open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK)) {
    os::check(::unlockpt(master_.get()), failure);
    probe_ = open_program_end(O_NONBLOCK);
    status_ = os::status_of(probe_.get());
    // The group `tty` could write to it otherwise.
    os::check(::fchmod(probe_.get(), S_IRUSR | S_IWUSR), failure);

    // Text passes both ways as it is, and no typed character holds the output back.
    termios settings = settings_of(probe_);
    settings.c_oflag &= ~tcflag_t{OPOST};
    settings.c_iflag &= ~tcflag_t{IXON};
    settings.c_iflag |= IUTF8;
    settings.c_lflag &= ~tcflag_t{ECHOCTL};
    os::check(::tcsetattr(probe_.get(), TCSANOW, &settings), failure);
    const winsize size{.ws_row = 24, .ws_col = 80};
    os::check(::ioctl(master_.get(), TIOCSWINSZ, &size), failure);
}

os::Fd Terminal::open_program_end(int flags) const {
    return os::Fd(
        os::check(::ioctl(master_.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC | flags), failure));
}

os::Pipe Terminal::ends() const {
    return {.read = os::Fd(os::check(::fcntl(master_.get(), F_DUPFD_CLOEXEC, 0), failure)),
            .write = open_program_end(0)};
}

// Before it says that there is none, poll waits for the kernel to deliver what was typed.
bool Terminal::has_input() const {
    std::array<pollfd, 1> fds{{{.fd = probe_.get(), .events = POLLIN, .revents = 0}}};
    os::poll(fds, std::chrono::nanoseconds(0));
    return (fds.front().revents & POLLIN) != 0;
}

// The kernel lets one thread at a time read a terminal. So a read of no bytes fails just while another is in
// progress.
bool Terminal::has_reader() const {
    char unused = 0;
    return ::read(probe_.get(), &unused, 0) == -1 && errno == EAGAIN;
}

bool Terminal::echoes() const {
    const tcflag_t flags = settings_of(probe_).c_lflag;
    return (flags & ECHO) != 0 || (flags & ICANON) == 0;
}

void Terminal::type(const Keys& keys) const {
    constexpr const char* control_d = "\x04";
    // The Enter key sends a carriage return.
    const std::string bytes = keys.ends_input ? control_d : keys.line + '\r';
    os::write_all(master_.get(), bytes);
}

} // namespace usbox
