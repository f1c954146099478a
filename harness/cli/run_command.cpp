#include "harness/cli/baseline_gate.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/live_terminal.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"
#include "harness/runner/session.hpp"
#include "harness/suite/load.hpp"

#include <algorithm>
#include <future>
#include <utility>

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

// One suite's mounts must not show another's answers or results either, so this takes the secrets of all.
RunOptions options_for(const RunCommand& command, std::vector<Suite>& suites) {
    RunOptions options = run_options(command);
    options.fail_fast = command.fail_fast;
    options.update_expected = command.update_expected;
    options.repeat = command.repeat;
    for (Suite& suite : suites) {
        options.secrets.add(fs::absolute(folder_for(command, suite, suites.size())).native());
        options.secrets.add(std::exchange(suite.secrets, {}));
    }
    for (const auto& file : {command.junit, command.baseline}) {
        if (file) {
            options.secrets.add(fs::absolute(*file).native());
        }
    }
    return options;
}

void list_tests(const RunCommand& command, std::span<const Suite> suites) {
    std::string names;
    for (const Suite& suite : suites) {
        for (const Test& test : suite.tests) {
            names += (command.suites.size() > 1 ? visible_line(suite.name) + ": " : "") +
                     visible_line(test.name) + "\n";
        }
    }
    print(names);
}

// One call of the command, from its selected tests to its reports.
class Running {
public:
    Running(const RunCommand& command, std::vector<Suite> suites)
        : command_(command), suites_(std::move(suites)), options_(options_for(command, suites_)) {
        if (command.baseline && suites_.size() > 1) {
            throw UsageError("--baseline takes one suite");
        }
        if (command.baseline) {
            gate_.emplace(command, suites_.front());
        }
        std::ranges::for_each(suites_, [&](Suite& suite) { select_tests(suite, command); });
        std::erase_if(suites_, [](const Suite& suite) { return suite.tests.empty(); });
        if (suites_.empty()) {
            throw UsageError("no test matches; --list shows their names");
        }
        for (Suite& suite : command.shard ? std::span(suites_) : std::span<Suite>()) {
            fingerprints_[suite.name] = fingerprint_of(command, suite, {}, {});
            keep_shard(suite, *command.shard);
        }
    }

    [[nodiscard]] const std::vector<Suite>& suites() const { return suites_; }

    ExitCode run(const std::stop_token& interrupt) {
        // Most of setting these up is waiting for the first box.
        auto pending =
            std::async(std::launch::async, [&] { return std::make_unique<Sandboxes>(command_.modes); });
        std::vector<OutputFolder> folders;
        folders.reserve(suites_.size());
        for (const Suite& suite : suites_) {
            folders.emplace_back(folder_for(command_, suite, command_.suites.size()));
        }
        CombinedJunit junit(command_.junit);
        const std::unique_ptr<Sandboxes> sandboxes = pending.get();
        ExitCode code = ExitCode::success;
        for (std::size_t index = 0; index < suites_.size(); ++index) {
            options_.has_failed = code != ExitCode::success;
            LiveTerminal terminal(command_);
            Report report = run_suite(suites_[index], *sandboxes, folders[index], terminal, interrupt);
            ExitCode own = exit_code_of(report);
            if (gate_) {
                const ExitCode verdict =
                    gate_->judge(suites_[index], report) ? ExitCode::failure : ExitCode::success;
                own = own == ExitCode::not_judged ? own : verdict;
            }
            folders[index].publish(report);
            terminal(SuiteFinished{report});
            code = std::max({code, own, folders[index].conclude()});
            junit.add(std::move(report));
        }
        junit.write();
        return interrupt.stop_requested() ? ExitCode::interrupted : code;
    }

private:
    Report run_suite(const Suite& suite, Sandboxes& sandboxes, OutputFolder& folder, LiveTerminal& terminal,
                     const std::stop_token& interrupt) {
        const Clock::time_point started = Clock::now();
        Report report = begin_report(suite);
        report.replay = replay_prefix(command_, {"run", fs::proximate(suite.file)});
        report.partial = !command_.filters.empty() || command_.replay;
        if (sandboxes.host) {
            use_folder(options_, command_, folder);
            report.modes = sandboxes.host->modes();
            report.sheets = Session(suite, *sandboxes.host, options_, interrupt)
                                .run({&suite.reference, 1}, [&](const Event& event) {
                                    folder(event);
                                    terminal(event);
                                });
            terminal.erase_progress();
            if (gate_) {
                gate_->confirm_growth(suite, *sandboxes.host, options_, interrupt, report.sheets.front());
            }
        } else {
            report.sheets = {sandboxes.refuse(suite, suite.reference)};
        }
        report.elapsed = Clock::now() - started;
        if (command_.shard) {
            folder.store().set_shard(Shard{
                .number = *command_.shard, .fingerprint = fingerprints_.at(suite.name), .report = report});
            report.partial = true;
        }
        return report;
    }

    const RunCommand& command_;
    std::vector<Suite> suites_;
    RunOptions options_;
    std::optional<BaselineGate> gate_;
    std::map<std::string, std::string> fingerprints_;
};

} // namespace

ExitCode perform(const RunCommand& command) {
    auto suites = load_suites(command);
    if (!suites) {
        return ExitCode::bad_usage;
    }
    check_names(*suites);
    check_variables(command, *suites);
    Running running(command, std::move(*suites));
    if (command.list) {
        list_tests(command, running.suites());
        return ExitCode::success;
    }
    const Interrupts interrupts;
    return running.run(interrupts.token());
}

} // namespace usbox
