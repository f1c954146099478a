#include "harness/load/hidden_files.hpp"

#include "harness/os/file.hpp"
#include "harness/suite/sent_lines.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// A file's name that a program is to open comes early in its input.
constexpr std::size_t input_searched = std::size_t{4} << 10;

// A file that an open test gets without naming it.
struct Unasked {
    const Placement* file = nullptr;
    const Node* origin = nullptr;
};
using Names = std::set<std::string, std::less<>>;

bool lists_by_name(const Node* list, const Placement& file) {
    if (list == nullptr) {
        return false;
    }
    const auto is_its_path = [&](const Node* item) {
        return fs::path(item->text).filename() == file.source.filename();
    };
    const auto is_its_member = [&](const yaml::Member& member) {
        return member.key->text == file.name || is_its_path(member.value);
    };
    return is_its_path(list) || std::ranges::any_of(list->items, is_its_path) ||
           std::ranges::any_of(list->members, is_its_member);
}

// By their names in the working folder.
std::map<std::string, Unasked> find_unasked(const Node& root, const Suite& suite) {
    std::map<std::string, Unasked> unasked;
    std::set<fs::path> asked;
    const auto sort_out = [&](std::span<const Placement> files, const Node* list, const Node* origin) {
        for (const Placement& file : files) {
            if (lists_by_name(list, file)) {
                asked.insert(file.source);
            } else if (file.kind != Placement::Kind::folder) {
                unasked.try_emplace(file.name, Unasked{&file, origin != nullptr ? origin : &root});
            }
        }
    };
    const Node* defaults = root.find("defaults");
    const Node* default_files = defaults != nullptr ? defaults->find("files") : nullptr;
    std::set<std::size_t> programs;
    for (std::size_t index = 0; index < suite.entries.size(); ++index) {
        const Entry& entry = suite.entries[index];
        if (!entry.is_secret() && !entry.steps.empty()) {
            const Node* own = root.find("tests")->items[index]->find("files");
            sort_out(entry.files, own, own != nullptr ? own : default_files);
            programs.insert(entry.programs.begin(), entry.programs.end());
        }
    }
    for (const std::size_t index : programs) {
        const Node* list = root.find("programs")->members[index].value->find("files");
        sort_out(suite.programs[index].files, list, list);
    }
    std::erase_if(unasked, [&](const auto& item) { return asked.contains(item.second.file->source); });
    return unasked;
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        pieces.push_back(text.substr(0, text.find_first_of(separators)));
        text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
    }
    return pieces;
}

// Finds which of some files the tests name.
class Mentions {
public:
    Mentions(const Suite& suite, const std::map<std::string, Unasked>& files) : suite_(suite) {
        for (const auto& [name, unasked] : files) {
            // A folder's name stands for all that is in it.
            for (fs::path path = name; !path.empty(); path = path.parent_path()) {
                by_word_[path].push_back(name);
            }
            by_word_[unasked.file->source.lexically_normal()].push_back(name);
            const fs::path& path = unasked.file->name;
            if (any_language_lists(suite.languages, &Language::extensions, path.extension().native())) {
                by_module_[path.stem()].push_back(name);
            }
        }
    }

    Names by_tests(bool hidden) {
        found_.clear();
        counts_plain_words_ = !hidden;
        for (const Test& test : suite_.tests) {
            const Entry& entry = suite_.entries[test.entry];
            if (entry.is_secret() != hidden) {
                continue;
            }
            for (const Step& step : entry.steps) {
                search(step, test);
            }
            if (test.call) {
                search(entry.calls[*test.call].setup, Text::data);
                search(entry.calls[*test.call].expression, Text::data);
            }
        }
        return found_;
    }

private:
    using Index = std::map<std::string, std::vector<std::string>>;

