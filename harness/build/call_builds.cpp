#include "harness/build/call_builds.hpp"

#include "harness/build/call_names.hpp"
#include "harness/build/driver_source.hpp"
#include "harness/build/standard_headers.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Reach = CallDriver::Reach;
using Entries = std::span<const Entry* const>;

// With more sources than this, a name that two of them define is the program's fault.
constexpr std::size_t most_sources_tried_apart = 8;

// The program's own command, if a driver can stand in for its code there, or else the language's.
const CommandLine* command_for(const std::optional<CommandLine>& own,
                               const std::optional<CommandLine>& preset, Slot code) {
    if (own && own->uses(code) && own->script.pieces().empty()) {
        return &*own;
    }
    return preset ? &*preset : nullptr;
}

// The likeliest home of the functions comes first: the file that the suite names, and then the submitted
// ones.
std::vector<std::string> sources_of(const Recipe& recipe) {
    std::vector<std::string> sources = recipe.bindings.at(Slot::sources);
    const auto is_given = [&](const std::string& name) {
        return std::ranges::count(recipe.program->files, std::filesystem::path(name), &Placement::name) > 0;
    };
    std::ranges::sort(sources, {}, [&](const std::string& name) {
        return std::tuple(name != recipe.main, is_given(name),
                          std::ranges::count(recipe.program->wanted.required, name) == 0, name);
    });
    return sources;
}

// Of a C or C++ program.
ProgramNames names_in(std::span<const Placement> files, const Language& language) {
    constexpr auto fragments = name_list(".h", ".inc", ".inl", ".ipp", ".tpp");
    ProgramNames names;
    for (const Placement& file : files) {
        const std::string extension = file.name.extension();
        const bool is_code = language.has_source(file.name) ||
                             std::ranges::count(language.headers, extension) > 0 ||
                             std::ranges::count(fragments, extension) > 0;
        if (is_code && file.kind != Placement::Kind::folder) {
            names.add_source(os::Contents::of(file.source).bytes());
        }
    }
    return names;
}

std::string undefined_message(std::string_view name) {
    return fmt::format("the calls need {}, which the program does not define", headline(name));
}

class DriverBuilder {
public:
    DriverBuilder(const Build& base, std::span<const Placement> reference, Builder& builder, Worker& worker,
                  EventLog& log)
        : base_(base), language_(*base.recipe.language), driver_(*language_.calls),
          sources_(sources_of(base.recipe)), reference_(reference), builder_(builder), worker_(worker),
          log_(log) {
        if (driver_.reach == Reach::includes && !sources_.empty()) {
            names_ = names_in(base.recipe.files, language_);
            reference_names_ = names_in(reference, language_);
        }
    }

    std::shared_ptr<Build> build_for(Entries entries) {
        if (driver_.reach == Reach::loads) {
            return build_loader();
        }
        std::vector<const Call*> calls;
        for (const Entry* entry : entries) {
            for (const Call& call : entry->calls) {
                calls.push_back(&call);
            }
        }
        if (std::shared_ptr<Build> failed = failure_for_undefined_function(calls)) {
            return failed;
        }
        std::shared_ptr<Build> built =
            driver_.reach == Reach::links ? build_linked(calls) : build_including(calls);
        if (built->result.verdict == Verdict::build_error) {
            explain(built->result, calls);
        }
        return built;
    }

private:
    using Calls = std::span<const Call* const>;

    // Null unless the text shows that the program lacks one. A compiler might take the library's.
    [[nodiscard]] std::shared_ptr<Build> failure_for_undefined_function(Calls calls) const {
        if (driver_.reach != Reach::includes || sources_.empty()) {
            return nullptr;
        }
        for (const Call* call : calls) {
            if (const auto name = undefined_function(*call, names_, reference_names_)) {
                BuildResult failure{.program = base_.result.program,
                                    .verdict = Verdict::build_error,
                                    .message = undefined_message(*name)};
                failure.mistake = {.text = failure.message};
                return std::make_shared<Build>(
                    Build{.recipe = {.program = base_.recipe.program}, .result = failure});
            }
        }
        return nullptr;
    }

    // The builtins that the reference replaces, with a space after each.
    [[nodiscard]] std::string required_builtins() const {
        std::string names;
        for (const Placement& file : reference_) {
            if (!is_source(file) || !driver_.builtin_definition || sources_.empty()) {
                continue;
            }
            const os::Contents contents = os::Contents::of(file.source);
            std::string_view text = contents.bytes();
            while (!text.empty()) {
                if (const auto name = driver_.builtin_definition->capture(os::take_field(text, '\n'))) {
                    names += *name + " ";
                }
            }
        }
        return names;
    }

