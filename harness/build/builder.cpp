#include "harness/build/builder.hpp"

#include "harness/build/build_account.hpp"
#include "harness/build/build_cache.hpp"
#include "harness/build/build_run.hpp"
#include "harness/build/entry_point.hpp"
#include "harness/build/first_builds.hpp"
#include "harness/build/precompiler.hpp"
#include "harness/build/sanitizer.hpp"
#include "harness/digest/digest.hpp"
#include "harness/os/directory.hpp"
#include "harness/suite/suite.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Above this, a link is much cheaper than a copy for each run.
constexpr std::uintmax_t link_threshold = 64 << 10;

// Says in the result what the build printed, and why it failed if it did.
void account_for(std::string_view printed, Build& build) {
    const Recipe& recipe = build.recipe;
    std::deque<os::Contents> texts;
    std::vector<BuildFile> files;
    for (const Placement& file : recipe.files) {
        // Of a build that printed nothing, only `void main` is looked for.
        const bool is_needed = !printed.empty() || file.name.extension() == ".c";
        if (file.kind != Placement::Kind::folder && is_needed) {
            files.push_back({.name = file.name,
                             .text = texts.emplace_back(os::Contents::of(file.source)).bytes(),
                             .is_secret = recipe.program->secret_files.contains(file.name)});
        }
    }
    // The suite's command is as secret as the files that it builds.
    std::string command;
    if (build.result.hidden) {
        command = fmt::format("{}", fmt::join(fill_words(recipe.build->words, {}), " "));
        files.push_back({.text = command, .is_secret = true});
    }
    account_for_build(printed, files, build.result);
}

// A shell or make reports a tool that is not there just as it reports one that failed.
void check_for_missing_tool(std::string_view log, const Stage& stage, const Command& command) {
    static const Pattern not_found(
        R"(^(?:make(?:\[\d+\])?|(?:/bin/)?(?:ba)?sh: (?:line )?\d+): (?:exec: )?((?:/[\w.+-]+)+|[\w.+-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)$)");
    if (const auto tool = not_found.capture(log);
        tool && log.find("No rule to make target") == std::string_view::npos) {
        if (!stage.view()->shows(stage.locate(*tool, command)) && tool->starts_with('/') &&
            !tool->starts_with("/box/") && !tool->starts_with("/tmp/")) {
            throw std::runtime_error(fmt::format("the build needs {}, which is not installed", *tool));
        }
    }
}

// The message is the harness's own, so anyone may read it.
void fail(Build& build, std::string message) {
    build.result.verdict = Verdict::build_error;
    build.result.mistake = {.text = message};
    build.result.message = std::move(message);
}

// What the build did not find in its working folder, but left there.
std::vector<Placement> made_by(const Build& build) {
    std::set<fs::path> given;
    for (const Placement& file : build.recipe.files) {
        given.insert(file.name);
    }
    std::vector<Placement> made;
    std::ranges::copy_if(build.files, std::back_inserter(made),
                         [&](const Placement& file) { return !given.contains(file.name); });
    return made;
}

void check_products(Build& build) {
    const Recipe& recipe = build.recipe;
    if (recipe.program->is_run && !recipe.run->words.empty() && recipe.run->words.front().is_fixed()) {
        const std::string first = recipe.run->words.front().fill();
        if (first.starts_with("./") &&
            std::ranges::count(build.files, fs::path(first).lexically_normal(), &Placement::name) == 0) {
            fail(build, fmt::format("the build ended well, but made no {}", visible_line(first)));
            return;
        }
    }
    std::vector<Placement> made = made_by(build);
    if (!recipe.program->sanitizers.empty() && !recipe.is_only_checked) {
        require_instrumented(made, recipe.program->sanitizers);
    }
    std::erase_if(made, [&](const Placement& file) {
        if (file.kind == Placement::Kind::folder || fs::file_size(file.source) <= link_threshold) {
            return true;
        }
        // A run may want to write to a file of data.
        const bool is_program =
            (fs::status(file.source).permissions() & fs::perms::owner_exec) != fs::perms::none;
        return !is_program &&
               !any_language_lists(recipe.languages, &Language::libraries, file.name.extension().native());
    });
    for (Placement& file : made) {
        file.kind = Placement::Kind::link;
    }
    build.files = overlay(std::move(build.files), made);
}

