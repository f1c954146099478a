#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"
#include "harness/os/file.hpp"
#include "harness/runner/session.hpp"
#include "harness/suite/load.hpp"
#include "reports/junit.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Nothing if one has errors, which are then printed.
std::optional<std::vector<Suite>> load_suites(const RunCommand& command) {
    std::vector<Suite> suites;
    for (const std::string& file : command.suites) {
        try {
            suites.push_back(load_suite(
                file, {.variables = command.variables, .answers_may_be_missing = command.update_expected}));
        } catch (const InputError& error) {
            print_error(error);
        }
    }
    return suites.size() == command.suites.size() ? std::optional(std::move(suites)) : std::nullopt;
}

void check_names(std::span<const Suite> suites) {
    std::set<std::string_view> names;
    for (const Suite& suite : suites) {
        if (!names.insert(suite.name).second) {
            throw UsageError(
                fmt::format("two suites are called {}; give each its own name", quote(suite.name)));
        }
    }
}

fs::path folder_for(const RunCommand& command, const Suite& suite) {
    if (command.out && command.suites.size() == 1) {
        return *command.out;
    }
    return fs::path(command.out.value_or(default_out)) / file_name_for(suite.name);
}

// One suite's mounts must not show another's answers or results either.
RunOptions options_for(const RunCommand& command, const std::vector<Suite>& suites) {
    RunOptions options{.workers = command.workers,
                       .fail_fast = command.fail_fast,
                       .logs = command.logs,
                       .update_expected = command.update_expected};
    for (const Suite& suite : suites) {
        options.secrets.push_back(fs::absolute(folder_for(command, suite)));
        options.secrets.insert(options.secrets.end(), suite.secrets.begin(), suite.secrets.end());
    }
    if (command.junit) {
        options.secrets.push_back(fs::absolute(*command.junit));
    }
    return options;
}

ExitCode exit_code_of(const Report& report) {
    if (report.count(Status::error) > 0) {
        return ExitCode::not_judged;
    }
    return report.count(Status::failed) > 0 ? ExitCode::failure : ExitCode::success;
}

ExitCode run_all(const RunCommand& command, const std::vector<Suite>& suites, RunOptions options,
                 const std::stop_token& interrupt) {
    std::vector<OutputFolder> folders;
    folders.reserve(suites.size());
    for (const Suite& suite : suites) {
        folders.emplace_back(folder_for(command, suite));
    }
    if (command.junit) {
        require_writable(*command.junit);
    }
    Sandboxes sandboxes(command.modes);

    ExitCode code = ExitCode::success;
    std::vector<Report> reports;
    for (const Suite& suite : suites) {
        OutputFolder& folder = folders[reports.size()];
        TerminalReporter terminal(print, style_of_stdout());
        const EventSink events = [&](const Event& event) {
            folder(event);
            terminal(event);
        };
        options.cache_folder = folder.path() / ".builds";
        options.has_failed = code != ExitCode::success;
        const Clock::time_point started = Clock::now();
        Report& report = reports.emplace_back(begin_report(suite));
        if (sandboxes.host) {
            report.modes = sandboxes.host->modes();
            report.sheets =
                Session(suite, *sandboxes.host, options, interrupt).run({&suite.reference, 1}, events);
        } else {
            report.sheets = {sandboxes.refuse(suite, suite.reference)};
        }
        report.elapsed = Clock::now() - started;
        events(SuiteFinished{report});
        code = std::max({code, exit_code_of(report), folder.conclude()});
    }
    if (command.junit) {
        os::replace_file(fs::weakly_canonical(fs::absolute(*command.junit)), junit_xml(reports));
    }
    return interrupt.stop_requested() ? ExitCode::interrupted : code;
}

} // namespace

ExitCode perform(const RunCommand& command) {
    auto suites = load_suites(command);
    if (!suites) {
        return ExitCode::bad_usage;
    }
    check_names(*suites);
    check_variables(command, *suites);
    RunOptions options = options_for(command, *suites);
    for (Suite& suite : *suites) {
        select_tests(suite, command.filters);
    }
    std::erase_if(*suites, [](const Suite& suite) { return suite.tests.empty(); });
    if (suites->empty()) {
        throw UsageError("no test matches --filter; --list shows their names");
    }
    if (command.list) {
        std::string names;
        for (const Suite& suite : *suites) {
            for (const Test& test : suite.tests) {
                names += (command.suites.size() > 1 ? visible_line(suite.name) + ": " : "") +
                         visible_line(test.name) + "\n";
            }
        }
        print(names);
        return ExitCode::success;
    }
    const Interrupts interrupts;
    return run_all(command, *suites, std::move(options), interrupts.token());
}

} // namespace usbox
