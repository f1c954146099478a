#pragma once

// What the suite expects of the files that one program takes. It is the same for every student.

#include "harness/intake/work_files.hpp"

namespace usbox {

class ProgramNeeds {
public:
    // `index` is into the suite's programs.
    ProgramNeeds(const WorkFiles& work, std::size_t index);

    [[nodiscard]] const Program& program() const { return program_; }
    // Whether only the language's own commands ever see the files, so that any names will do.
    [[nodiscard]] bool takes_any_names() const { return takes_any_names_; }
    // Whether the language's own command runs it, from whichever source is its entry point.
    [[nodiscard]] bool is_run_by_language() const {
        return program_.is_run && !program_.run && !is_used_by_commands_;
    }

    // Whether the suite, its commands or its reference have a file or folder of just this name.
    [[nodiscard]] bool knows(std::string_view name) const { return known_.contains(name); }
    // The known name of which this one is a spelling.
    [[nodiscard]] std::optional<std::string> known_spelling(std::string_view name) const;
    [[nodiscard]] bool is_in_reference(std::string_view name) const;
    // The reference's files that the instructor's sources and tests import.
    [[nodiscard]] std::vector<std::string> imported_from_reference() const;
    // Whether a command of the suite's runs it as ./NAME.
    [[nodiscard]] bool executes(std::string_view name) const { return executed_.contains(name); }
    // Whether a test wants the program to write a file of this name.
    [[nodiscard]] bool is_output(std::string_view name) const { return outputs_.contains(name); }
    // Whether a file of the instructor's takes the place of one of this name in the working folder.
    [[nodiscard]] bool is_replaced(std::string_view name) const;
    // Whether the instructor has a file of this name, in any folder, for the program or for its tests.
    [[nodiscard]] bool is_instructors(std::string_view name) const {
        return instructors_names_.contains(name);
    }

    // The instructor's files that are built with the student's.
    [[nodiscard]] NamedFiles built_with() const;
    // What those and the files of its tests import.
    [[nodiscard]] const WordSet& imports() const;

private:
    void add_name(std::string_view path);
    void add_script(std::string text);
    void add_command(std::span<const Template> words);
    void add_entry(const Entry& entry);

    const WorkFiles& work_;
    const Program& program_;
    const std::vector<Placement>& reference_;
    std::vector<WorkFile> built_with_;
    std::vector<WorkFile> test_files_;
    WordSet known_;
    std::map<std::string, std::string> known_by_lower_case_;
    std::map<std::string, std::string> built_stems_; // Of names such as util.o, by their lower case.
    WordSet executed_;
    WordSet outputs_;
    WordSet instructors_names_;
    bool is_used_by_commands_ = false;
    bool takes_any_names_ = false;
    mutable std::optional<WordSet> imports_;
};

bool is_makefile(std::string_view name);

} // namespace usbox
