#include "harness/cli/commands.hpp"

#include "harness/cli/console.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/pipeline_console.hpp"
#include "harness/launch/doctor.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/autograder.hpp"
#include "harness/workflow/pipeline.hpp"
#include "harness/workflow/starter.hpp"
#include "harness/workflow/student_bundle.hpp"
#include "reports/doctor_text.hpp"
#include "reports/json.hpp"
#include "reports/summary.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

ExitCode exit_code_of(Conclusion conclusion) {
    switch (conclusion) {
    case Conclusion::passed:
        return ExitCode::success;
    case Conclusion::failed:
        return ExitCode::failure;
    case Conclusion::not_judged:
        break;
    }
    return ExitCode::not_judged;
}

ExitCode report(const FaultySuite& fault) {
    print(failures_text(style_of_stdout(), {}, fault.reference()));
    print_error(fault.what());
    return fault.could_be_judged() ? ExitCode::bad_usage : ExitCode::not_judged;
}

ExitCode execute_and_report(const Pipeline& pipeline, PipelineConsole& console,
                            const std::stop_token& interrupt) {
    try {
        return exit_code_of(execute(pipeline, console, interrupt));
    } catch (const FaultySuite& fault) {
        return report(fault);
    }
}

template <typename PipelineRequest>
ExitCode go_through_pipeline(const PipelineRequest& request, PipelineConsole::Show show) {
    PipelineConsole console(show);
    const Pipeline pipeline = prepare(request, console);
    const Interrupts interrupts;
    const ExitCode code = execute_and_report(pipeline, console, interrupts.token());
    return interrupts.token().stop_requested() ? ExitCode::interrupted : code;
}

PipelineConsole::Show show_for(const SuiteRequest& request) {
    return request.replay ? PipelineConsole::Show::replay : PipelineConsole::Show::tests;
}

ExitCode pack_for_students(const PackRequest& request) {
    const std::string zip = request.out.value_or("open-tests.zip");
    PipelineConsole console(PipelineConsole::Show::summary);
    const Interrupts interrupts;
    BundleSummary summary;
    try {
        summary = write_student_bundle({.suite = request.suite, .shared = request.shared, .zip = zip},
                                       console, interrupts.token());
    } catch (const FaultySuite& fault) {
        return interrupts.token().stop_requested() ? ExitCode::interrupted : report(fault);
    }
    print(fmt::format("Wrote {}, with {} for students.\n", visible_line(zip),
                      counted(summary.tests, "open test")));
    if (!summary.files.empty()) {
        print("Beside their inputs and answers, it lets students read:\n");
    }
    for (const std::string& file : summary.files) {
        print("  " + file + "\n");
    }
    for (const std::string& line : summary.left_out) {
        print(line + "\n");
    }
    print(summary.caveat);
    return ExitCode::success;
}

} // namespace

ExitCode perform(const RunRequest& request) {
    return go_through_pipeline(request, show_for(request));
}

ExitCode perform(const GradeRequest& request) {
    return go_through_pipeline(request, show_for(request));
}

ExitCode perform(const VerifyRequest& request) {
    return go_through_pipeline(request, PipelineConsole::Show::promises);
}

ExitCode perform(const MergeRequest& request) {
    return go_through_pipeline(request, PipelineConsole::Show::summary);
}

ExitCode perform(const PackRequest& request) {
    if (request.for_students) {
        return pack_for_students(request);
    }
    const std::string zip = request.out.value_or("autograder.zip");
    write_autograder(request.suite, request.setup, request.timeout, zip);
    print(fmt::format("Wrote {}. It holds the answers: upload it to Gradescope, and keep it from students.\n",
                      visible_line(zip)));
    return ExitCode::success;
}

ExitCode perform(const SandboxRequest& request) {
    const Interrupts interrupts;
    const Outcome outcome = run_single_program(request, interrupts.token());
    if (!outcome.cause) {
        return ExitCode::success;
    }
    if (outcome.caused_by<Violation>() != nullptr) {
        return ExitCode::failure;
    }
    return outcome.caused_by<Interrupted>() != nullptr ? ExitCode::interrupted : ExitCode::not_judged;
}

ExitCode perform(const DoctorRequest& request) {
    const Diagnosis diagnosis = diagnose_host();
    print(request.json ? diagnosis_json(diagnosis) : diagnosis_text(diagnosis, style_of_stdout()));
    const bool healthy = diagnosis.modes && std::ranges::all_of(diagnosis.protections, &Protection::works);
    return healthy ? ExitCode::success : ExitCode::not_judged;
}

ExitCode perform(const InitRequest& request) {
    namespace fs = std::filesystem;
    const TerminalStyle style = style_of_stdout();
    const std::vector<fs::path> files = write_starter_suite(fs::path(".") / request.folder, request.language);
    for (const fs::path& file : files) {
        print(heading(style, Colour::green, "Created") + visible_line(file.lexically_normal().native()) +
              "\n");
    }
    // A name that starts with a dash keeps its ./, or it would be taken for an option.
    const fs::path suite = request.folder.starts_with('-') ? files.front() : files.front().lexically_normal();
    print(fmt::format("{}{} {}\n", heading(style, Colour::cyan, "Next"), shell_word(request.program),
                      shell_word(suite.native())));
    return ExitCode::success;
}

} // namespace usbox
