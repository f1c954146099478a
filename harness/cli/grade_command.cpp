#include "harness/cli/console.hpp"
#include "harness/cli/gradescope_file.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/cli/suite_options.hpp"
#include "harness/grading/gradebook.hpp"
#include "harness/grading/grades.hpp"
#include "harness/intake/intake.hpp"
#include "harness/model/text.hpp"
#include "harness/os/file.hpp"
#include "harness/runner/suite_check.hpp"
#include "harness/suite/load.hpp"
#include "reports/junit.hpp"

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

// One call of the command, from its checked inputs to its reports.
class Grading {
public:
    Grading(const GradeCommand& command, Suite& suite, const Class& students, const Store& store)
        : command_(command), suite_(suite), students_(students),
          out_(command.out.value_or(fs::path(default_out) / file_name_for(suite.name))),
          options_{.workers = command.workers,
                   .logs = command.logs,
                   .cache_folder = out_ / ".builds",
                   .secrets = suite.secrets} {
        read_tables();
        options_.secrets.insert(options_.secrets.end(), {fs::absolute(out_), store.path()});
        std::ranges::transform(command.downloads, std::back_inserter(options_.secrets),
                               [](const std::string& path) { return fs::canonical(path); });
        for (const auto& file :
             {command.roster, command.overrides, command.gradebook, command.junit, command.gradescope}) {
            if (file) {
                options_.secrets.push_back(fs::absolute(*file));
            }
        }
    }

    ExitCode run(const std::stop_token& interrupt) {
        const Clock::time_point started = Clock::now();
        OutputFolder folder(out_);
        if (command_.junit) {
            require_writable(*command_.junit);
        }
        if (command_.gradescope) {
            gradescope_.emplace(*command_.gradescope, suite_);
        }
        TerminalReporter terminal(print, style_of_stdout());
        const EventSink events = [&](const Event& event) {
            if (gradescope_) {
                (*gradescope_)(event);
            }
            folder(event);
            terminal(event);
        };

        Report report = begin_report(suite_);
        report.graded = true;
        report.notes = students_.notes;
        if (Sandboxes sandboxes(command_.modes); sandboxes.host) {
            report.modes = sandboxes.host->modes();
            Session session(suite_, *sandboxes.host, options_, interrupt);
            if (const auto code = check_suite(session, terminal, report)) {
                return interrupt.stop_requested() ? ExitCode::interrupted
                                                  : give_up("the autograder failed its own check", *code);
            }
            check_points_possible(report.modes->isolation);
            report.sheets = session.run(students_.submissions, events);
        } else {
            for (const Submission& submission : students_.submissions) {
                report.sheets.push_back(sandboxes.refuse(suite_, submission));
            }
        }

        if (!suite_.has_reference && !command_.trust_suite) {
            hold_if_suspect(report);
        }
        settle_grades(suite_, students_.submissions, rulings_, report);
        if (gradebook_) {
            folder.write("gradebook.csv", gradebook_->filled_in(report.sheets, report.notes));
        }
        report.elapsed = Clock::now() - started;
        events(SuiteFinished{report});
        if (command_.junit) {
            os::replace_file(fs::weakly_canonical(fs::absolute(*command_.junit)), junit_xml({&report, 1}));
        }
        const bool all_graded = std::ranges::all_of(
            report.sheets, [](const Sheet& sheet) { return sheet.grade.score.has_value(); });
        return std::max({folder.conclude(), all_graded ? ExitCode::success : ExitCode::not_judged,
                         interrupt.stop_requested() ? ExitCode::interrupted : ExitCode::success});
    }

private:
    void read_tables() {
        if (command_.roster) {
            rulings_.roster = read_roster(Table::read(*command_.roster));
        }
        std::vector<std::string> known;
        std::vector<std::string> gradebook_ids;
        std::map<std::string, std::string> spellings;
        for (const Submission& submission : students_.submissions) {
            if (const auto [other, is_new] = spellings.emplace(id_key(submission.id), submission.id);
                !is_new) {
                throw UsageError(
                    fmt::format("the submissions {} and {} could be one student's; rename or remove one",
                                other->second, submission.id));
            }
            known.push_back(submission.id);
            if (!rulings_.roster.contains(id_key(submission.id))) {
                gradebook_ids.push_back(submission.id);
            }
        }
        for (const auto& [key, line] : rulings_.roster) {
            known.insert(known.end(), {line.id, line.group});
            gradebook_ids.push_back(line.gradebook_id.empty() ? line.id : line.gradebook_id);
        }
        if (command_.gradebook) {
            gradebook_.emplace(Table::read(*command_.gradebook), gradebook_ids, command_.gradebook_column,
                               suite_.name);
            std::ranges::move(gradebook_->ids(), std::back_inserter(known));
        }
        if (command_.overrides) {
            rulings_.overrides = read_overrides(Table::read(*command_.overrides), known);
        }
    }

