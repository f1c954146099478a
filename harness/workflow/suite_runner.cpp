#include "harness/workflow/suite_runner.hpp"

#include "harness/runner/evidence.hpp"
#include "harness/score/sheet.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/test_info.hpp"

namespace usbox {
namespace {

namespace fs = std::filesystem;

RunOptions options_for(const SuiteRequest& request, const Context& context) {
    RunOptions options{.workers = request.workers,
                       .has_failed = context.has_failed,
                       .logs = request.logs,
                       .announces_work = context.observer.shows_progress(),
                       .reuse = request.reuse,
                       .store = &context.folder.store()};
    if (request.replay) {
        // Only the last test's working folder is kept. With one worker that is the one asked for.
        options.workers = 1;
        options.logs = true;
    }
    if (request.keep) {
        options.keep_folder = context.folder.path() / "work";
    }
    return options;
}

fs::path cache_folder_for(const SuiteRequest& request, const OutputFolder& folder) {
    return fs::absolute(request.replay ? folder.path().parent_path() : folder.path());
}

Report heading_for(const SuiteRequest& request, const Suite& suite) {
    Report heading{.suite = suite.name,
                   .file = visible_line(fs::proximate(suite.file).native()),
                   .scored = suite.scored,
                   .started = std::chrono::system_clock::now()};
    heading.partial = !test_filters(request).empty() || !request.tags.empty() || !request.excluded.empty() ||
                      !request.excluded_tags.empty();
    for (const Entry& entry : suite.entries) {
        heading.entries.push_back(entry.name);
        heading.entry_lines.push_back(entry.line);
        heading.entry_releases.push_back(entry.release);
    }
    return heading;
}

} // namespace

fs::path output_folder_for(const SuiteRequest& request, const Suite& suite, std::size_t suite_count) {
    const fs::path folder = results_folder(request, suite, suite_count);
    return request.replay ? folder / "replay" : folder;
}

SuiteRunner::SuiteRunner(const SuiteRequest& request, const Suite& suite, const Context& context,
                         const PathSet& secrets)
    : suite_(suite), context_(context), cache_folder_(cache_folder_for(request, context.folder)),
      options_(options_for(request, context)), heading_(heading_for(request, suite)), started_(Clock::now()) {
    if (Host* host = context.sandboxes.find(context.observer)) {
        heading_.modes = host->modes();
        session_.emplace(suite, *host, secrets, cache_folder_ / ".builds", context.interrupt);
    }
    const fs::path repeated = context.folder.path().parent_path();
    if (request.replay && fs::exists(repeated / ResultStore::file_name)) {
        repeated_store_.emplace(repeated, false);
    }
}

std::vector<Evidence> SuiteRunner::run(const Suite& suite, std::span<const Submission> submissions,
                                       const RunOptions& options, const EventSink& listener) {
    const bool is_class = !submissions.empty() && submissions.front().is_one_of_many();
    const auto pass_on = [&](const Event& event) {
        if (listener) {
            listener(event);
        }
        if (const auto* logged = std::get_if<TestLogged>(&event)) {
            context_.folder.write_log(*logged);
        }
        context_.observer.on_event(event);
        if (const auto* finished = std::get_if<SubmissionFinished>(&event); finished != nullptr && is_class) {
            const Sheet so_far = make_sheet(suite.rubric, finished->evidence);
            context_.observer.on_event(SheetFinished{so_far});
        }
    };
    std::vector<Evidence> evidence = run_in_session(suite, submissions, options, pass_on);
    context_.observer.on_pause();
    return evidence;
}

std::vector<Evidence> SuiteRunner::run_quietly(const Suite& suite, std::span<const Submission> submissions,
                                               const RunOptions& options) {
    return run_in_session(suite, submissions, options, [](const Event&) {});
}

std::vector<Evidence> SuiteRunner::run_in_session(const Suite& suite, std::span<const Submission> submissions,
                                                  const RunOptions& options, const EventSink& events) {
    if (session_) {
        return session_->run(suite, submissions, options, events);
    }
    std::vector<Evidence> evidence;
    evidence.reserve(submissions.size());
    for (const Submission& submission : submissions) {
        evidence.push_back(unjudged_evidence(suite, submission, context_.sandboxes.refusal()));
    }
    return evidence;
}

RunRecord SuiteRunner::record(Report::Kind kind, std::vector<Evidence> evidence,
                              const Suite* calibrated) const {
    RunRecord record{.heading = heading_, .rubric = suite_.rubric, .evidence = std::move(evidence)};
    record.heading.kind = kind;
    if (session_) {
        if (!session_->has_used_warm_starts()) {
            record.heading.modes.value().startup = Startup::cold;
        }
        const Suite& as_run = calibrated != nullptr ? *calibrated : suite_;
        record.heading.test_info = describe_tests(as_run, session_->fixed_files(), kind);
        record.heading.notes = notes_on_generators(as_run);
        if (auto note = note_on_cleaning(suite_, session_->fixed_files())) {
            record.heading.notes.push_back(std::move(*note));
        }
    }
    record.heading.elapsed = Clock::now() - started_;
    return record;
}

} // namespace usbox
