#include "harness/judge/expected_ending.hpp"

#include "harness/suite/exit_code.hpp"

#include <stdexcept>

namespace usbox {

std::string exit_code_file(const Plan& plan, const Step& step, const Test& test) {
    if (!step.expect.exit_code_file) {
        return {};
    }
    return file_of(*step.expect.exit_code_file, test.data, bindings_for(plan.suite.folder, test.data));
}

std::optional<Ending> expected_ending(const Plan& plan, const Step& step, const Test& test) {
    const std::string file = exit_code_file(plan, step, test);
    if (file.empty()) {
        return step.expect.ending;
    }
    if (const std::optional<int> code = parse_exit_code(plan.fixed.bytes_of(file, InputForm::raw))) {
        return Exited{*code};
    }
    throw std::runtime_error(file + " holds no exit code");
}

} // namespace usbox