    // Nothing if the class may go ahead.
    std::optional<ExitCode> check_suite(Session& session, const TerminalReporter& terminal, Report& report) {
        if (!suite_.has_reference) {
            return std::nullopt;
        }
        const Sheet reference = run_reference(session, suite_);
        if (std::ranges::any_of(reference.tests, &TestResult::falls_short)) {
            print(terminal.failures_of(reference));
            print_error("the reference does not get full marks, so nobody was graded");
            return reference.count(Status::error) > 0 ? ExitCode::not_judged : ExitCode::bad_usage;
        }
        if (!command_.gradescope) {
            std::ranges::move(find_free_points(session), std::back_inserter(report.notes));
        }
        return std::nullopt;
    }

    void check_points_possible(Isolation mode) {
        const auto possible = gradebook_ ? gradebook_->points_possible() : std::nullopt;
        if (command_.gradebook_scale && !possible) {
            gradebook_->refuse("does not say its points possible, so grades cannot be scaled to them");
        }
        // Points do not depend on results, so a sheet without any has them all.
        Sheet blank;
        ResultsByTest results(suite_.tests.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (!suite_.entries[suite_.tests[index].entry].is_for(mode)) {
                results[index] = {{.counts = false}};
            }
        }
        fill_sheet(suite_, std::move(results), {}, blank);
        if (command_.gradebook_scale) {
            rulings_.scale_to = possible;
        } else if (possible && rounded(*possible) != blank.grade.max_score) {
            gradebook_->refuse(
                fmt::format("is out of {}, but the suite is out of {}; change one, or add --gradebook-scale",
                            rounded(*possible), blank.grade.max_score));
        }
    }

    [[nodiscard]] ExitCode give_up(const std::string& reason, ExitCode code) const {
        if (gradescope_) {
            gradescope_->give_up(reason);
        }
        return code;
    }

    const GradeCommand& command_;
    Suite& suite_;
    const Class& students_;
    fs::path out_;
    RunOptions options_;
    Rulings rulings_;
    std::optional<Gradebook> gradebook_;
    std::optional<GradescopeFile> gradescope_;
};

} // namespace

ExitCode perform(const GradeCommand& command) {
    if (command.gradescope && command.downloads.size() != 1) {
        throw UsageError("--gradescope takes one submission");
    }
    Suite suite = load_suite(command.suite, {.variables = command.variables, .for_grading = true});
    check_variables(command, {&suite, 1});
    select_tests(suite, command.filters);
    if (suite.tests.empty()) {
        throw UsageError("no test matches --filter");
    }
    Store store;
    const Class students = take_in(suite, command.downloads, command.single, store);
    if (command.list || students.submissions.empty()) {
        print(preview(suite, students));
    }
    if (students.submissions.empty()) {
        throw UsageError("found no submissions; if the path is one student's work, add --single");
    }
    Grading grading(command, suite, students, store);
    if (command.list) {
        return ExitCode::success;
    }
    const Interrupts interrupts;
    return grading.run(interrupts.token());
}

} // namespace usbox
