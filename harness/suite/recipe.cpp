#include "harness/suite/recipe.hpp"

#include "harness/os/file.hpp"
#include "harness/suite/call_driver.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

namespace usbox {
namespace {

using Sources = std::vector<const Placement*>;

bool is_written_in(const Language& language, const Placement& file) {
    return file.kind != Placement::Kind::folder && language.has_source(file.name);
}

std::vector<const Language*> languages_of(std::span<const Placement> files,
                                          std::span<const Language> languages) {
    std::vector<const Language*> found;
    for (const Language& language : languages) {
        const auto is_source = [&](const Placement& file) { return is_written_in(language, file); };
        if (!language.is_only_named() && std::ranges::any_of(files, is_source)) {
            found.push_back(&language);
        }
    }
    return found;
}

bool is_only_called(const Program& program) {
    return program.call_language && !program.is_run;
}

// Of several languages, that of the likeliest entry point, if it can import all the others. Otherwise null.
const Language* importer_among(std::span<const Language* const> found, const Materials& submitted) {
    for (const Language* language : found) {
        const bool starts =
            !submitted.entry_points.empty() && language->has_source(submitted.entry_points.front());
        if (starts &&
            std::ranges::all_of(found, [&](const Language* other) { return language->can_import(*other); })) {
            return language;
        }
    }
    return nullptr;
}

const Language* choose_language(const Program& program, const Materials& submitted,
                                std::span<const Placement> own, std::span<const Language> languages) {
    if (const auto& name = submitted.language ? submitted.language : program.language) {
        return &*std::ranges::find(languages, *name, &Language::name);
    }
    if (is_only_called(program)) {
        return &*std::ranges::find(languages, program.call_language, &Language::name);
    }
    auto found = languages_of(own, languages);
    if (found.empty()) {
        found = languages_of(program.files, languages);
    }
    if (found.size() > 1 && program.main) {
        found = languages_of(std::array{Placement{.name = *program.main}}, languages);
    }
    if (found.size() == 1) {
        return found.front();
    }
    if (const Language* importer = importer_among(found, submitted)) {
        return importer;
    }
    const bool has_own_commands = program.run || (program.build && !program.is_run);
    if (has_own_commands) {
        return nullptr;
    }
    if (found.empty()) {
        throw std::invalid_argument("no file is in a known language; set language, or run");
    }
    throw std::invalid_argument(
        fmt::format("the files are in both {} and {}; set language, or run", found[0]->name, found[1]->name));
}

// The instructor's files replace submitted ones, but one that is also named as optional is only a default.
std::vector<Placement> with_instructors_files(std::vector<Placement> own, const Program& program) {
    std::vector<Placement> files = program.files;
    std::erase_if(files, [&](const Placement& file) {
        return std::ranges::count(program.wanted.optional, file.name.native()) > 0 &&
               std::ranges::count(own, file.name, &Placement::name) > 0;
    });
    return overlay(std::move(own), files);
}

const CommandLine* choose_command(const std::optional<CommandLine>& given, const Language* language,
                                  std::optional<CommandLine> Language::* preset) {
    const std::optional<CommandLine>* command = &given;
    if (!given && language != nullptr) {
        command = &(language->*preset);
    }
    return *command && !(*command)->words.empty() ? &**command : nullptr;
}

// As Kotlin names the class of a file's own functions: MainKt for main.kt.
bool is_class_of_file(std::string_view name, const std::filesystem::path& file) {
    std::string joined = ascii_lower(file.filename().native());
    std::erase(joined, '.');
    return ascii_lower(name.substr(name.rfind('.') + 1)) == joined;
}

// `main` is a file, or the dotted name of a class or module.
const Placement* find_named_main(const Recipe& recipe, const std::string& main, const Sources& sources) {
    if (const auto file = std::ranges::find(recipe.files, std::filesystem::path(main), &Placement::name);
        file != recipe.files.end()) {
        return &*file;
    }
    std::string as_path = "/" + main;
    std::ranges::replace(as_path, '.', '/');
    for (const Placement* file : sources) {
        const std::string bare = "/" + (file->name.parent_path() / file->name.stem()).native();
        if (bare.ends_with(as_path) || as_path.ends_with(bare) ||
            ("/" + file->name.native()).ends_with("/" + main) || is_class_of_file(main, file->name)) {
            return file;
        }
    }
    return nullptr;
}

// For files that the instructor chose, among which nothing is guessed.
const Placement& only_entry_point(const Recipe& recipe, Sources candidates) {
    const auto narrow = [&](auto keep) {
        if (candidates.size() > 1 && std::ranges::any_of(candidates, keep)) {
            std::erase_if(candidates, std::not_fn(keep));
        }
    };
    const Language none;
    const Language& language = recipe.language != nullptr ? *recipe.language : none;
    narrow([&](const Placement* file) { return language.is_main_name(file->name); });
    narrow([&](const Placement* file) {
        return language.entry && language.entry->found_in(os::Contents::of(file->source).bytes());
    });
    narrow([&](const Placement* file) {
        return std::ranges::none_of(recipe.program->included, [&](const auto& included) {
            return std::ranges::count(included.second, file->source, &Placement::source) > 0;
        });
    });
    if (candidates.empty()) {
        throw std::invalid_argument("no source file can start the program");
    }
    if (candidates.size() > 1) {
        throw std::invalid_argument(fmt::format("both {} and {} could start the program; set main",
                                                quote(candidates[0]->name.native()),
                                                quote(candidates[1]->name.native())));
    }
    return *candidates.front();
}

const Placement& choose_main(const Recipe& recipe, const Sources& sources) {
    if (!recipe.main && recipe.entry_points.empty()) {
        return only_entry_point(recipe, sources);
    }
    const std::string& name = recipe.main ? *recipe.main : recipe.entry_points.front();
    if (const Placement* file = find_named_main(recipe, name, sources)) {
        return *file;
    }
    throw std::invalid_argument(
        fmt::format("the main file {} is not among the program's files", quote(name)));
}

// As far as its text tells. Class files, where the build makes them, correct it.
std::string class_of(const Placement& file, const Language* language) {
    if (language != nullptr && language->declared_package) {
        if (const auto package = language->declared_package->capture(os::Contents::of(file.source).bytes())) {
            return *package + "." + file.name.stem().native();
        }
    }
    return file.name.stem();
}

void bind_files(Recipe& recipe, const std::set<std::string>& only_included) {
    Sources sources;
    std::vector<std::string>& names = recipe.bindings[Slot::sources];
    for (const Placement& file : recipe.files) {
        const bool is_source = recipe.language == nullptr || recipe.language->has_source(file.name);
        if (is_source && file.kind != Placement::Kind::folder && !only_included.contains(file.name)) {
            sources.push_back(&file);
            names.push_back(as_argument(file.name));
        }
    }
    const auto needs = [&](Slot slot) {
        return (recipe.build != nullptr && recipe.build->uses(slot)) ||
               (recipe.program->is_run && recipe.run->uses(slot));
    };
    if (!needs(Slot::main) && !needs(Slot::main_class)) {
        recipe.entry_points.clear();
        return;
    }
    const Placement& main = choose_main(recipe, sources);
    if (recipe.main || recipe.entry_points.empty()) {
        recipe.entry_points = {main.name};
    }
    recipe.bindings[Slot::main] = {as_argument(main.name)};
    recipe.bindings[Slot::main_class] = {needs(Slot::main_class) ? class_of(main, recipe.language) : ""};
}

// It may be all headers, or have no files at all.
void do_without_entry_point(Recipe& recipe) {
    std::vector<std::string>& sources = recipe.bindings[Slot::sources];
    if (sources.empty()) {
        for (const Placement& file : recipe.files) {
            if (std::ranges::count(recipe.language->headers, file.name.extension().native()) > 0) {
                sources.push_back(as_argument(file.name));
            }
        }
    }
    if (recipe.build == nullptr || !recipe.build->uses(Slot::sources)) {
        return;
    }
    if (sources.empty()) {
        recipe.build = nullptr;
        return;
    }
    const std::vector<std::string>& arguments = recipe.language->calls->check_arguments;
    recipe.build_arguments = {arguments.begin(), arguments.end()};
    recipe.is_only_checked = !arguments.empty();
}

} // namespace

std::string as_argument(const std::string& name) {
    return name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
}

Recipe make_recipe(const Program& program, std::span<const Language> languages, const Materials& submitted) {
    std::vector<Placement> own = overlay(submitted.files, program.sources);
    Recipe recipe{.program = &program,
                  .language = choose_language(program, submitted, own, languages),
                  .languages = languages,
                  .entry_points = submitted.entry_points,
                  .main = submitted.main ? submitted.main : program.main};
    recipe.files = with_instructors_files(std::move(own), program);

    const std::string language = recipe.language != nullptr ? recipe.language->name : "";
    if (!program.allowed_languages.empty() && !program.allowed_languages.contains(language)) {
        throw std::invalid_argument(fmt::format("{} is not one of the allowed languages", language));
    }
    const auto included = program.included.find(program.included.contains(language) ? language : "default");
    if (included != program.included.end()) {
        recipe.files = overlay(std::move(recipe.files), included->second);
    }

    recipe.build = choose_command(program.build, recipe.language, &Language::build);
    recipe.run = choose_command(program.run, recipe.language, &Language::run);
    if (program.is_run && recipe.run == nullptr) {
        throw std::invalid_argument("nothing says how to run the program; set run");
    }
    if (recipe.language != nullptr) {
        recipe.environment = recipe.language->environment;
        recipe.mounts = recipe.language->mounts;
    }
    std::ranges::copy(program.environment, std::back_inserter(recipe.environment));
    recipe.mounts.insert(recipe.mounts.begin(), program.mounts.begin(), program.mounts.end());
    bind_files(recipe, submitted.only_included);
    if (is_only_called(program)) {
        do_without_entry_point(recipe);
    }
    return recipe;
}

} // namespace usbox
