#include "harness/cli/suite_options.hpp"

#include "harness/cli/console.hpp"
#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"
#include "harness/os/file.hpp"
#include "harness/runner/digest.hpp"
#include "harness/store/codec.hpp"
#include "reports/junit.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

std::filesystem::path folder_for(const SuiteOptions& options, const Suite& suite, std::size_t count) {
    const std::filesystem::path folder =
        options.out && count == 1
            ? std::filesystem::path(*options.out)
            : std::filesystem::path(options.out.value_or("usbox-out")) / file_name_for(suite.name);
    return options.replay ? folder / "replay" : folder;
}

RunOptions run_options(const SuiteOptions& options) {
    // Only the last test's working folder is kept, and that is the one asked for, which needs the others.
    return {.workers = options.replay ? 1 : options.workers,
            .logs = options.logs || options.replay,
            .announces_work = style_of_stdout().interactive,
            .reuse = options.reuse};
}

void use_folder(RunOptions& run, const SuiteOptions& options, OutputFolder& folder) {
    const std::filesystem::path results =
        std::filesystem::absolute(options.replay ? folder.path().parent_path() : folder.path());
    run.store = &folder.store();
    run.keep_folder = options.keep ? std::optional(folder.path() / "work") : std::nullopt;
    run.cache_folder = results / ".builds";
    run.secrets.add(results.native());
}

void select_tests(Suite& suite, const SuiteOptions& options) {
    std::string exact;
    for (const char character : options.replay.value_or("")) {
        exact += std::string_view("*?[\\").find(character) != std::string_view::npos
                     ? std::string{'\\', character}
                     : std::string{character};
    }
    select_tests(suite, options.replay ? std::vector{exact} : options.filters);
}

std::string replay_prefix(const SuiteOptions& options, const std::vector<std::string>& words) {
    std::string command = shell_word(options.program);
    const auto add = [&](const std::string& word) { command += " " + shell_word(word); };
    std::ranges::for_each(words, add);
    for (const auto& [name, value] : options.variables) {
        add(fmt::format("--set={}={}", name, value));
    }
    if (options.modes.isolation) {
        add(fmt::format("--isolation={}", name_of(*options.modes.isolation)));
    }
    if (options.modes.accounting != AccountingChoice::automatic) {
        add(fmt::format("--accounting={}", name_of(options.modes.accounting)));
    }
    if (options.out && !options.shard) {
        add("--out=" + *options.out);
    }
    return command;
}

std::string fingerprint_of(const SuiteOptions& options, const Suite& suite,
                           std::span<const Submission> submissions, const Terms& terms) {
    Digest digest;
    digest.add_trusted(suite.file)
        .add(encode(Shard{.submissions = {submissions.begin(), submissions.end()}, .terms = terms}));
    for (const auto& [name, value] : options.variables) {
        digest.add(name).add(value);
    }
    for (const Test& test : suite.tests) {
        digest.add(test.name).add(data_digest(suite, test));
    }
    digest.add(rules_digest(suite));
    const auto add_files = [&](const Submission& submission) {
        std::ranges::for_each(submission.programs,
                              [&](const Materials& materials) { digest.add(materials.files); });
    };
    add_files(suite.reference);
    std::ranges::for_each(submissions, add_files);
    return digest.finish();
}

ExitCode exit_code_of(const Report& report) {
    if (report.count(Status::error) > 0 ||
        std::ranges::any_of(report.sheets, [](const Sheet& sheet) { return !sheet.reviews.empty(); })) {
        return ExitCode::not_judged;
    }
    return report.kind != Report::Kind::grade && report.count(Status::failed) > 0 ? ExitCode::failure
                                                                                  : ExitCode::success;
}

CombinedJunit::CombinedJunit(std::optional<std::string> path) : path_(std::move(path)) {
    if (path_) {
        require_writable(*path_);
    }
}

void CombinedJunit::add(Report report) {
    if (path_) {
        reports_.push_back(std::move(report));
    }
}

void CombinedJunit::write() const {
    if (path_) {
        os::replace_file(std::filesystem::weakly_canonical(std::filesystem::absolute(*path_)),
                         junit_xml(reports_));
        print(fmt::format("{}{}\n", margin, visible_line(*path_)));
    }
}

void check_variables(const SuiteOptions& options, std::span<const Suite> suites) {
    std::vector<std::string_view> variables;
    for (const Suite& suite : suites) {
        variables.insert(variables.end(), suite.variables.begin(), suite.variables.end());
    }
    for (const auto& [name, value] : options.variables) {
        if (std::ranges::count(variables, name) == 0) {
            throw UsageError(
                fmt::format("--set: no suite has the variable {}{}", quote(name), advice(name, variables)));
        }
    }
}

Sandboxes::Sandboxes(const ModeChoice& choice) {
    try {
        host.emplace(choice);
    } catch (const Unavailable& unavailable) {
        print_error(unavailable);
        refusal = visible_line(fmt::format("no sandbox: {}", unavailable.what()));
    }
}

Sheet Sandboxes::refuse(const Suite& suite, const Submission& submission) const {
    Sheet sheet{.id = submission.id,
                .name = submission.name,
                .notes = submission.notes,
                .reviews = submission.reviews};
    fill_sheet(suite, ResultsByTest(suite.tests.size()),
               {.status = Status::error, .verdict = Verdict::harness_error, .message = refusal}, sheet);
    return sheet;
}

} // namespace usbox
