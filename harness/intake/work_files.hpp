#pragma once

// The files of one submission, and what their bytes show. Each file is read once, when a rule first asks
// about it.

#include "harness/intake/matching.hpp"

namespace usbox {

struct WorkFile {
    std::string path;             // After staff's renames.
    std::string handed_in_as;     // Before them.
    std::filesystem::path source; // Empty if it was left packed.
    std::size_t index = 0;        // In Submission::files.
    bool is_ruled = false;        // Staff gave it its name.
    bool is_from_earlier_attempt = false;
    bool is_online_entry = false;
};

// By their names in the working folder. One file may have two.
using NamedFiles = std::map<std::string, const WorkFile*>;

// Keeps together the words that differ only in letter case.
struct WordOrder {
    using is_transparent = void; // NOLINT(readability-identifier-naming): the standard library's
    bool operator()(std::string_view left, std::string_view right) const;
};
using WordSet = std::set<std::string, WordOrder>;

// That word, or else one that differs from it only in letter case, or else null.
const std::string* find_in_any_case(const WordSet& words, std::string_view word);

// Past this many files of a program, they are taken as they are, without following their imports.
inline constexpr std::size_t most_files_to_follow = 500;
// How long a chain of imports is followed to files that no pattern took.
inline constexpr int most_import_depth = 16;
// Stands among a source's imports if one of them is relative to its package.
inline constexpr std::string_view relative_import = ".";

class WorkFiles {
public:
    WorkFiles(const Suite& suite, std::vector<WorkFile> files, const FileAccess& access)
        : suite_(suite), files_(std::move(files)), access_(access) {}

    // Those that staff have named come first.
    [[nodiscard]] std::span<const WorkFile> all() const { return files_; }
    [[nodiscard]] const Suite& suite() const { return suite_; }

    // The language with a toolchain that has it as a source, or null.
    [[nodiscard]] const Language* language_of(std::string_view name) const;
    [[nodiscard]] bool is_header(std::string_view name) const;
    // Whether the toolchain finds it by its name, where another file imports it.
    [[nodiscard]] bool is_importable(std::string_view name) const;
    // The word by which it is imported: its stem, or its folder's name if it stands for the folder.
    [[nodiscard]] std::string module_of(std::string_view name) const;

    [[nodiscard]] const os::Contents& contents(const WorkFile& file) const;
    [[nodiscard]] bool is_executable(const WorkFile& file) const {
        return access_.is_executable(file.source);
    }
    [[nodiscard]] bool is_blank(const WorkFile& file) const;
    [[nodiscard]] bool are_equal(const WorkFile& left, const WorkFile& right) const;
    // Whether `text` is in the head of it.
    [[nodiscard]] bool mentions(const WorkFile& file, std::string_view text) const;
    // The same, but not as part of a longer word, nor on a line of comment.
    [[nodiscard]] bool mentions_name(const WorkFile& file, std::string_view name) const;
    // Whether it could be a whole program: it has an entry point, or is a script that is not blank.
    [[nodiscard]] bool may_start(std::string_view name, const WorkFile& file) const;
    // Whether its text looks as if it could start a program. `name` tells its language.
    [[nodiscard]] bool has_entry(std::string_view name, const WorkFile& file) const;
    // The words of its imports, or all of its words in a language that needs none to use another file.
    const WordSet& imports(std::string_view name, const WorkFile& file) const;
    // What any of them imports, but for itself.
    [[nodiscard]] WordSet imports(const NamedFiles& files) const;

private:
    [[nodiscard]] const Language* language_with_header(std::string_view name) const;

    const Suite& suite_;
    std::vector<WorkFile> files_;
    const FileAccess& access_;
    mutable std::map<std::string, os::Contents> contents_; // By source, as is the next.
    mutable std::map<std::string, WordSet> imports_;
    mutable std::size_t word_count_ = 0;
};

// Whether it lies in a folder such as old/ or tests/.
bool is_set_aside(std::string_view path);
// Whether it is called as a student's own tests are.
bool is_test(std::string_view path);
// Whether it is called as tests, build scripts and scratch files are.
bool is_auxiliary(std::string_view path);
bool is_document(std::string_view path);
// Its name without any suffix that an upload added.
std::string bare_name(std::string_view path);

} // namespace usbox
