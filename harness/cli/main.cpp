#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/model/overloaded.hpp"

#include <csignal>

#include <sys/resource.h>

namespace usbox {
namespace {

// Undoes what a parent may have left us that would get in the way.
void prepare_process() {
    secure_standard_streams();
    std::ignore = std::signal(SIGCHLD, SIG_DFL);
    // Each is an error from the call that met it instead.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    // A worker holds about thirty descriptors.
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
}

ExitCode dispatch(std::span<char*> arguments) {
    try {
        prepare_process();
        return match(
            parse_arguments(arguments.front(), {arguments.begin() + 1, arguments.end()}),
            [](ExitCode answered) { return answered; }, [](const auto& command) { return perform(command); });
    } catch (const UsageError& error) {
        print_error(error.what());
        return ExitCode::bad_usage;
    } catch (const InputError& error) {
        print_error(error);
        return ExitCode::bad_usage;
    } catch (const Unavailable& unavailable) {
        print_error(unavailable);
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return ExitCode::not_judged;
}

} // namespace
} // namespace usbox

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only if printing an error fails
    return static_cast<int>(usbox::dispatch({argv, argv + argc}));
}
