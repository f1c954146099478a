// The grade command: one suite on each submission of a class.

#include "harness/course/class_times.hpp"
#include "harness/course/lateness.hpp"
#include "harness/course/settlement.hpp"
#include "harness/digest/digest.hpp"
#include "harness/intake/intake.hpp"
#include "harness/load/load.hpp"
#include "harness/os/file.hpp"
#include "harness/runner/evidence.hpp"
#include "harness/runner/skipping.hpp"
#include "harness/score/sheet.hpp"
#include "harness/store/codec.hpp"
#include "harness/suite/gates.hpp"
#include "harness/suite/secret_files.hpp"
#include "harness/suite/selection.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/calibration.hpp"
#include "harness/workflow/class_intake.hpp"
#include "harness/workflow/class_listing.hpp"
#include "harness/workflow/export_folder.hpp"
#include "harness/workflow/gate_notes.hpp"
#include "harness/workflow/graded_files.hpp"
#include "harness/workflow/gradescope_file.hpp"
#include "harness/workflow/gradescope_submission.hpp"
#include "harness/workflow/release_stage.hpp"
#include "harness/workflow/secrets.hpp"
#include "harness/workflow/shards.hpp"
#include "harness/workflow/source_texts.hpp"
#include "harness/workflow/survey.hpp"
#include "harness/workflow/zoned_times.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

