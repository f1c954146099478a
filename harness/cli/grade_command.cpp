#include "harness/cli/console.hpp"
#include "harness/cli/gradescope_file.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/live_terminal.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/intake/intake.hpp"
#include "harness/model/text.hpp"
#include "harness/package/verifier.hpp"
#include "harness/runner/suite_check.hpp"
#include "harness/suite/load.hpp"
#include "reports/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string preview(const Suite& suite, const Class& students) {
    std::string text;
    for (const Submission& submission : students.submissions) {
        text += fmt::format("{}{}{}{}\n", submission.id,
                            submission.name.empty() ? "" : " (" + submission.name + ")",
                            submission.time ? ", " + to_string(*submission.time) : "",
                            submission.marked_late ? ", marked late" : "");
        for (std::size_t index = 0; index < suite.programs.size(); ++index) {
            const Materials& materials = submission.programs[index];
            std::vector<std::string> names;
            std::ranges::transform(materials.files, std::back_inserter(names),
                                   [](const Placement& file) { return visible_line(file.name.native()); });
            if (!suite.programs[index].wanted.empty() && materials.state != Materials::State::unclear) {
                text += fmt::format("    {}: {}{}\n", visible_line(suite.programs[index].name),
                                    fmt::join(names, ", "), materials.reason);
            }
        }
        std::ranges::for_each(submission.notes,
                              [&](const std::string& note) { text += "    note: " + note + "\n"; });
        std::ranges::for_each(submission.reviews, [&](const std::string& review) {
            text += "    needs review: " + review + "\n";
        });
    }
    std::ranges::for_each(students.notes, [&](const std::string& note) { text += "note: " + note + "\n"; });
    return text;
}

Terms terms_for(const GradeCommand& command, const Suite& suite) {
    const auto read = [](const std::optional<std::string>& file) {
        return file ? std::optional(TableFile::read(*file)) : std::nullopt;
    };
    return {.due = suite.due,
            .late = suite.late,
            .holds_if_suspect = !suite.has_reference && !suite.score_tree && !command.trust_suite,
            .roster = read(command.roster),
            .overrides = read(command.overrides),
            .gradebook = read(command.gradebook),
            .gradebook_column = command.gradebook_column,
            .gradebook_scale = command.gradebook_scale};
}

// Those that --only or --shard choose.
std::vector<Submission> chosen_of(const GradeCommand& command, const Class& students) {
    std::vector<Submission> chosen = shard_of(students.submissions, command.shard.value_or(ShardNumber{}));
    std::erase_if(chosen, [&](const Submission& submission) {
        return command.only && id_key(submission.id) != id_key(*command.only);
    });
    if (chosen.empty() && command.only) {
        throw UsageError(fmt::format("no submission has the id {}; --list shows them", quote(*command.only)));
    }
    return chosen;
}

// One call of the command, from its checked inputs to its reports.
class Grading {
public:
    // `package` is null unless `suite` is its own.
    Grading(const GradeCommand& command, Suite& suite, Package* package, const Class& students,
            const Store& store)
        : command_(command), suite_(suite), package_(package), students_(students),
          chosen_(chosen_of(command, students)), terms_(terms_for(command, suite)),
          settlement_(terms_, students.submissions, suite.name), options_(run_options(command)) {
        options_.secrets = suite.secrets;
        options_.secrets.add(store.path().native());
        for (const std::string& download : command.downloads) {
            options_.secrets.add(fs::canonical(download).native());
        }
        for (const auto& file :
             {command.roster, command.overrides, command.gradebook, command.junit, command.gradescope}) {
            if (file) {
                options_.secrets.add(fs::absolute(*file).native());
            }
        }
    }

    ExitCode run(const std::stop_token& interrupt) {
        const Clock::time_point started = Clock::now();
        OutputFolder folder(folder_for(command_, suite_, 1));
        use_folder(options_, command_, folder);
        CombinedJunit junit(command_.junit);
        if (command_.gradescope) {
            gradescope_.emplace(*command_.gradescope, suite_);
        }
        LiveTerminal terminal(command_);
        const EventSink events = [&](const Event& event) {
            if (gradescope_) {
                (*gradescope_)(event);
            }
            folder(event);
            terminal(event);
        };

        Report report = begin();
        if (Sandboxes sandboxes(command_.modes); sandboxes.host) {
            report.modes = sandboxes.host->modes();
            Session session(suite_, *sandboxes.host, options_, interrupt);
            if (const auto code = check_suite(session, report)) {
                return interrupt.stop_requested() ? ExitCode::interrupted
                                                  : give_up("the autograder failed its own check", *code);
            }
            settlement_.check_points_possible(max_score(report.modes->isolation));
            report.sheets = session.run(chosen_, events);
            terminal.erase_progress();
        } else {
            std::ranges::transform(chosen_, std::back_inserter(report.sheets),
                                   [&](const Submission& one) { return sandboxes.refuse(suite_, one); });
        }
        report.elapsed = Clock::now() - started;
        settle(report, folder);
        folder.publish(report);
        if (command_.replay) {
            std::ranges::for_each(report.sheets, [&](const Sheet& sheet) {
                print(failures_text(style_of_stdout(), {}, sheet));
            });
        }
        events(SuiteFinished{report});
        const ExitCode code = std::max(exit_code_of(report), folder.conclude());
        junit.add(std::move(report));
        junit.write();
        return interrupt.stop_requested() ? ExitCode::interrupted : code;
    }

private:
    [[nodiscard]] Report begin() const {
        Report report = begin_report(suite_);
        report.kind = Report::Kind::grade;
        report.notes = students_.notes;
        report.partial = !command_.filters.empty() || command_.replay || command_.only || command_.single;
        std::vector<std::string> words{"grade", command_.suite};
        words.insert(words.end(), command_.downloads.begin(), command_.downloads.end());
        if (command_.single) {
            words.emplace_back("--single");
        }
        report.replay = replay_prefix(command_, words);
        return report;
    }

