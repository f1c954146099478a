#include "harness/cli/console.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/live_terminal.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/grading/scoring.hpp"
#include "harness/package/verifier.hpp"
#include "reports/promise_table.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Keeps the examples that a filter names, and those that the time limit follows from.
void select_examples(Package& package, std::span<const std::string> filters) {
    const auto is_named = [&](const Example& example) {
        return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
                   return names_case(filter, example.submission.id) ||
                          matches_within(filter, example.submission.id);
               });
    };
    const bool needs_a_limit = !package.timing.limit && std::ranges::any_of(package.examples, is_named);
    std::erase_if(package.examples, [&](const Example& example) {
        return !is_named(example) &&
               (!needs_a_limit || std::ranges::none_of(example.promises, &Promise::bounds_below));
    });
}

Report verify(Package& package, Host& host, const RunOptions& options, OutputFolder& folder,
              const std::stop_token& interrupt) {
    const Clock::time_point started = Clock::now();
    Report report = begin_report(package.suite);
    report.kind = Report::Kind::verify;
    report.modes = host.modes();
    report.notes = package.notes;

    // Until the time limit is known, there is only progress to show.
    const TerminalStyle style = style_of_stdout();
    LiveTerminal terminal({});
    const EventSink events = [&](const Event& event) {
        folder(event);
        if (style.interactive) {
            terminal(event);
        }
    };
    Session session(package.suite, host, options, interrupt);
    Verifier verifier(package, session);
    const bool has_limit = verifier.settle_time_limit(events).has_value();
    report.sheets = verifier.verify(events);
    if (!has_limit && report.count(Status::failed) == 0 && !interrupt.stop_requested()) {
        report.sheets.front().reviews.emplace_back(
            "no submission that must pass could be run here, so there is no time limit");
    }
    report.elapsed = Clock::now() - started;
    terminal.erase_progress();
    folder.publish(report);
    print(promise_table(report, style));
    return report;
}

} // namespace

ExitCode perform(const VerifyCommand& command) {
    std::vector<Package> packages;
    RunOptions options = run_options(command);
    std::set<std::string> names;
    for (const std::string& path : command.packages) {
        Package& package = packages.emplace_back(load_package(path));
        select_examples(package, command.filters);
        if (package.examples.empty()) {
            throw UsageError(fmt::format("{} has no example submission to verify", path));
        }
        if (!names.insert(package.suite.name).second) {
            throw UsageError(fmt::format("two packages are called {}", package.suite.name));
        }
        options.secrets.add(package.suite.secrets);
        options.secrets.add(
            std::filesystem::absolute(folder_for(command, package.suite, command.packages.size())).native());
    }
    if (command.list) {
        for (const Package& package : packages) {
            std::ranges::for_each(package.examples, [&](const Example& example) {
                print(fmt::format("{}: {}\n", package.suite.name, example.submission.id));
            });
        }
        return ExitCode::success;
    }

    const Interrupts interrupts;
    CombinedJunit junit(command.junit);
    Host host(command.modes);
    ExitCode code = ExitCode::success;
    for (Package& package : packages) {
        OutputFolder folder(folder_for(command, package.suite, packages.size()));
        use_folder(options, command, folder);
        Report report = verify(package, host, options, folder, interrupts.token());
        code = std::max({code, exit_code_of(report), folder.conclude()});
        junit.add(std::move(report));
    }
    junit.write();
    return interrupts.token().stop_requested() ? ExitCode::interrupted : code;
}

} // namespace usbox
