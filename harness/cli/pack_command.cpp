#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/intake/autograder.hpp"
#include "harness/model/text.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/load.hpp"

#include <fmt/core.h>

namespace usbox {

ExitCode perform(const PackCommand& command) {
    if (command.setup && !std::filesystem::is_regular_file(*command.setup)) {
        throw UsageError(fmt::format("--setup: {} is not a file", *command.setup));
    }
    os::replace_file(command.out,
                     pack_autograder(load_suite(command.suite, {.for_grading = true}), command.setup));
    print(fmt::format("Wrote {}. It holds the answers: upload it to Gradescope, and keep it from students.\n",
                      visible_line(command.out)));
    return ExitCode::success;
}

} // namespace usbox
