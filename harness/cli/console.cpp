#include "harness/cli/console.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"
#include "reports/github.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>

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
    // GitHub's runner obeys "##[command]" anywhere in a line, and a program's output may be in one.
    static const bool in_actions = variable("GITHUB_ACTIONS") == "true";
    for (auto at = text.find("##["); in_actions && at != std::string_view::npos; at = text.find("##[")) {
        write_to(stdout, fmt::format("{}## ", text.substr(0, at)));
        text.remove_prefix(at + 2);
    }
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

void tell_github(const Report& report) {
    if (variable("GITHUB_ACTIONS") == "true") {
        print(github_annotations(report));
        std::ofstream(std::string(variable("GITHUB_STEP_SUMMARY")), std::ios::app) << github_summary(report);
    }
}

TerminalStyle style_of_stdout() {
    const bool interactive = ::isatty(STDOUT_FILENO) == 1 && variable("TERM") != "dumb";
    if (!interactive) {
        return {};
    }
    winsize size{};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return {.interactive = true,
            .colour = variable("NO_COLOR").empty(),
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
