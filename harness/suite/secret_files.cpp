#include "harness/suite/secret_files.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// A file that a submission may replace is starter code, which students have already.
std::vector<Placement> suites_files_in(const Program& program) {
    std::vector<Placement> files = program.sources;
    for (const Placement& file : program.files) {
        if (std::ranges::count(program.wanted.optional, file.name.native()) == 0) {
            files.push_back(file);
        }
    }
    for (const auto& [language, included] : program.included) {
        files.insert(files.end(), included.begin(), included.end());
    }
    return files;
}

std::vector<Placement> files_of_hidden_tests(const Suite& suite) {
    std::vector<Placement> files;
    std::set<std::size_t> programs;
    for (const Entry& entry : suite.entries) {
        if (hides_anything(entry) || may_hide_a_case(suite, entry)) {
            files.insert(files.end(), entry.files.begin(), entry.files.end());
            programs.insert(entry.programs.begin(), entry.programs.end());
        }
    }
    for (const std::size_t program : programs) {
        std::ranges::move(suites_files_in(suite.programs[program]), std::back_inserter(files));
    }
    std::erase_if(files, [](const Placement& file) { return file.kind == Placement::Kind::folder; });
    return files;
}

} // namespace

bool is_code(const fs::path& name, std::span<const Language> languages) {
    const std::string extension = name.extension();
    return any_language_lists(languages, &Language::extensions, extension) ||
           any_language_lists(languages, &Language::headers, extension);
}

bool may_hide_a_case(const Suite& suite, const Entry& entry) {
    static const Pattern mark = Pattern::deferred(R"(visibility\w*\W+(?:hidden|after_))");
    if (!entry.report || suite.has_reference) {
        return false;
    }
    std::vector<Placement> files = entry.files;
    for (const std::size_t program : entry.programs) {
        std::ranges::move(suites_files_in(suite.programs[program]), std::back_inserter(files));
    }
    return std::ranges::any_of(files, [](const Placement& file) {
        return file.name.extension() == ".py" && mark.found_in(os::try_read(file.source).value_or(""));
    });
}

bool hides_anything(const Entry& entry) {
    const auto is_hidden = [](const auto& named) {
        return named.second.traits && named.second.traits->is_hidden;
    };
    return entry.is_secret() || (entry.report && std::ranges::any_of(entry.report->reference, is_hidden));
}

void mark_secret_files(Suite& suite) {
    std::set<fs::path> secret;
    for (const Placement& file : files_of_hidden_tests(suite)) {
        secret.insert(file.source.lexically_normal());
    }
    for (Program& program : suite.programs) {
        for (const Placement& file : suites_files_in(program)) {
            if (!program.is_visible || secret.contains(file.source.lexically_normal())) {
                program.secret_files.insert(file.name);
            }
        }
    }
}

TestCode hidden_test_code(const Suite& suite) {
    std::set<fs::path> sources;
    std::set<std::string> names;
    for (const Placement& file : files_of_hidden_tests(suite)) {
        if (is_code(file.name, suite.languages)) {
            sources.insert(file.source);
            names.insert(visible_line(file.name.filename().native()));
        }
    }
    std::set<std::string> lines;
    for (const fs::path& source : sources) {
        const std::string text = os::try_read(source).value_or("");
        for (const std::string_view line : os::split(text, '\n')) {
            lines.insert(visible(trim(line)));
        }
    }
    return {.files = {names.begin(), names.end()}, .lines = {lines.begin(), lines.end()}};
}

} // namespace usbox
