#include "harness/intake/program_needs.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

void add_files(std::span<const Placement> placements, std::vector<WorkFile>& files) {
    for (const Placement& file : placements) {
        if (file.kind != Placement::Kind::folder) {
            files.push_back({.path = file.name, .source = file.source});
        }
    }
}

} // namespace

ProgramNeeds::ProgramNeeds(const WorkFiles& work, std::size_t index)
    : work_(work), program_(work.suite().programs[index]),
      reference_(work.suite().reference.programs[index].files) {
    add_files(program_.sources, built_with_);
    add_files(program_.files, built_with_);
    for (const std::string& pattern : all_patterns(program_.wanted)) {
        add_name(pattern);
    }
    for (const Placement& file : reference_) {
        add_name(file.name.native());
    }
    add_name(program_.main.value_or(""));
    for (const std::optional<CommandLine>* command : {&program_.build, &program_.run}) {
        if (*command) {
            add_command((*command)->words);
        }
    }
    for (const Entry& entry : work.suite().entries) {
        if (std::ranges::count(entry.programs, index) > 0) {
            add_entry(entry);
        }
    }
    for (const WorkFile& file : built_with_) {
        add_name(file.path);
        instructors_names_.emplace(name_of_file(file.path));
        if (is_makefile(file.path) || name_of_file(file.path) == "CMakeLists.txt") {
            add_script(std::string(work.contents(file).bytes()));
        }
    }
    for (const WorkFile& file : test_files_) {
        instructors_names_.emplace(name_of_file(file.path));
    }
    takes_any_names_ = is_run_by_language() && !program_.build && !program_.main && built_with_.empty();
}

void ProgramNeeds::add_name(std::string_view path) {
    for (const std::string_view name : os::split(path, '/')) {
        known_.emplace(name);
        known_by_lower_case_.emplace(ascii_lower(name), name);
    }
}

void ProgramNeeds::add_script(std::string text) {
    constexpr std::string_view separators = "\t\r\n;:&|<>()'\"=";
    std::ranges::replace_if(
        text, [&](char byte) { return separators.find(byte) != std::string_view::npos; }, ' ');
    for (const std::string_view path : os::split(text, ' ')) {
        add_name(path);
        if (path.starts_with("./")) {
            executed_.emplace(path.substr(2));
        }
        if (any_language_lists(work_.suite().languages, &Language::products, extension_of(path))) {
            const std::string_view stem = stem_of(name_of_file(path));
            built_stems_.emplace(ascii_lower(stem), stem);
        }
    }
}

void ProgramNeeds::add_command(std::span<const Template> words) {
    for (const Template& word : words) {
        add_script(word.fill());
    }
}

void ProgramNeeds::add_entry(const Entry& entry) {
    add_files(entry.files, test_files_);
    for (const Step& step : entry.steps) {
        if (const auto* command = std::get_if<CommandLine>(&step.launch)) {
            is_used_by_commands_ = true;
            add_command(command->words);
        }
        for (const auto& [name, expected] : step.expect.files) {
            outputs_.emplace(name_of_file(name.fill()));
        }
    }
}

std::optional<std::string> ProgramNeeds::known_spelling(std::string_view name) const {
    for (std::optional spelling = ascii_lower(name); spelling; spelling = without_suffix(*spelling)) {
        if (const auto known = known_by_lower_case_.find(*spelling); known != known_by_lower_case_.end()) {
            return known->second;
        }
        const auto built = built_stems_.find(std::string(stem_of(*spelling)));
        if (built != built_stems_.end() && work_.language_of(*spelling) != nullptr) {
            return built->second + extension_of(*spelling);
        }
    }
    return std::nullopt;
}

bool ProgramNeeds::is_in_reference(std::string_view name) const {
    return std::ranges::any_of(
        reference_, [&](const Placement& file) { return name_of_file(file.name.native()) == name; });
}

std::vector<std::string> ProgramNeeds::imported_from_reference() const {
    std::vector<std::string> names;
    for (const Placement& file : reference_) {
        const std::string& name = file.name.native();
        if (work_.is_importable(name) && imports().contains(work_.module_of(name))) {
            names.push_back(name);
        }
    }
    return names;
}

bool ProgramNeeds::is_replaced(std::string_view name) const {
    if (std::ranges::count(program_.wanted.optional, name) > 0) {
        return false;
    }
    const std::string lower = ascii_lower(name);
    // An import prefers a package to a module of the same name.
    const auto is_hidden_by_package = [&](const WorkFile& own) {
        const Language* language = work_.language_of(own.path);
        return language != nullptr && !language->index_file.empty() &&
               name == std::string(stem_of(own.path)) + "/" + language->index_file;
    };
    if (name.find('/') != std::string_view::npos &&
        (std::ranges::any_of(built_with_, is_hidden_by_package) ||
         std::ranges::any_of(test_files_, is_hidden_by_package))) {
        return true;
    }
    return std::ranges::any_of(built_with_, [&](const WorkFile& own) {
        // make prefers a GNUmakefile or a makefile to a Makefile.
        const bool would_shadow =
            is_makefile(own.path) && is_makefile(name) && folder_of(own.path) == folder_of(name);
        return would_shadow || ascii_lower(own.path) == lower;
    });
}

NamedFiles ProgramNeeds::built_with() const {
    NamedFiles files;
    for (const WorkFile& file : built_with_) {
        files.emplace(file.path, &file);
    }
    return files;
}

const WordSet& ProgramNeeds::imports() const {
    if (!imports_) {
        NamedFiles files = built_with();
        for (const WorkFile& file : test_files_) {
            if (work_.language_of(file.path) != nullptr) {
                files.emplace(file.path, &file);
            }
        }
        imports_ = work_.imports(files);
    }
    return *imports_;
}

bool is_makefile(std::string_view name) {
    const std::string lower = ascii_lower(name_of_file(name));
    return lower == "makefile" || lower == "gnumakefile";
}

} // namespace usbox