namespace usbox {
namespace {

// What a class is graded with.
struct Assignment {
    Suite suite;                    // With the selected tests only.
    std::optional<Package> package; // If the suite is a problem package's.
};

Assignment load_assignment(const GradeRequest& request) {
    Assignment assignment;
    if (std::filesystem::is_directory(request.suite)) {
        assignment.package = load_package(request.suite);
        assignment.suite = assignment.package->suite;
    } else {
        assignment.suite = load_suite(request.suite, {.variables = request.variables, .for_grading = true});
    }
    check_variables(request, {&assignment.suite, 1});
    assignment.suite = select_tests(std::move(assignment.suite), test_filters(request));
    if (assignment.suite.tests.empty()) {
        throw UsageError("no test has that name");
    }
    if (request.gradebook_scale && !assignment.suite.rubric.has_maximum) {
        throw UsageError(
            "the package's scores have no bound, so --gradebook-scale has nothing to scale from");
    }
    return assignment;
}

std::optional<TableFile> read_table(const std::optional<std::string>& file) {
    if (!file) {
        return std::nullopt;
    }
    return TableFile::read(*file);
}

std::vector<std::string> files_built_with_submissions(const Suite& suite) {
    std::vector<std::string> names;
    for (const Program& program : suite.programs) {
        if (program.wanted.empty()) {
            continue;
        }
        for (const auto* files : {&program.sources, &program.files}) {
            for (const Placement& file : *files) {
                names.push_back(visible_line(file.name.filename().native()));
            }
        }
    }
    return names;
}

// At most one of these is there.
struct PlatformTimes {
    std::optional<GradescopeTimes> times;
    std::string problem; // With the metadata.
};

PlatformTimes times_on_gradescope(const GradeRequest& request, const Suite& suite) {
    if (!request.gradescope_metadata || !suite.due) {
        return {};
    }
    const std::string& file = *request.gradescope_metadata;
    if (!std::filesystem::is_regular_file(file)) {
        throw UsageError(fmt::format("--gradescope-metadata: {} is not a file", quote(file)));
    }
    try {
        return {.times =
                    read_gradescope_times(file, os::Contents::of(file).bytes(), *suite.due, host_time_zone)};
    } catch (const InputError& error) {
        return {.problem = headline(error.what())};
    }
}

std::vector<Origin> origins_with(const Downloads& downloads, const std::optional<GradescopeTimes>& times) {
    std::vector<Origin> origins = origins_of(downloads.uploads());
    if (times) {
        origins.front().time = times->submitted;
        origins.front().time_is_utc = times->is_utc;
    }
    return origins;
}

void note_due_date(const PlatformTimes& platform, Findings& findings) {
    if (!platform.problem.empty()) {
        findings.tell(Finding::Kind::lateness,
                      "lateness could not be read from Gradescope's metadata, so no penalty was applied");
        // It may quote the metadata, which holds earlier submissions' results.
        findings.note(Finding::Kind::lateness, platform.problem);
    }
    if (!platform.times) {
        return;
    }
    const GradescopeTimes& times = *platform.times;
    if (times.is_extended) {
        findings.tell(Finding::Kind::lateness, "the due date was extended to " + to_string(times.due));
    } else if (times.platform_due) {
        findings.tell(Finding::Kind::lateness,
                      fmt::format("lateness counts from {}, though Gradescope's due date is {}",
                                  to_string(times.due), to_string(*times.platform_due)));
    }
}

// Gradescope has marking by hand of its own, so there the score is the tests' alone.
std::vector<ManualEntry> manual_entries_for(const GradeRequest& request, const Suite& suite) {
    if (request.gradescope && !request.marks) {
        return {};
    }
    std::vector<ManualEntry> entries;
    for (const Entry& entry : suite.entries) {
        if (entry.is_manual) {
            entries.push_back({.name = entry.name, .most = entry.points.value_or(Points{.numerator = 1})});
        }
    }
    return entries;
}

Terms terms_for(const GradeRequest& request, const Assignment& assignment,
                const std::optional<GradescopeTimes>& times) {
    const bool is_checked = assignment.suite.has_reference || assignment.package;
    Terms terms{.due = times ? times->due : assignment.suite.due,
                .late = assignment.suite.late,
                .is_all_on_time = request.all_on_time,
                .holds_if_suspect = !is_checked && !request.trust_suite,
                .has_starter = find_starter(assignment.suite, request.starter).has_value(),
                .own_files = files_built_with_submissions(assignment.suite),
                .roster = read_table(request.roster),
                .overrides = read_table(request.overrides),
                .manual_entries = manual_entries_for(request, assignment.suite),
                .marks = read_table(request.marks),
                .gradebook = read_table(request.gradebook),
                .gradebook_column = request.gradebook_column,
                .gradebook_scale = request.gradebook_scale};
    if (terms.overrides) {
        terms.zoned_times = zoned_times_in(*terms.overrides, host_time_zone);
    }
    return terms;
}

void check_late_policy(const GradeRequest& request, const Terms& terms, const Enrolment& enrolment) {
    const bool grades_a_class = !request.single && !request.only && !request.list && !request.replay;
    if (grades_a_class && late_policy_reaches_nobody(terms, enrolment)) {
        throw UsageError(
            "the late policy can apply to nobody, since no submission has a time; give the times "
            "in the column submitted of --overrides, or in Moodle's worksheet as --gradebook, or "
            "add --all-on-time if nobody was late");
    }
}

// The maximum does not depend on how the tests go, so it is known before any has run.
Sheet unrun_sheet(const Suite& suite, Isolation mode) {
    ResultsByTest results(suite.tests.size());
    for (std::size_t index = 0; index < results.size(); ++index) {
        const Test& test = suite.tests[index];
        if (reason_for_skip(suite.entries[test.entry], test.name) != nullptr) {
            results[index] = {{.name = test.name, .counts = false}};
        } else if (auto skipped = reason_to_skip(suite, suite.entries[test.entry], {.mode = mode})) {
            results[index] = {std::move(*skipped)};
        }
    }
    return make_sheet(suite.rubric, collect_evidence(suite, {}, std::move(results), {}));
}

class GradeWorkflow final : public Workflow {
public:
    // Resolves the students, and opens the work of those that the request chooses.
    GradeWorkflow(const GradeRequest& request, Assignment assignment, std::unique_ptr<Downloads> downloads)
        : request_(request), assignment_(std::move(assignment)), downloads_(std::move(downloads)),
          platform_(times_on_gradescope(request, assignment_.suite)),
          origins_(origins_with(*downloads_, platform_.times)),
          terms_(terms_for(request, assignment_, platform_.times)),
          settlement_(terms_, origins_, assignment_.suite.name),
          chosen_(choose_submissions(request, settlement_)) {
        settlement_.check_column(assignment_.suite.name);
        check_late_policy(request, terms_, settlement_.enrolment());
        students_ = open_class(assignment_.suite, *downloads_, settlement_, chosen_);
        if (!students_.submissions.empty()) {
            note_due_date(platform_, students_.submissions.front().findings);
        }
        if (origins_.size() > 1 && !request.list) {
            starter_ = starter_digests(assignment_.suite, request.starter);
        }
        if (request.export_folder && !request.list) {
            export_.emplace(*request.export_folder, students_.submissions, request.downloads,
                            output_folder_for(request, assignment_.suite, 1));
        }
    }

