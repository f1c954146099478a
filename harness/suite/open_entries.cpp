#include "harness/suite/open_entries.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/suite/generator.hpp"
#include "harness/suite/needs.hpp"
#include "harness/suite/secret_files.hpp"
#include "harness/suite/sent_lines.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

using Paths = std::set<fs::path>;

constexpr std::string_view white_space = " \t\r\n";

// Shorter ones, such as "return 0;", are in every program.
std::set<std::string> telling_lines(std::string_view text) {
    constexpr std::size_t shortest = 10;
    std::set<std::string> lines;
    for (const std::string_view line : os::split(text, '\n')) {
        std::string dense(line);
        std::erase_if(dense, [](char byte) { return white_space.find(byte) != std::string_view::npos; });
        if (dense.size() >= shortest && !dense.starts_with("#include") && !dense.starts_with("import")) {
            lines.insert(std::move(dense));
        }
    }
    return lines;
}

void add_sources(std::span<const Placement> files, Paths& paths) {
    for (const Placement& file : files) {
        if (file.kind != Placement::Kind::folder) {
            paths.insert(file.source.lexically_normal());
        }
    }
}

bool has_several_words(std::string_view text) {
    return trim(text).find_first_of(white_space) != std::string_view::npos;
}

struct EntryFiles {
    Paths data;
    Paths files;
    bool has_own_input = false; // More than a word that could choose among tests which its code holds.
};

bool has_own_input(const Suite& suite, const Test& test) {
    constexpr std::size_t enough = 4096;
    const Bindings bindings = bindings_for(suite.folder, test.data);
    return std::ranges::any_of(suite.entries[test.entry].steps, [&](const Step& step) {
        if (const auto* text = std::get_if<Template>(&step.input)) {
            return has_several_words(text->fill(bindings) + sent_lines(step.dialogue));
        }
        const os::Fd file = os::try_open(AT_FDCWD, file_of(step.input, test.data, bindings), O_RDONLY);
        return file && has_several_words(os::read_all(file, enough));
    });
}

void add_test(const Suite& suite, const Test& test, EntryFiles& own) {
    const Entry& entry = suite.entries[test.entry];
    std::vector<std::string> data = data_files_of(suite, test);
    for (const Source* prose : {&entry.description, &entry.hint}) {
        data.push_back(file_of(*prose, test.data, bindings_for(suite.folder, test.data)));
    }
    if (test.data) {
        data.push_back(test.data->input);
        add_sources(test.data->files, own.data);
    }
    for (const std::string& file : data) {
        if (!file.empty()) {
            own.data.insert(fs::path(file).lexically_normal());
        }
    }
    own.has_own_input = own.has_own_input || test.call || has_own_input(suite, test);
}

std::vector<EntryFiles> files_by_entry(const Suite& suite) {
    std::vector<EntryFiles> all(suite.entries.size());
    for (const Test& test : suite.tests) {
        add_test(suite, test, all[test.entry]);
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Entry& entry = suite.entries[index];
        all[index].has_own_input = all[index].has_own_input || entry.generator;
        add_sources(entry.files, all[index].files);
        for (const std::size_t program : entry.all_programs()) {
            add_sources(suite.programs[program].sources, all[index].files);
            add_sources(suite.programs[program].files, all[index].files);
        }
        for (const Step& step : entry.steps) {
            if (const auto* binary = std::get_if<HostBinary>(&step.launch)) {
                all[index].files.insert(binary->path);
            }
        }
    }
    return all;
}

// What students are to write: the reference's files, less those that the suite supplies in their place.
Paths solution_of(const Suite& suite) {
    Paths solution;
    for (std::size_t index = 0; index < suite.programs.size(); ++index) {
        const Program& program = suite.programs[index];
        std::vector<Placement> own = suite.reference.programs[index].files;
        std::erase_if(own, [&](const Placement& file) {
            return std::ranges::count(program.files, file.name, &Placement::name) > 0 &&
                   std::ranges::count(program.wanted.optional, file.name.native()) == 0;
        });
        add_sources(own, solution);
    }
    return solution;
}

// The reference's folder, unless that is the suite's too.
std::optional<fs::path> folder_of_reference(const Suite& suite) {
    for (const Materials& materials : suite.reference.programs) {
        for (const Placement& file : materials.files) {
            const std::string& source = file.source.native();
            if (file.kind == Placement::Kind::folder || !source.ends_with(file.name.native())) {
                continue;
            }
            const fs::path folder =
                fs::canonical(source.substr(0, source.size() - file.name.native().size()));
            return folder == suite.folder ? std::nullopt : std::optional(folder);
        }
    }
    return std::nullopt;
}

// What the suite builds each submission with.
Paths supplied_files_of(const Suite& suite) {
    Paths files;
    for (const Program& program : suite.programs) {
        if (!program.wanted.empty()) {
            add_sources(program.files, files);
            add_sources(program.sources, files);
        }
    }
    return files;
}

class Chooser {
public:
    Chooser(const Suite& suite, const Paths& shared)
        : suite_(suite), shared_(shared), by_entry_(files_by_entry(suite)),
          reference_folder_(folder_of_reference(suite)), supplied_(supplied_files_of(suite)) {
        keep_back(solution_of(suite), "the reference's");
        for (const Entry& entry : suite.entries) {
            if (entry.generator) {
                Paths sources;
                add_sources(suite.programs[entry.generator->program].sources, sources);
                keep_back(sources, "a generator's");
            }
        }
        find_code_with_secrets();
    }

