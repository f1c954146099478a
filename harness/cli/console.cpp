#include "harness/cli/console.hpp"

#include "harness/model/text.hpp"
#include "harness/os/split.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace usbox {
namespace {

std::string_view variable(const char* name) {
    const char* value = ::secure_getenv(name);
    return value != nullptr ? value : "";
}

void write_to(std::FILE* stream, std::string_view text) {
    std::ignore = std::fwrite(text.data(), 1, text.size(), stream);
    std::ignore = std::fflush(stream);
}

} // namespace

void print(std::string_view text) {
    write_to(stdout, text);
}

void print_error(std::string_view message) {
    write_to(stderr, fmt::format("usbox-harness: error: {}\n", visible(message)));
}

void print_error(const Unavailable& unavailable) {
    std::string message = fmt::format("no sandbox: {}", unavailable.what());
    for (const std::string_view line : os::split(unavailable.remedy(), '\n')) {
        message += fmt::format("\n  {}", line);
    }
    print_error(message);
}

void print_error(const InputError& error) {
    write_to(stderr, fmt::format("{}\n", error.what()));
}

TerminalStyle style_of_stdout() {
    const bool interactive = ::isatty(STDOUT_FILENO) == 1 && variable("TERM") != "dumb";
    winsize size{};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return {.interactive = interactive,
            .colour = interactive && variable("NO_COLOR").empty(),
            .width = size.ws_col > 0 ? size.ws_col : 80U};
}

void secure_standard_streams() {
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(fd, F_GETFD) == -1) {
            ::open("/dev/null", O_RDWR);
        }
    }
}

} // namespace usbox