    [[nodiscard]] std::string listing() const { return class_listing(assignment_.suite, students_); }

    [[nodiscard]] std::filesystem::path output_folder() const override {
        return output_folder_for(request_, assignment_.suite, 1);
    }

    RunRecord gather(const Context& context) override {
        if (request_.gradescope) {
            gradescope_.emplace(*request_.gradescope, assignment_.suite, late_share());
        }
        SuiteRunner runner(request_, assignment_.suite, context,
                           secrets_of(request_, assignment_.suite, downloads_->unpacked_folder()));
        calibration_ = calibrate_or_give_up(runner, context.interrupt);
        if (runner.modes() && test_filters(request_).empty() && assignment_.suite.rubric.has_maximum) {
            settlement_.check_maximum(unrun_sheet(calibration_.suite, runner.modes()->isolation));
        }
        EventSink listener;
        if (gradescope_) {
            gradescope_->use(calibration_.suite, record_of(runner, {}).heading);
            listener = [&](const Event& event) { gradescope_->on_event(event); };
        }

        std::vector<Evidence> evidence =
            runner.run(calibration_.suite, students_.submissions, runner.options(), listener);
        std::shared_ptr<const Audit> audit;
        if (is_audited()) {
            audit = survey_class(calibration_.suite, students_.submissions, evidence, runner);
        }
        attach_source_texts(students_.sources, evidence);
        if (origins_.size() > 1) {
            attach_bare_digests(students_.submissions, starter_, evidence);
        }
        export_has_failed_ = export_ && !export_->write(evidence, export_notes_);
        RunRecord record = record_of(runner, std::move(evidence));
        note_gates(calibration_.suite, record);
        Report& heading = record.heading;
        heading.audit = std::move(audit);
        std::ranges::copy(students_.notes, std::back_inserter(heading.notes));
        std::ranges::copy(calibration_.notes, std::back_inserter(heading.notes));
        if (assignment_.package) {
            std::ranges::copy(assignment_.package->notes, std::back_inserter(heading.notes));
        }
        heading.released = release_stage();
        if (auto note = note_on_release(heading)) {
            heading.notes.push_back(std::move(*note));
        }
        heading.partial = heading.partial || request_.only || request_.single;
        heading.replay = replay_prefix(request_, replay_words());
        return record;
    }

    [[nodiscard]] std::optional<Shard> shard() const override {
        if (!request_.shard) {
            return std::nullopt;
        }
        // The other shards' work is not opened here, so the downloads stand for it.
        Shard shard = describe_shard(request_, calibration_.suite, terms_);
        shard.submissions = origins_;
        Digest fingerprint;
        fingerprint.add(shard.fingerprint)
            .add(encode(Shard{.submissions = shard.submissions}))
            .add(downloads_->digest(assignment_.suite))
            .add(std::vector(starter_.begin(), starter_.end()));
        shard.fingerprint = fingerprint.finish();
        return shard;
    }

    Settled settle(Report& report) override {
        std::optional<std::string> gradebook;
        if (request_.shard || request_.only) {
            settlement_.settle_part(chosen_, report);
        } else {
            gradebook = settlement_.settle(report);
        }
        if (gradescope_) {
            gradescope_->write(report.sheets.front());
        }
        std::ranges::copy(export_notes_, std::back_inserter(report.notes));
        return {.conclusion = export_has_failed_ ? Conclusion::not_judged : conclusion_of(report),
                .gradebook = std::move(gradebook)};
    }

private:
    // An audit speaks of every fixed test and of a whole class, and only staff read it.
    [[nodiscard]] bool is_audited() const {
        return !request_.gradescope && !request_.only && !request_.single && test_filters(request_).empty();
    }

    [[nodiscard]] Release release_stage() const {
        const auto is_timed = [](const Entry& entry) { return entry.release == Release::after_due; };
        if (request_.release || std::ranges::none_of(assignment_.suite.entries, is_timed)) {
            return request_.release.value_or(Release::now);
        }
        const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
        return stage_reached(terms_, settlement_.enrolment(), settlement_.overrides(),
                             earliest_local_time(now, host_time_zone));
    }

    // Of the one submission that Gradescope hands over.
    [[nodiscard]] Exact late_share() const {
        const Deadline deadline{.due = terms_.due, .policy = terms_.late.value_or(LatePolicy{})};
        return lateness_of(origins_.front(), deadline).share;
    }

