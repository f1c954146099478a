#include "harness/build/entry_point.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string_view simple_name(const ClassFile& type) {
    return std::string_view(type.name).substr(type.name.rfind('.') + 1);
}

bool is_test(const ClassFile& type) {
    const std::string_view name = simple_name(type);
    return name.starts_with("Test") || name.ends_with("Test") || name.ends_with("Tests");
}

void settle_by_class_files(Build& build) {
    std::vector<ClassFile> classes;
    for (const Placement& file : build.files) {
        if (file.kind == Placement::Kind::folder || file.name.extension() != ".class") {
            continue;
        }
        if (auto type = parse_class_file(os::Contents::of(file.source).bytes())) {
            classes.push_back(std::move(*type));
        }
    }
    const std::vector<const ClassFile*> likeliest = likeliest_main_classes(classes, build.recipe);
    // A build that leaves only an archive shows nothing either way.
    build.can_start = classes.empty() || !likeliest.empty();
    for (const ClassFile* type : likeliest) {
        build.entry_points.push_back(type->source.empty() ? type->name : type->source);
    }
    if (!likeliest.empty()) {
        build.recipe.bindings[Slot::main_class] = {likeliest.front()->name};
    }
}

// Empty if the command fails, as it may where no build has checked the sources.
std::string output_of_find_entry(const Recipe& recipe, Stages& stages, Worker& worker, EventLog& log) {
    constexpr std::size_t most_output = std::size_t{1} << 20;
    const Limits& limits = recipe.program->limits;
    const auto stage = stages.get({.mounts = recipe.mounts});
    return worker.in_fresh_box(*stage, recipe.files, limits, [&] {
        Bindings bindings = recipe.bindings;
        if (recipe.entry_points.size() == 1) {
            bindings[Slot::sources] = bindings.at(Slot::main);
        }
        worker.bind(bindings, limits);
        const std::array environments{&recipe.environment};
        Execution execution(worker.host());
        worker.execute(
            worker.command(*stage, *recipe.language->find_entry, {}, environments, bindings, recipe.files),
            limits, {}, execution, log);
        const bool has_ended_well = !execution.outcome.cause && execution.outcome.exit == Exit(Exited{0});
        return has_ended_well ? execution.output.excerpt(most_output) : "";
    });
}

// Each line of `output` is a source, and after a tab the module as which it must be run.
void settle_by_command(Build& build, std::string_view output) {
    std::map<std::string_view, std::string_view> modules;
    for (std::string_view line : os::split(output, '\n')) {
        const std::string_view source = os::take_field(line, '\t');
        modules[source] = line;
    }
    Recipe& recipe = build.recipe;
    for (const std::string& name : recipe.entry_points) {
        if (modules.contains(as_argument(name))) {
            build.entry_points.push_back(name);
        }
    }
    if (build.entry_points.empty()) {
        return;
    }
    const std::string main = as_argument(build.entry_points.front());
    recipe.bindings[Slot::main] = {main};
    const std::string_view module = modules.at(main);
    if (!module.empty() && recipe.language->run_module && !recipe.program->run) {
        recipe.bindings[Slot::main_class] = {std::string(module)};
        recipe.run = &*recipe.language->run_module;
    }
}

} // namespace

std::vector<const ClassFile*> likeliest_main_classes(std::span<const ClassFile> classes,
                                                     const Recipe& recipe) {
    std::vector<const ClassFile*> candidates;
    std::set<std::string_view> used;
    for (const ClassFile& type : classes) {
        if (type.has_main) {
            candidates.push_back(&type);
        }
        for (const std::string& other : type.uses) {
            const bool is_itself = (type.name + "$").starts_with(other + "$");
            if (!is_itself && !is_test(type)) {
                used.insert(other);
            }
        }
    }
    const auto place_of = [&](const ClassFile* type) {
        const auto is_its_source = [&](const fs::path& name) { return name.filename() == type->source; };
        return std::ranges::find_if(recipe.entry_points, is_its_source) - recipe.entry_points.begin();
    };
    const auto prefer = [&](auto is_likelier) {
        if (std::ranges::any_of(candidates, is_likelier)) {
            std::erase_if(candidates, std::not_fn(is_likelier));
        }
    };
    prefer([&](const ClassFile* type) {
        return type->name == recipe.main || simple_name(*type) == recipe.main;
    });
    prefer([&](const ClassFile* type) { return place_of(type) < std::ssize(recipe.entry_points); });
    prefer([](const ClassFile* type) { return ascii_lower(simple_name(*type)) == "main"; });
    prefer([&](const ClassFile* type) { return recipe.language->is_main_name(type->source); });
    prefer([&](const ClassFile* type) { return !used.contains(type->name); });
    prefer([](const ClassFile* type) { return !is_test(*type); });
    prefer([](const ClassFile* type) { return fs::path(type->source).stem() == simple_name(*type); });
    std::ranges::sort(candidates, {}, [&](const ClassFile* type) { return std::pair(place_of(type), type); });
    return candidates;
}

void settle_entry_point(Build& build, Stages& stages, Worker& worker, EventLog& log) {
    const Recipe& recipe = build.recipe;
    if (recipe.language == nullptr || recipe.entry_points.empty() || !recipe.program->is_run) {
        return;
    }
    if (recipe.language->mechanisms.contains(Mechanism::class_files)) {
        settle_by_class_files(build);
        return;
    }
    const bool may_be_in_package = fs::path(recipe.entry_points.front()).has_parent_path();
    if (recipe.language->find_entry && (recipe.entry_points.size() > 1 || may_be_in_package)) {
        settle_by_command(build, output_of_find_entry(recipe, stages, worker, log));
    }
}

} // namespace usbox
