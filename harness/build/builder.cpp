#include "harness/build/builder.hpp"

#include "harness/build/build_account.hpp"
#include "harness/build/build_cache.hpp"
#include "harness/build/entry_point.hpp"
#include "harness/build/precompiler.hpp"
#include "harness/build/sanitizer.hpp"
#include "harness/digest/digest.hpp"
#include "harness/launch/tree_copy.hpp"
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

constexpr std::size_t log_size = std::size_t{16} << 10;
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

std::optional<BuildProducts> run(Build& build, Worker& worker, const Command& command, const Limits& limits,
                                 EventLog& log) {
    // The first error may lie among any number of warnings.
    constexpr bool keeps_all = true;
    Execution execution(worker.host().folder(), keeps_all, keeps_all);
    worker.execute(command, limits, {}, execution, log);
    const Outcome& outcome = execution.outcome;
    build.result.wall = outcome.usage.wall;
    build.result.log = execution.output.excerpt(log_size / 2) + execution.errors.excerpt(log_size);
    if (outcome.cause) {
        fail(build, "the build " + to_string(*outcome.cause));
        return std::nullopt;
    }
    if (outcome.exit != Exit(Exited{0})) {
        fail(build, "the build ended with " + to_string(outcome.exit.value()));
        account_for(fmt::format("{}\n{}", execution.output.bytes(), execution.errors.bytes()), build);
        return std::nullopt;
    }
    std::optional<Bytes> room;
    if (limits.disk) {
        room = *limits.disk + worker.box().inputs();
    }
    auto files = copy_tree(worker.box().scratch().work(), build.shared_folder.value().path(), room);
    if (!files) {
        fail(build, "what the build left is past its disk limit, or nested too deeply");
        return std::nullopt;
    }
    return BuildProducts{.files = std::move(*files), .log = build.result.log};
}

std::optional<BuildProducts> run_with_header(Precompiler& precompiler, Build& build, const Stage& stage,
                                             Worker& worker, const std::function<Command()>& make_command,
                                             EventLog& log) {
    const Recipe& recipe = build.recipe;
    Limits limits = recipe.program->limits;
    const auto start_afresh = [&] { worker.prepare(stage, recipe.files, recipe.program->limits); };
    const auto header = precompiler.header_for(recipe, stage, worker, log, start_afresh);
    if (!header) {
        return std::nullopt;
    }
    Command command = make_command();
    command.arguments.insert(command.arguments.begin() + 1, {"-include", *header});
    // What fits in half of each would have fitted without the header too.
    if (limits.memory) {
        limits.memory->count /= 2;
    }
    if (limits.wall) {
        *limits.wall /= 2;
    }
    const BuildResult untried = build.result;
    // A student's errors are always the plain compiler's, as is a warning that would name our header.
    if (auto made = run(build, worker, command, limits, log);
        made && made->log.find(*header) == std::string::npos) {
        return made;
    }
    build.result = untried;
    os::empty_directory(build.shared_folder.value().fd());
    start_afresh();
    return std::nullopt;
}

} // namespace

struct Builder::Shortcuts {
    BuildCache cache;
    Precompiler precompiler;
    std::stop_token interrupt;
};

Builder::Builder(Host& host, Stages& stages, const fs::path& suite_folder, fs::path cache_folder,
                 std::stop_token interrupt)
    : host_(host), stages_(stages), suite_folder_(suite_folder),
      shortcuts_(new Shortcuts{.cache = BuildCache(std::move(cache_folder)),
                               .precompiler = Precompiler(host),
                               .interrupt = std::move(interrupt)}) {}

Builder::~Builder() = default;

void Builder::expect(std::span<const Recipe> recipes) {
    shortcuts_->precompiler.expect(recipes);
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

    const BuildResult untried = build.result;
    const auto [result, products] = worker.in_fresh_box(*stage, recipe.files, limits, [&] {
        build.result = untried;
        std::vector environments{&recipe.environment};
        // It names the temporary folder of the box in hand, which `prepare` may replace.
        const auto make_command = [&] {
            Bindings bindings = bindings_for(suite_folder_, std::nullopt);
            bindings.insert(recipe.bindings.begin(), recipe.bindings.end());
            worker.bind(bindings, limits);
            return worker.command(*stage, *recipe.build, recipe.build_arguments, environments, bindings,
                                  recipe.files);
        };
        const std::string key = key_for(recipe, *stage, make_command(), worker);
        if (auto cached = shortcuts_->cache.fetch(key, shared_folder.path())) {
            build.result.cached = true;
            return std::pair(build.result, cached);
        }
        os::empty_directory(shared_folder.fd());
        environments.push_back(&names_prebuilt);
        if (stand_ins != nullptr) {
            environments.push_back(&stand_ins->environment);
        }
        auto made = run_with_header(shortcuts_->precompiler, build, *stage, worker, make_command, log);
        const Command command = make_command();
        if (!made) {
            made = run(build, worker, command, limits, log);
        }
        worker.review(!made);
        if (made) {
            shortcuts_->cache.store(key, shared_folder.path(), *made);
        } else {
            check_for_missing_tool(build.result.log, *stage, command);
            worker.raise_refusals(build.result.log);
        }
        return std::pair(build.result, made);
    });
    build.result = result;
    if (products) {
        build.files = products->files;
        build.result.log = products->log;
        account_for(products->log, build);
        check_products(build);
    }
}

} // namespace usbox
