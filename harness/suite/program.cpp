#include "harness/suite/program.hpp"

#include "harness/os/file.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

namespace usbox {
namespace {

bool is_written_in(const Language& language, const Placement& file) {
    return file.kind != Placement::Kind::folder &&
           std::ranges::count(language.extensions, file.name.extension().native()) > 0;
}

std::vector<const Language*> languages_of(std::span<const Placement> files,
                                          std::span<const Language> languages) {
    std::vector<const Language*> found;
    for (const Language& language : languages) {
        if (std::ranges::any_of(files,
                                [&](const Placement& file) { return is_written_in(language, file); })) {
            found.push_back(&language);
        }
    }
    return found;
}

const Language* choose_language(const Program& program, const Materials& submitted,
                                std::span<const Placement> own, std::span<const Language> languages) {
    if (const auto& name = submitted.language ? submitted.language : program.language) {
        return &*std::ranges::find(languages, *name, &Language::name);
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
    if (program.run || (program.build && !program.is_run)) {
        return nullptr;
    }
    throw std::invalid_argument(found.empty()
                                    ? "no file is in a known language; set language, or run"
                                    : fmt::format("the files are in both {} and {}; set language, or run",
                                                  found[0]->name, found[1]->name));
}

const Placement& choose_main(const Recipe& recipe, const std::optional<std::string>& main,
                             std::vector<const Placement*> candidates) {
    if (main) {
        // A Java class may be named in place of its file.
        std::string as_path = *main;
        std::ranges::replace(as_path, '.', '/');
        for (const Placement& file : recipe.files) {
            const std::string bare = "/" + (file.name.parent_path() / file.name.stem()).native();
            if (file.name == *main || (std::ranges::count(candidates, &file) > 0 &&
                                       (bare.ends_with("/" + as_path) || ("/" + as_path).ends_with(bare)))) {
                return file;
            }
        }
        throw std::invalid_argument(
            fmt::format("the main file {} is not among the program's files", quote(*main)));
    }
    const auto narrow = [&](auto keep) {
        if (candidates.size() > 1 && std::ranges::any_of(candidates, keep)) {
            std::erase_if(candidates, std::not_fn(keep));
        }
    };
    narrow([](const Placement* file) {
        return ascii_lower(file->name.stem().native()) == "main" || file->name == "__main__.py";
    });
    narrow([&](const Placement* file) {
        return recipe.language != nullptr && recipe.language->entry &&
               recipe.language->entry->found_in(os::Contents::of(file->source).bytes());
    });
    narrow([&](const Placement* file) {
        return std::ranges::none_of(recipe.program->included, [&](const auto& included) {
            return std::ranges::count(included.second, file->source, &Placement::source) > 0;
        });
    });
    if (candidates.size() != 1) {
        throw std::invalid_argument(candidates.empty()
                                        ? "no source file can start the program"
                                        : fmt::format("both {} and {} could start the program; set main",
                                                      quote(candidates[0]->name.native()),
                                                      quote(candidates[1]->name.native())));
    }
    return *candidates.front();
}

// No compiler may take a file's name for an option or a response file.
std::string as_argument(const Placement& file) {
    const std::string& name = file.name.native();
    return name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
}

std::string class_of(const Placement& file) {
    const std::string package = java_package(file.source);
    return (package.empty() ? package : package + ".") + file.name.stem().native();
}

void bind_files(Recipe& recipe, const std::optional<std::string>& main_name) {
    std::vector<const Placement*> sources;
    std::vector<std::string>& names = recipe.bindings[Slot::sources];
    for (const Placement& file : recipe.files) {
        if (recipe.language != nullptr ? is_written_in(*recipe.language, file)
                                       : file.kind != Placement::Kind::folder) {
            sources.push_back(&file);
            names.push_back(as_argument(file));
        }
    }
    const auto needs = [&](Slot slot) {
        return (recipe.build != nullptr && recipe.build->uses(slot)) ||
               (recipe.program->is_run && recipe.run->uses(slot));
    };
    if (needs(Slot::main) || needs(Slot::main_class)) {
        const Placement& main = choose_main(recipe, main_name, sources);
        recipe.bindings[Slot::main] = {as_argument(main)};
        recipe.bindings[Slot::main_class] = {needs(Slot::main_class) ? class_of(main) : ""};
    }
}

} // namespace

std::string java_package(const std::filesystem::path& file) {
    static const Pattern package(R"(^(?:\x{feff})?\s*package\s+([\pL_$][\pL\pN_$.]*)\s*;)");
    return package.capture(os::Contents::of(file).bytes()).value_or("");
}

Recipe make_recipe(const Program& program, std::span<const Language> languages, const Materials& submitted) {
    std::vector<Placement> own = overlay(submitted.files, program.sources);
    Recipe recipe{.program = &program, .language = choose_language(program, submitted, own, languages)};
    recipe.files = overlay(std::move(own), program.files);
    const std::string language = recipe.language != nullptr ? recipe.language->name : "";
    if (!program.allowed_languages.empty() && !program.allowed_languages.contains(language)) {
        throw std::invalid_argument(fmt::format("{} is not one of the allowed languages", language));
    }
    if (const auto included =
            program.included.find(program.included.contains(language) ? language : "default");
        included != program.included.end()) {
        recipe.files = overlay(std::move(recipe.files), included->second);
    }
    const auto choose = [&](const std::optional<CommandLine>& given, auto member) -> const CommandLine* {
        const auto& command = given || recipe.language == nullptr ? given : recipe.language->*member;
        return command && !command->words.empty() ? &*command : nullptr;
    };
    recipe.build = choose(program.build, &Language::build);
    recipe.run = choose(program.run, &Language::run);
    if (program.is_run && recipe.run == nullptr) {
        throw std::invalid_argument("nothing says how to run the program; set run");
    }
    if (recipe.language != nullptr) {
        recipe.environment = recipe.language->environment;
        recipe.mounts = recipe.language->mounts;
    }
    std::ranges::copy(program.environment, std::back_inserter(recipe.environment));
    recipe.mounts.insert(recipe.mounts.begin(), program.mounts.begin(), program.mounts.end());
    bind_files(recipe, submitted.main ? submitted.main : program.main);
    return recipe;
}

} // namespace usbox