std::string key_for(const Recipe& recipe, const Stage& stage, const Command& command, const Worker& worker) {
    Digest digest;
    digest.add(recipe.files);
    // The temporary folder has a new name for each box in some modes.
    const std::string& temporary = worker.box().paths().temporary;
    for (const auto* words : {&command.arguments, &command.environment}) {
        digest.add(std::to_string(words->size()));
        for (const std::string& word : *words) {
            const auto at = word.find(temporary);
            digest.add(word.substr(0, at))
                .add(at != std::string::npos ? word.substr(at + temporary.size()) : "");
        }
    }
    for (const Sanitizer sanitizer : recipe.program->sanitizers) {
        digest.add(name_of(sanitizer));
    }
    digest.add(describe(recipe.program->limits));
    // A build may fail under one isolation alone, and whoever asks for cold builds is to get no warm one.
    digest.add(name_of(worker.host().modes().isolation)).add(name_of(worker.host().modes().startup));
    if (recipe.language != nullptr && recipe.language->prebuild) {
        digest.add(fill_words(recipe.language->prebuild->words, {}));
    }

    digest.add_identity(command.program.starts_with('/') ? command.program : "");
    std::vector<std::string> tools = recipe.build->tools;
    if (recipe.language != nullptr && !recipe.program->build) {
        std::ranges::copy(recipe.language->tools, std::back_inserter(tools));
    }
    for (const std::string& tool : tools) {
        digest.add_identity(stage.locate(tool, command));
    }
    return digest.add(stage.identity()).finish();
}

BuildOutcome run_quickest(const BuildRun& run, Precompiler& precompiler, WarmJavac& javac) {
    if (auto outcome = run.with_precompiled_headers(precompiler)) {
        return std::move(*outcome);
    }
    if (auto outcome = run.with_warm_javac(javac)) {
        return std::move(*outcome);
    }
    BuildOutcome outcome = run.plainly();
    run.worker.review(outcome.has_failed());
    return outcome;
}

void record(BuildOutcome outcome, Build& build) {
    build.result.wall = outcome.wall;
    build.result.log = std::move(outcome.log);
    if (outcome.has_failed()) {
        fail(build, std::move(outcome.failure));
        if (!outcome.printed.empty()) {
            account_for(outcome.printed, build);
        }
        return;
    }
    build.files = std::move(outcome.files);
    account_for(build.result.log, build);
    check_products(build);
}

} // namespace

struct Builder::Shortcuts {
    BuildCache cache;
    FirstBuilds first_builds;
    Precompiler precompiler;
    WarmJavac javac;
};

Builder::Builder(Host& host, Stages& stages, const fs::path& suite_folder, fs::path cache_folder,
                 std::stop_token interrupt)
    : host_(host), stages_(stages), suite_folder_(suite_folder),
      shortcuts_(new Shortcuts{.cache = BuildCache(std::move(cache_folder)),
                               .precompiler = Precompiler(host),
                               .javac = WarmJavac(host, std::move(interrupt))}) {}

Builder::~Builder() = default;

void Builder::allow_warm_compilers(Bytes memory) {
    shortcuts_->javac.allow(memory);
}

void Builder::expect(std::span<const Recipe> recipes) {
    shortcuts_->precompiler.expect(recipes);
    shortcuts_->javac.expect(recipes);
}

std::unique_ptr<Build> Builder::build(Recipe recipe, Worker& worker, EventLog& log) {
    auto build = std::make_unique<Build>(Build{.recipe = std::move(recipe)});
    build->result = {.program = build->recipe.program->name, .hidden = !build->recipe.program->is_visible};
    try {
        if (build->recipe.build != nullptr) {
            make(*build, worker, log);
        } else {
            build->files = build->recipe.files;
        }
        if (build->result.verdict == Verdict::ok) {
            settle_entry_point(*build, stages_, worker, log);
        }
        build->digest = Digest().add(build->files).finish();
    } catch (const std::runtime_error& error) {
        build->result.verdict = Verdict::harness_error;
        build->result.message = visible_line(error.what());
    }
    return build;
}