    [[nodiscard]] Recipe start_recipe() const {
        Recipe recipe = base_.recipe;
        recipe.files = overlay(base_.files, base_.recipe.files);
        for (Placement& file : recipe.files) {
            if (file.kind == Placement::Kind::link) {
                file.kind = Placement::Kind::copy;
            }
        }
        recipe.build = command_for(recipe.program->build, language_.build, Slot::sources);
        recipe.run = command_for(recipe.program->run, language_.run,
                                 driver_.reach == Reach::links ? Slot::main_class : Slot::main);
        if (recipe.run == nullptr) {
            throw std::runtime_error("nothing says how to run the calls; give their language a run");
        }
        recipe.build_arguments = {driver_.build_arguments.begin(), driver_.build_arguments.end()};
        recipe.is_only_checked = false;
        recipe.entry_points.clear();
        recipe.bindings = {{Slot::main, {std::string(driver_.main)}},
                           {Slot::sources, {std::string(driver_.main)}}};
        return recipe;
    }

    std::shared_ptr<Build> build_loader() {
        Recipe recipe = start_recipe();
        recipe.build = nullptr;
        std::string list;
        for (const std::string& source : sources_) {
            list += source + "\n";
        }
        recipe.environment.emplace_back("USBOX_SOURCES", Template(list));
        recipe.environment.emplace_back("USBOX_REQUIRED", Template(required_builtins()));
        return build(std::move(recipe), {});
    }

    std::shared_ptr<Build> build_linked(Calls calls) {
        Recipe recipe = start_recipe();
        std::set<std::string> packages;
        for (const Placement& file : recipe.files) {
            if (is_source(file) && language_.declared_package) {
                packages.insert(
                    language_.declared_package->capture(os::Contents::of(file.source).bytes()).value_or(""));
            }
        }
        // Nothing can import the nameless package, which sorts first. So the driver joins the first.
        ProgramAccess access;
        if (!packages.empty()) {
            access.package = packages.extract(packages.begin()).value();
            access.imports = std::move(packages);
        }
        const std::string name = std::filesystem::path(driver_.main).stem();
        recipe.bindings[Slot::main_class] = {access.package.empty() ? name : access.package + "." + name};
        for (const CallDriver::File& file : driver_.files) {
            recipe.bindings[Slot::sources].emplace_back(file.name);
        }
        return build(std::move(recipe), driver_source(driver_, access, calls));
    }

    // Sources that build apart may clash in one translation unit. Then one is included, and the rest are
    // linked.
    std::shared_ptr<Build> build_including(Calls calls) {
        std::shared_ptr<Build> whole = build_including(calls, sources_);
        const bool may_clash = sources_.size() > 1 && sources_.size() <= most_sources_tried_apart;
        if (whole->result.verdict != Verdict::build_error || !may_clash ||
            !has_errors_outside_calls(whole->result)) {
            return whole;
        }
        for (const std::string& source : sources_) {
            std::shared_ptr<Build> apart = build_including(calls, {source});
            if (apart->result.verdict != Verdict::build_error) {
                return apart;
            }
        }
        return whole;
    }

    std::shared_ptr<Build> build_including(Calls calls, const std::vector<std::string>& included) {
        Recipe recipe = start_recipe();
        std::erase_if(recipe.files, [](const Placement& file) { return file.name == "main"; });
        for (const std::string& source : sources_) {
            if (std::ranges::count(included, source) == 0) {
                recipe.bindings[Slot::sources].push_back(source);
            }
        }
        // With the same opening, the driver can use the headers that were precompiled for the program.
        ProgramAccess access{.leading_headers = leading_headers(base_.recipe)};
        for (const CallDriver::File& file : driver_.files) {
            access.includes.emplace_back(file.name);
        }
        std::ranges::copy(included, std::back_inserter(access.includes));
        access.own_names = names_.global;
        for (const std::string& name : names_.functions) {
            const bool is_asked_for =
                reference_names_.global.empty() || reference_names_.functions.contains(name);
            if (driver_.has_overloads && is_asked_for && names_.is_complete &&
                !names_.macros.contains(name)) {
                access.own_functions.insert(name);
            }
        }
        std::shared_ptr<Build> plain = build(recipe, driver_source(driver_, access, calls));
        if (plain->result.verdict != Verdict::build_error || driver_.library.empty() ||
            has_errors_outside_calls(plain->result)) {
            return plain;
        }
        // A call must mean the same whichever headers the program includes.
        access.needs_library = true;
        std::shared_ptr<Build> retried = build(std::move(recipe), driver_source(driver_, access, calls));
        if (has_errors_outside_calls(retried->result)) {
            return plain;
        }
        return retried;
    }