    // The tables are about the whole class, so a part of it gets only the late policy.
    void settle(Report& report, OutputFolder& folder) const {
        if (command_.shard) {
            folder.store().set_shard(
                Shard{.number = *command_.shard,
                      .fingerprint = fingerprint_of(command_, suite_, students_.submissions, terms_),
                      .report = report,
                      .submissions = students_.submissions,
                      .terms = terms_});
            report.partial = true;
        }
        if (!command_.shard && !command_.only) {
            folder.set_gradebook(settlement_.settle(report));
        } else if (!chosen_.empty()) {
            Settlement({.due = terms_.due, .late = terms_.late}, chosen_, suite_.name).settle(report);
        }
    }

    // Nothing if the class may go ahead.
    std::optional<ExitCode> check_suite(Session& session, Report& report) {
        if (package_ != nullptr) {
            Verifier verifier(*package_, session);
            const auto limit = verifier.settle_time_limit([](const Event&) {});
            if (!limit) {
                print_error("no accepted submission could be run, so there is no time limit; see "
                            "usbox-harness verify");
                return ExitCode::not_judged;
            }
            if (!command_.trust_suite && !verifier.is_solved()) {
                print_error("no accepted submission passes every case here, so nobody was graded; see "
                            "usbox-harness verify, or add --trust-suite");
                return ExitCode::bad_usage;
            }
            report.notes.push_back("the time limit is " + to_string(*limit));
        }
        if (!suite_.has_reference) {
            return std::nullopt;
        }
        const Sheet reference = run_reference(session, suite_);
        if (std::ranges::any_of(reference.tests, &TestResult::falls_short) ||
            reference.grade.score < reference.grade.max_score) {
            print(failures_text(style_of_stdout(), {}, reference));
            print_error("the reference does not get full marks, so nobody was graded");
            return reference.count(Status::error) > 0 ? ExitCode::not_judged : ExitCode::bad_usage;
        }
        if (!command_.gradescope && !command_.replay) {
            std::ranges::move(find_free_points(session), std::back_inserter(report.notes));
        }
        return std::nullopt;
    }

    [[nodiscard]] double max_score(Isolation mode) const {
        // Points do not depend on results, so a sheet without any has them all.
        Sheet blank;
        ResultsByTest results(suite_.tests.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (!suite_.entries[suite_.tests[index].entry].is_for(mode)) {
                results[index] = {{.counts = false}};
            }
        }
        fill_sheet(suite_, std::move(results), {}, blank);
        return blank.grade.max_score;
    }

    [[nodiscard]] ExitCode give_up(const std::string& reason, ExitCode code) const {
        if (gradescope_) {
            gradescope_->give_up(reason);
        }
        return code;
    }

    const GradeCommand& command_;
    Suite& suite_;
    Package* package_;
    const Class& students_;
    std::vector<Submission> chosen_;
    Terms terms_;
    Settlement settlement_;
    RunOptions options_;
    std::optional<GradescopeFile> gradescope_;
};

} // namespace

ExitCode perform(const GradeCommand& command) {
    if (command.gradescope && command.downloads.size() != 1) {
        throw UsageError("--gradescope takes one submission");
    }
    if (command.keep && !command.only && (!command.single || command.downloads.size() > 1)) {
        throw UsageError("--keep takes one submission; choose it with --only");
    }
    const bool is_package = fs::is_directory(command.suite);
    Package package = is_package ? load_package(command.suite)
                                 : Package{.suite = load_suite(command.suite, {.variables = command.variables,
                                                                               .for_grading = true})};
    Suite& suite = package.suite;
    check_variables(command, {&suite, 1});
    select_tests(suite, command);
    if (suite.tests.empty()) {
        throw UsageError("no test has that name");
    }
    Store store;
    const Class students = take_in(suite, command.downloads, command.single, store);
    if (command.list || students.submissions.empty()) {
        print(preview(suite, students));
    }
    if (students.submissions.empty()) {
        throw UsageError("found no submissions; if the path is one student's work, add --single");
    }
    Grading grading(command, suite, is_package ? &package : nullptr, students, store);
    if (command.list) {
        return ExitCode::success;
    }
    const Interrupts interrupts;
    return grading.run(interrupts.token());
}

} // namespace usbox