    [[nodiscard]] RunRecord record_of(const SuiteRunner& runner, std::vector<Evidence> evidence) const {
        RunRecord record = runner.record(Report::Kind::grade, std::move(evidence), &calibration_.suite);
        record.heading.test_code = hidden_test_code(calibration_.suite);
        return record;
    }

    Calibration calibrate_or_give_up(SuiteRunner& runner, const std::stop_token& interrupt) const {
        if (!runner.modes()) {
            return {.suite = assignment_.suite};
        }
        try {
            if (assignment_.package) {
                return calibrate(assignment_.suite, *assignment_.package, runner, request_.trust_suite);
            }
            Calibration calibration = calibrate(assignment_.suite, runner);
            const bool staff_read_the_notes = !request_.gradescope && !request_.replay;
            if (calibration.suite.has_reference && staff_read_the_notes) {
                calibration.notes = find_free_points(calibration.suite, runner);
            }
            return calibration;
        } catch (const FaultySuite&) {
            if (gradescope_ && !interrupt.stop_requested()) {
                gradescope_->give_up("the autograder failed its own check");
            }
            throw;
        }
    }

    [[nodiscard]] std::vector<std::string> replay_words() const {
        std::vector<std::string> words{"grade", request_.suite};
        words.insert(words.end(), request_.downloads.begin(), request_.downloads.end());
        if (request_.single) {
            words.emplace_back("--single");
        }
        if (request_.all_on_time) {
            words.emplace_back("--all-on-time");
        }
        if (request_.layout) {
            words.push_back(fmt::format("--layout={}", name_of(*request_.layout)));
        }
        // The tables say whose a submission is, and which its files are.
        const auto add = [&](std::string_view option, const std::optional<std::string>& value) {
            if (value) {
                words.push_back(fmt::format("--{}={}", option, *value));
            }
        };
        add("roster", request_.roster);
        add("overrides", request_.overrides);
        add("gradebook", request_.gradebook);
        add("gradebook-column", request_.gradebook_column);
        return words;
    }

    const GradeRequest& request_;
    Assignment assignment_;
    std::unique_ptr<Downloads> downloads_;
    PlatformTimes platform_;
    std::vector<Origin> origins_;
    Terms terms_;
    Settlement settlement_;
    std::vector<std::size_t> chosen_;
    Class students_;                // The chosen ones.
    std::set<std::string> starter_; // The digests of the starter code.
    std::optional<ExportFolder> export_;
    std::vector<std::string> export_notes_; // They are this host's, so no shard carries them to a merge.
    bool export_has_failed_ = false;
    Calibration calibration_;
    std::optional<GradescopeFile> gradescope_;
};

} // namespace

Pipeline prepare(const GradeRequest& request, Observer& observer) {
    if (request.gradescope && request.downloads.size() != 1) {
        throw UsageError("--gradescope takes one submission");
    }
    const bool names_one_submission = request.only || (request.single && request.downloads.size() == 1);
    if (request.keep && !names_one_submission) {
        throw UsageError("--keep takes one submission; choose it with --only");
    }
    if (request.gradebook && request.replay && !request.only) {
        throw UsageError("--replay gives no grades for a --gradebook; choose one submission with --only");
    }
    Assignment assignment = load_assignment(request);
    const IntakeOptions options{.single = request.single,
                                .layout = request.layout,
                                .reads_commits =
                                    assignment.suite.due && !request.all_on_time && !request.gradescope};
    auto downloads = std::make_unique<Downloads>(assignment.suite, request.downloads, options);
    if (downloads->uploads().empty()) {
        observer.on_listing(class_listing(assignment.suite, {.notes = downloads->notes()}));
        if (request.layout && request.layout != Layout::plain) {
            throw UsageError(
                fmt::format("found no submissions with the names that {} gives them; check --layout",
                            name_of(*request.layout)));
        }
        throw UsageError("found no submissions; if the path is one student's work, add --single");
    }
    auto workflow = std::make_unique<GradeWorkflow>(request, std::move(assignment), std::move(downloads));
    if (request.list) {
        observer.on_listing(workflow->listing());
        return {};
    }
    Pipeline pipeline{.modes = request.modes, .junit = request.junit};
    pipeline.workflows.push_back(std::move(workflow));
    return pipeline;
}

} // namespace usbox
