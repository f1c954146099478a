// The verify command: each problem package on its own example submissions.

#include "harness/text/glob.hpp"
#include "harness/workflow/promises.hpp"
#include "harness/workflow/secrets.hpp"
#include "harness/workflow/source_texts.hpp"
#include "harness/workflow/verifier.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Keeps the examples that a filter names, and those that the time limit follows from.
Package select_examples(Package package, std::span<const std::string> filters) {
    if (filters.empty()) {
        return package;
    }
    const auto is_named = [&](const Example& example) {
        const std::string& path = example.submission.origin.id;
        return std::ranges::any_of(filters, [&](const std::string& filter) {
            return names_case(filter, path) || matches_within(filter, path);
        });
    };
    const bool needs_a_limit = !package.timing.limit && std::ranges::any_of(package.examples, is_named);
    std::erase_if(package.examples, [&](const Example& example) {
        const bool sets_the_limit =
            needs_a_limit && std::ranges::any_of(example.promises, &Promise::bounds_below);
        return !is_named(example) && !sets_the_limit;
    });
    return package;
}

std::vector<Package> load_packages(const VerifyRequest& request) {
    std::vector<Package> packages;
    std::set<std::string> names;
    for (const std::string& path : request.packages) {
        Package package = select_examples(load_package(path), request.filters);
        if (package.examples.empty()) {
            throw UsageError(fmt::format("{} has no example submission to verify", path));
        }
        if (!names.insert(package.suite.name).second) {
            throw UsageError(fmt::format("two packages are called {}", package.suite.name));
        }
        packages.push_back(std::move(package));
    }
    return packages;
}

std::string list_examples(std::span<const Package> packages) {
    std::string text;
    for (const Package& package : packages) {
        for (const Example& example : package.examples) {
            text += fmt::format("{}: {}\n", package.suite.name, example.submission.origin.id);
        }
    }
    return text;
}

class VerifyWorkflow final : public Workflow {
public:
    // It verifies `package`, which is one of `packages`, and keeps the secrets of all.
    VerifyWorkflow(const VerifyRequest& request, std::shared_ptr<const std::vector<Package>> packages,
                   const Package& package)
        : request_(request), packages_(std::move(packages)), package_(package) {}

    [[nodiscard]] std::filesystem::path output_folder() const override {
        return output_folder_for(request_, package_.suite, packages_->size());
    }

    RunRecord gather(const Context& context) override {
        // Without a sandbox there is no promise to report on.
        context.sandboxes.require();
        SuiteRunner runner(request_, package_.suite, context, secrets_of(request_, *packages_));
        Verifier verifier(package_, package_.suite, runner, Verifier::Events::shown);
        time_limit_ = verifier.find_time_limit();
        RunRecord record = runner.record(Report::Kind::verify, verifier.run_all());
        record.heading.notes = package_.notes;
        // Its filters choose examples, each of which is verified in full.
        record.heading.partial = false;
        was_interrupted_ = context.interrupt.stop_requested();
        return record;
    }

    [[nodiscard]] Sheet score(const Rubric& /*rubric*/, Evidence evidence,
                              const Marks& /*marks*/) const override {
        const auto example = std::ranges::find_if(package_.examples, [&](const Example& candidate) {
            return candidate.submission.origin.id == evidence.id;
        });
        attach_example_texts(example->submission, evidence);
        return hold_to_promises(package_, *example, time_limit_.value_or(Verifier::generous_limit),
                                std::move(evidence));
    }

    Settled settle(Report& report) override {
        if (!time_limit_ && report.count(Status::failed) == 0 && !was_interrupted_) {
            report.sheets.front().findings.hold(
                Finding::Kind::suite,
                "no submission that must pass could be run here, so there is no time limit");
        }
        return {conclusion_of(report)};
    }

private:
    const VerifyRequest& request_;
    std::shared_ptr<const std::vector<Package>> packages_;
    const Package& package_;
    std::optional<Duration> time_limit_;
    bool was_interrupted_ = false;
};

} // namespace

Pipeline prepare(const VerifyRequest& request, Observer& observer) {
    const auto packages = std::make_shared<const std::vector<Package>>(load_packages(request));
    if (request.list) {
        observer.on_listing(list_examples(*packages));
        return {};
    }
    Pipeline pipeline{.modes = request.modes, .junit = request.junit};
    for (const Package& package : *packages) {
        pipeline.workflows.push_back(std::make_unique<VerifyWorkflow>(request, packages, package));
    }
    return pipeline;
}

} // namespace usbox