    OpenEntries choose() {
        OpenEntries open;
        for (std::size_t index = 0; index < by_entry_.size(); ++index) {
            const Entry& entry = suite_.entries[index];
            if (entry.is_secret() || entry.is_manual) {
                continue;
            }
            if (const std::string reason = objection_to(index); !reason.empty()) {
                open.left_out.push_back(fmt::format("{} is left out: {}", quote(entry.name), reason));
                continue;
            }
            open.entries.insert(index);
            open.data.merge(Paths(by_entry_[index].data));
            open.files.merge(Paths(by_entry_[index].files));
        }
        std::set<std::size_t> unconditional;
        for (const std::size_t index : in_order_of_need(suite_.entries)) {
            if (!open.entries.contains(index)) {
                continue;
            }
            const Entry& entry = suite_.entries[index];
            if (std::ranges::includes(unconditional, std::set(entry.needs.begin(), entry.needs.end()))) {
                unconditional.insert(index);
            } else {
                open.conditional.push_back(quote(entry.name));
            }
        }
        return open;
    }

private:
    struct KeptBack {
        std::string_view whose;
        std::string text;
    };

    void keep_back(const Paths& files, std::string_view whose) {
        for (const fs::path& file : files) {
            kept_back_[fs::weakly_canonical(file)] = {.whose = whose,
                                                      .text = os::try_read(file).value_or("")};
        }
    }

    [[nodiscard]] bool keeps_secrets(const Entry& entry) const {
        return hides_anything(entry) || may_hide_a_case(suite_, entry);
    }

    void find_code_with_secrets() {
        Paths open_files;
        for (std::size_t index = 0; index < by_entry_.size(); ++index) {
            if (!keeps_secrets(suite_.entries[index])) {
                open_files.merge(Paths(by_entry_[index].files));
            }
        }
        for (std::size_t index = 0; index < by_entry_.size(); ++index) {
            const EntryFiles& own = by_entry_[index];
            const bool has_own_file = !std::ranges::includes(open_files, own.files);
            if (!keeps_secrets(suite_.entries[index]) || has_own_file || own.has_own_input) {
                continue;
            }
            for (const fs::path& file : own.files) {
                if (is_code(file, suite_.languages)) {
                    code_with_secrets_.try_emplace(file, suite_.entries[index].name);
                }
            }
        }
    }

    // Empty if there is none.
    std::string objection_to(std::size_t index) {
        const Entry& entry = suite_.entries[index];
        if (entry.generator) {
            return "its inputs are generated, and their answers are the reference's";
        }
        if (keeps_secrets(entry)) {
            return "its framework runs hidden cases too; give those a file and an entry of their own";
        }
        for (const Paths* files : {&by_entry_[index].files, &by_entry_[index].data}) {
            for (const fs::path& file : *files) {
                const auto [known, is_new] = objections_.try_emplace(file);
                if (is_new) {
                    known->second = objection_to(file);
                }
                if (!known->second.empty()) {
                    return known->second;
                }
            }
        }
        return {};
    }

    [[nodiscard]] std::string objection_to(const fs::path& file) const {
        const std::string name = file.lexically_proximate(suite_.folder);
        const fs::path real = fs::weakly_canonical(file);
        if (const auto kept = kept_back_.find(real); kept != kept_back_.end()) {
            return fmt::format("it needs {}, which is {}", quote(name), kept->second.whose);
        }
        if (shared_.contains(real)) {
            return {};
        }
        const std::string doubt = doubt_about(file, real);
        if (doubt.empty()) {
            return {};
        }
        return fmt::format("it needs {}, which {}; if students may read it, add --share {}", quote(name),
                           doubt, visible_line(shell_word(name)));
    }

    [[nodiscard]] std::string doubt_about(const fs::path& file, const fs::path& real) const {
        if (const auto secret = code_with_secrets_.find(file); secret != code_with_secrets_.end()) {
            return fmt::format("may hold the data of {} too", quote(secret->second));
        }
        const bool is_beside_reference =
            reference_folder_ && real.native().starts_with((*reference_folder_ / "").native());
        if (is_beside_reference && !supplied_.contains(file)) {
            return "lies in the reference's folder";
        }
        constexpr std::uintmax_t largest_source = std::uintmax_t{1} << 20;
        if (std::error_code missing; fs::file_size(file, missing) > largest_source) {
            return {};
        }
        const std::string text = os::try_read(file).value_or("");
        for (const auto& [path, kept] : kept_back_) {
            if (!text.empty() && (text == kept.text || has_most_lines_of(text, kept.text))) {
                return fmt::format("is much like {} {}", kept.whose, quote(path.filename().native()));
            }
        }
        return {};
    }

    const Suite& suite_;
    const Paths& shared_;
    std::vector<EntryFiles> by_entry_;
    std::optional<fs::path> reference_folder_;
    Paths supplied_;
    std::map<fs::path, KeptBack> kept_back_;
    std::map<fs::path, std::string> code_with_secrets_; // With the name of an entry that uses it.
    std::map<fs::path, std::string> objections_;
};

} // namespace

bool has_most_lines_of(std::string_view text, std::string_view model) {
    const std::set<std::string> own = telling_lines(text);
    const std::set<std::string> wanted = telling_lines(model);
    const auto common =
        std::ranges::count_if(wanted, [&](const std::string& line) { return own.contains(line); });
    return 2 * common > std::ssize(wanted);
}

OpenEntries choose_open_entries(const Suite& suite, const Paths& shared) {
    return Chooser(suite, shared).choose();
}

} // namespace usbox
