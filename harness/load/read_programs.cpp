#include "harness/load/read_programs.hpp"

#include "harness/suite/recipe.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

namespace {

namespace fs = std::filesystem;

std::string read_language_name(Reader& reader, const Node& node, std::span<const Language> languages) {
    std::string name = ascii_lower(reader.word(node).fill());
    std::vector<std::string_view> known(languages.size());
    std::ranges::transform(languages, known.begin(),
                           [](const Language& language) { return std::string_view(language.name); });
    if (std::ranges::count(known, name) == 0) {
        reader.error(node, fmt::format("unknown language {}{}", quote(name), advice(name, known)));
    }
    return name;
}

// `optional` and `one_of` may stand beside `submission`, or inside it as a map.
const Node* wanted_list(const Node& program, std::string_view key) {
    const Node* submission = program.find("submission");
    if (submission == nullptr || !submission->is_map()) {
        return program.find(key == "required" ? "submission" : key);
    }
    return submission->find(key) != nullptr ? submission->find(key) : program.find(key);
}

Wanted read_wanted(Reader& reader, Files& files, const Node& program) {
    if (const Node* submission = program.find("submission"); submission != nullptr && submission->is_map()) {
        reader.check_keys(*submission, name_list("required", "optional", "one_of"));
    }
    const auto read = [&](std::string_view key) {
        std::vector<std::string> names;
        for (const Node* name : reader.one_or_list(wanted_list(program, key))) {
            names.push_back(files.inner_name(*name, reader.word(*name).fill()));
        }
        return names;
    };
    return {.required = read("required"), .optional = read("optional"), .one_of = read("one_of")};
}

Program read_program(Reader& reader, Files& files, const yaml::Member& member, const Node* default_mounts,
                     std::span<const Language> languages) {
    const Node& node = *member.value;
    const std::size_t errors = reader.error_count();
    reader.check_keys(node, name_list("source", "files", "submission", "optional", "one_of", "language",
                                      "main", "build", "run", "sanitize", "limits", "env", "mounts"));
    Program program{.name = member.key->text,
                    .sources = files.read(node.find("source")),
                    .files = files.read(node.find("files")),
                    .wanted = read_wanted(reader, files, node),
                    .build = read_command(reader, node.find("build")),
                    .run = read_command(reader, node.find("run")),
                    .limits = reader.limits(node.find("limits"), build_limits),
                    .environment = reader.environment(node.find("env"), run_slots),
                    .mounts =
                        reader.mounts(node.find("mounts") != nullptr ? node.find("mounts") : default_mounts)};
    if (const Node* language = node.find("language")) {
        program.language = read_language_name(reader, *language, languages);
    }
    if (const Node* main = node.find("main")) {
        program.main = reader.word(*main).fill();
    }
    for (const Node* name : reader.one_or_list(node.find("sanitize"))) {
        program.sanitizers.push_back(reader.choice<Sanitizer>(*name, "sanitizer"));
    }
    if (errors == reader.error_count() && program.sources.empty() && program.files.empty() &&
        program.wanted.empty() && !program.build) {
        reader.error(*member.key, "a program needs source, files or submission");
    }
    return program;
}

// `owner` names the folder in errors.
std::vector<Placement> take_from(Reader& reader, Files& files, const Node& origin, const fs::path& folder,
                                 std::string_view owner, const Wanted& wanted) {
    std::vector<Placement> taken;
    const auto take = [&](const std::string& pattern) {
        const std::vector<fs::path> matches = Globber().glob(folder, pattern);
        std::vector<Placement> found;
        for (const fs::path& match : matches) {
            files.add(found, origin, match, folder / match);
        }
        taken = overlay(std::move(taken), found);
        return !matches.empty();
    };
    for (const std::string& pattern : wanted.required) {
        if (!take(pattern)) {
            reader.error(origin, fmt::format("{} has no {}", owner, quote(pattern)));
        }
    }
    std::ranges::for_each(wanted.optional, take);
    if (!wanted.one_of.empty() && std::ranges::none_of(wanted.one_of, take)) {
        reader.error(origin, fmt::format("{} has neither {} nor another of one_of", owner,
                                         quote(wanted.one_of.front())));
    }
    return taken;
}

Submission read_candidate(Reader& reader, Files& files, const Node& root, const fs::path& folder,
                          std::span<const Program> programs) {
    const std::string owner = "the submission " + quote(folder.native());
    Submission candidate;
    for (const Program& program : programs) {
        const Node& origin = *root.find("programs")->members[candidate.programs.size()].key;
        candidate.programs.push_back(
            {.files = take_from(reader, files, origin, fs::canonical(folder), owner, program.wanted)});
    }
    return candidate;
}

} // namespace

void read_programs(Reader& reader, Files& files, const Node& root, const LoadOptions& options, Suite& suite) {
    const Node* reference_node = root.find("reference");
    const fs::path reference = reference_node != nullptr ? reader.path(*reference_node).fill() : "";
    std::error_code missing;
    const bool has_reference = fs::is_directory(reference, missing);
    suite.has_reference = has_reference;
    if (has_reference && !fs::equivalent(reference, reader.folder())) {
        files.keep_secret(fs::canonical(reference));
    } else if (!has_reference && reference_node != nullptr) {
        reader.error(*reference_node,
                     fmt::format("the reference {} is not a folder", quote(reference.native())));
    }

    const Node* programs = root.find("programs");
    if (programs != nullptr || root.find("languages") != nullptr) {
        suite.languages = read_languages(reader, root.find("languages"));
    }
    const Node* defaults = root.find("defaults");
    for (const yaml::Member& member :
         programs != nullptr ? reader.members(*programs) : std::span<const yaml::Member>()) {
        const Program& program = suite.programs.emplace_back(
            read_program(reader, files, member, defaults != nullptr ? defaults->find("mounts") : nullptr,
                         suite.languages));
        std::vector<Placement>& taken = suite.reference.programs.emplace_back().files;
        if (has_reference) {
            taken = take_from(reader, files, *member.key, reference, "the reference", program.wanted);
        } else if (!program.wanted.empty() && reference_node == nullptr && !options.for_grading &&
                   !options.submission) {
            reader.error(*member.key, "this program takes files from a submission; name a model one with "
                                      "reference, give --submission, or use the grade command");
        }
        // A mount must not show one program's source to another.
        for (const Placement& file : overlay(taken, program.sources)) {
            if (file.kind == Placement::Kind::copy) {
                files.keep_secret(file.source);
            }
        }
    }
    if (options.submission) {
        suite.candidate = read_candidate(reader, files, root, *options.submission, suite.programs);
    }
}

void check_programs(Reader& reader, const Node& root, const Suite& suite) {
    for (std::size_t index = 0; index < suite.programs.size(); ++index) {
        const yaml::Member& member = root.find("programs")->members[index];
        const Program& program = suite.programs[index];
        if (!suite.has_reference && !program.wanted.empty()) {
            continue;
        }
        try {
            const Recipe recipe = make_recipe(program, suite.languages, suite.reference.programs[index]);
            const bool compiled =
                program.build ||
                (recipe.language != nullptr && recipe.language->mechanisms.contains(Mechanism::sanitizers));
            if (!program.sanitizers.empty() && (!compiled || recipe.build == nullptr)) {
                reader.error(*member.value->find("sanitize"), "sanitize needs a build of C or C++");
            }
        } catch (const std::invalid_argument& reason) {
            reader.error(*member.key, reason.what());
        }
    }
}

} // namespace usbox