    void search(const Step& step, const Test& test) {
        const Bindings bindings = bindings_for(suite_.folder, test.data);
        const CommandLine* command = std::get_if<CommandLine>(&step.launch);
        if (const auto* built = std::get_if<BuiltProgram>(&step.launch)) {
            const std::optional<CommandLine>& run = suite_.programs[built->index].run;
            command = run ? &*run : nullptr;
        }
        if (command != nullptr) {
            search(command->script.fill(bindings), Text::command);
            for (const Template& word : command->words) {
                search(word.fill(bindings), Text::command);
            }
        }
        for (const Template& argument : step.arguments) {
            search(argument.fill(bindings), Text::data);
        }
        for (const auto& [name, value] : step.environment) {
            search(value.fill(bindings), Text::data);
        }
        search(sent_lines(step.dialogue), Text::data);
        if (const auto* input = std::get_if<Template>(&step.input)) {
            search(input->fill(bindings), Text::data);
            return;
        }
        const std::string file = file_of(step.input, test.data, bindings);
        look_up(by_word_, file);
        if (const os::Fd fd = os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK)) {
            search(os::read_all(fd, input_searched), Text::data);
        }
    }

    // A command may also name a file by a glob, and a source by its module.
    enum class Text : std::uint8_t { command, data };

    void search(std::string_view text, Text kind) {
        // A name may hold spaces, so whole lines and quoted texts are tried as well as words.
        for (const std::string_view separators : {"\r\n", "\r\n\"'="}) {
            for (const std::string_view piece : pieces_of(text, separators)) {
                look_up(piece, kind);
            }
        }
        for (const std::string_view word : pieces_of(text, "\r\n\"'= \t,:;<>|&()[]")) {
            const bool looks_like_a_path = word.find_first_of("./") != std::string_view::npos;
            if (looks_like_a_path || kind == Text::command || counts_plain_words_) {
                look_up(word, kind);
            }
        }
    }

    void look_up(std::string_view word, Text kind) {
        look_up(by_word_, word);
        if (kind == Text::command) {
            look_up(by_module_, word.substr(0, word.find('.')));
            look_up_glob(word);
        }
    }

    void look_up(const Index& index, std::string_view word) {
        std::string key(word);
        if (word.find('/') != std::string_view::npos) {
            key = (fs::path(word) / "").lexically_normal().parent_path();
        }
        if (const auto names = index.find(key); names != index.end()) {
            found_.insert(names->second.begin(), names->second.end());
        }
    }

    void look_up_glob(std::string_view word) {
        const bool is_telling = word.find('*') != std::string_view::npos && word != "*";
        if (!is_telling) {
            return;
        }
        for (const auto& [key, names] : by_word_) {
            if (name_matches(word, key, {.stop_at_slash = true})) {
                found_.insert(names.begin(), names.end());
            }
        }
    }

    const Suite& suite_;
    Index by_word_;
    Index by_module_;
    Names found_;
    // A plain word among others in a test's data may be a file's name by chance, which must refuse no suite.
    bool counts_plain_words_ = false;
};

} // namespace

void check_hidden_files(Reader& reader, const Node& root, const Suite& suite) {
    if (std::ranges::none_of(suite.entries, &Entry::is_secret)) {
        return;
    }
    const std::map<std::string, Unasked> unasked = find_unasked(root, suite);
    if (unasked.empty()) {
        return;
    }
    Mentions mentions(suite, unasked);
    Names secret = mentions.by_tests(true);
    if (secret.empty()) {
        return;
    }
    for (const std::string& name : mentions.by_tests(false)) {
        secret.erase(name);
    }
    if (secret.empty()) {
        return;
    }
    std::string names = quote(*secret.begin());
    if (secret.size() > 1) {
        names += " and " + counted(secret.size() - 1, "other file");
    }
    reader.error(
        *unasked.at(*secret.begin()).origin,
        fmt::format("only hidden tests name {}, but this gives {} to an open test too, where a program "
                    "could print it; list it under the hidden tests' own files instead, or by name "
                    "under an open test's if it is no secret",
                    names, secret.size() > 1 ? "each" : "it"));
}

} // namespace usbox