    std::shared_ptr<Build> build(Recipe recipe, std::string_view generated) {
        std::vector<CallDriver::File> files = driver_.files;
        if (!generated.empty()) {
            files.push_back({.name = driver_.main, .text = generated});
        }
        os::LeasedDirectory folder = builder_.make_shared_folder();
        std::vector<Placement> own;
        for (const CallDriver::File& file : files) {
            own.push_back({.name = file.name, .source = folder.path() / file.name});
            os::write_all(os::open(own.back().source, O_WRONLY | O_CREAT | O_EXCL, 0600).get(), file.text);
        }
        recipe.files = overlay(std::move(recipe.files), own);
        std::shared_ptr<Build> built = builder_.build(std::move(recipe), worker_, log_);
        built->repaired.emplace(std::move(folder));
        return built;
    }

    static bool has_errors_outside_calls(const BuildResult& result) {
        static const Pattern error_in_a_file(R"(^\S+\.\S+:\d+:\d+: error)");
        return error_in_a_file.found_in(result.log);
    }

    [[nodiscard]] bool is_source(const Placement& file) const {
        return file.kind != Placement::Kind::folder && language_.has_source(file.name);
    }

    // A log may quote the suite's secret files. The calls and the mistake's text are fit to be shown.
    void explain(BuildResult& result, Calls calls) const {
        const std::optional<std::string> name = missing_name(driver_, result.log);
        const auto mentions_it = [&](const Call* call) {
            return (call->setup + call->expression).find(name->substr(0, name->find('('))) !=
                   std::string::npos;
        };
        if (name && std::ranges::any_of(calls, mentions_it)) {
            result.message = undefined_message(*name);
        } else {
            result.message = "the calls do not compile with the program";
            if (result.mistake) {
                result.message += ": " + result.mistake->text;
            }
        }
        result.mistake = {.text = result.message};
    }

    const Build& base_;
    const Language& language_;
    const CallDriver& driver_;
    std::vector<std::string> sources_;
    std::span<const Placement> reference_; // Empty if the suite has none.
    ProgramNames names_;
    ProgramNames reference_names_;
    Builder& builder_;
    Worker& worker_;
    EventLog& log_;
};

void share(const std::shared_ptr<Build>& driver, Entries entries, Build& build) {
    std::size_t first_call = 0;
    for (const Entry* entry : entries) {
        build.drivers[entry->name] = driver;
        driver->first_calls[entry->name] = first_call;
        first_call += entry->calls.size();
    }
}

void build_group(DriverBuilder& drivers, Entries entries, Build& build) {
    if (entries.empty()) {
        return;
    }
    const std::shared_ptr<Build> shared = drivers.build_for(entries);
    if (shared->result.verdict != Verdict::build_error || entries.size() == 1) {
        share(shared, entries, build);
        return;
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
        share(drivers.build_for(entries.subspan(index, 1)), entries.subspan(index, 1), build);
    }
}

} // namespace

void build_drivers(Build& build, const Suite& suite, std::size_t program, Builder& builder, Worker& worker,
                   EventLog& log) {
    const Program& called = suite.programs[program];
    const std::optional<std::string>& language =
        called.call_language ? called.call_language : called.language;
    if (!language || build.result.verdict != Verdict::ok) {
        return;
    }
    std::vector<const Entry*> entries;
    for (const Entry& entry : suite.entries) {
        if (!entry.calls.empty() && entry.programs.front() == program) {
            entries.push_back(&entry);
        }
    }
    if (entries.empty()) {
        return;
    }
    const auto fail_all = [&](Verdict verdict, std::string_view reason) {
        const BuildResult failure{.program = build.result.program,
                                  .verdict = verdict,
                                  .message = visible_line(reason),
                                  .mistake = Mistake{.text = visible_line(reason)}};
        share(std::make_shared<Build>(Build{.recipe = {.program = build.recipe.program}, .result = failure}),
              entries, build);
    };

    if (build.recipe.language == nullptr || build.recipe.language->name != *language) {
        fail_all(Verdict::build_error, fmt::format("the calls are in {}, and the program is not", *language));
        return;
    }
    try {
        std::span<const Placement> reference;
        if (suite.has_reference) {
            reference = suite.reference.programs.at(program).files;
        }
        DriverBuilder drivers(build, reference, builder, worker, log);
        const bool holds_calls = build.recipe.language->calls->reach != Reach::loads;
        std::vector<const Entry*> open;
        std::vector<const Entry*> hidden;
        for (const Entry* entry : entries) {
            (holds_calls && entry->is_secret() ? hidden : open).push_back(entry);
        }
        build_group(drivers, open, build);
        build_group(drivers, hidden, build);
    } catch (const std::runtime_error& error) {
        fail_all(Verdict::harness_error, error.what());
    }
}

} // namespace usbox
