#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/runner/doctor.hpp"
#include "reports/doctor_text.hpp"
#include "reports/json.hpp"

#include <algorithm>

namespace usbox {

ExitCode perform(const DoctorCommand& command) {
    const Diagnosis diagnosis = diagnose_host();
    print(command.json ? diagnosis_json(diagnosis) : diagnosis_text(diagnosis, style_of_stdout()));
    const bool healthy = diagnosis.modes && std::ranges::all_of(diagnosis.protections, &Protection::works);
    return healthy ? ExitCode::success : ExitCode::not_judged;
}

} // namespace usbox
