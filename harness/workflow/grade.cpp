// The grade command: one suite on each submission of a class.

#include "harness/course/lateness.hpp"
#include "harness/course/settlement.hpp"
#include "harness/digest/digest.hpp"
#include "harness/intake/intake.hpp"
#include "harness/intake/time_zone.hpp"
#include "harness/load/load.hpp"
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
#include "harness/workflow/class_terms.hpp"
#include "harness/workflow/export_folder.hpp"
#include "harness/workflow/gate_notes.hpp"
#include "harness/workflow/graded_files.hpp"
#include "harness/workflow/gradescope_file.hpp"
#include "harness/workflow/platform_times.hpp"
#include "harness/workflow/release_stage.hpp"
#include "harness/workflow/secrets.hpp"
#include "harness/workflow/shards.hpp"
#include "harness/workflow/source_texts.hpp"
#include "harness/workflow/survey.hpp"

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
          origins_(origins_with(origins_of(downloads_->uploads()), platform_.times)),
          terms_(terms_for(request, assignment_.suite, assignment_.package.has_value(), platform_.times)),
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
        if (auto note = note_on_secret_points(assignment_.suite)) {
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