const Builder::StandIns& Builder::stand_ins_for(const Recipe& recipe) {
    const std::string path = stages_.get({.mounts = recipe.mounts})->path();
    const std::scoped_lock lock(mutex_);
    const std::pair key(recipe.program, recipe.language);
    if (!stand_ins_.contains(key)) {
        os::LeasedDirectory shared_folder = host_.make_shared_folder();
        write_compiler_stand_ins(shared_folder.path(), path, recipe.program->sanitizers);
        Environment environment{{"PATH", Template(shared_folder.path().native() + ":" + path)}};
        stand_ins_.emplace(
            key, StandIns{.shared_folder = std::move(shared_folder), .environment = std::move(environment)});
    }
    return stand_ins_.at(key);
}

std::optional<fs::path> Builder::prebuilt_folder_for(const Recipe& recipe, Worker& worker, EventLog& log) {
    const Language* language = recipe.language;
    if (language == nullptr || !language->prebuild || !language->build || recipe.build != &*language->build) {
        return std::nullopt;
    }
    std::unique_lock all(mutex_);
    Prebuilt& prebuilt = prebuilt_[{language, recipe.mounts}];
    all.unlock();

    const std::scoped_lock lock(prebuilt.mutex);
    if (!prebuilt.build) {
        prebuilt.program.limits = build_limits;
        prebuilt.program.limits.wall = std::chrono::minutes(5);
        prebuilt.build = build({.program = &prebuilt.program,
                                .language = language,
                                .languages = recipe.languages,
                                .build = &*language->prebuild,
                                .environment = language->environment,
                                .mounts = recipe.mounts},
                               worker, log);
    }
    if (prebuilt.build->result.verdict != Verdict::ok) {
        return std::nullopt;
    }
    return prebuilt.build->shared_folder.value().path();
}

void Builder::make(Build& build, Worker& worker, EventLog& log) {
    const Recipe& recipe = build.recipe;
    const Limits& limits = recipe.program->limits;
    const StandIns* stand_ins = recipe.program->sanitizers.empty() ? nullptr : &stand_ins_for(recipe);
    StageRequest request{.mounts = recipe.mounts};
    if (const auto shown = stand_ins != nullptr ? stand_ins->shared_folder.path()
                                                : shortcuts_->precompiler.shared_folder()) {
        request.shared_folders = {*shown};
    }
    Environment names_prebuilt;
    if (const auto prebuilt = prebuilt_folder_for(recipe, worker, log)) {
        request.shared_folders.push_back(*prebuilt);
        names_prebuilt.emplace_back("PREBUILT", Template(prebuilt->native()));
    }
    const auto stage = stages_.get(request);
    const os::LeasedDirectory& shared_folder = build.shared_folder.emplace(host_.make_shared_folder());

    std::vector<const Environment*> environments;
    const auto make_command = [&] {
        Bindings bindings = bindings_for(suite_folder_, std::nullopt);
        bindings.insert(recipe.bindings.begin(), recipe.bindings.end());
        worker.bind(bindings, limits);
        return worker.command(*stage, *recipe.build, recipe.build_arguments, environments, bindings,
                              recipe.files);
    };
    const BuildRun run{.recipe = recipe,
                       .stage = *stage,
                       .worker = worker,
                       .make_command = make_command,
                       .folder = shared_folder,
                       .log = log};

    std::string key;
    std::optional<FirstBuilds::Lead> lead;
    BuildOutcome outcome = worker.in_fresh_box(*stage, recipe.files, limits, [&] {
        // The rest of the environment names folders that are new in each session.
        environments = {&recipe.environment};
        if (key.empty()) {
            key = key_for(recipe, *stage, make_command(), worker);
            lead = shortcuts_->first_builds.lead_or_wait(key);
            if (auto cached = shortcuts_->cache.fetch(key, shared_folder.path())) {
                build.result.cached = true;
                return std::move(*cached);
            }
        }
        os::empty_directory(shared_folder.fd());
        environments.push_back(&names_prebuilt);
        if (stand_ins != nullptr) {
            environments.push_back(&stand_ins->environment);
        }
        BuildOutcome attempt = run_quickest(run, shortcuts_->precompiler, shortcuts_->javac);
        if (attempt.has_failed()) {
            build.result.log = attempt.log;
            check_for_missing_tool(attempt.log, *stage, make_command());
            worker.raise_refusals(attempt.log);
        }
        return attempt;
    });
    // Only now is it known which attempt counts.
    if (outcome.is_repeatable) {
        shortcuts_->cache.store(key, shared_folder.path(), outcome);
    }
    lead.reset();
    record(std::move(outcome), build);
}

} // namespace usbox
