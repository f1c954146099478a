#include "harness/load/read_generator.hpp"

#include "harness/load/inherit.hpp"
#include "harness/load/read_calls.hpp"
#include "harness/load/read_steps.hpp"
#include "harness/suite/generator.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Each has its own idea of what a test's inputs or results are.
constexpr auto rival_keys = name_list("steps", "cases", "calls", "report", "dialogue");

std::size_t read_program(Reader& reader, const Node& node, Suite& suite) {
    const Node* name = node.find("program");
    if (name == nullptr) {
        reader.error(node, "expected { program: NAME }, with the program that prints an input");
        return 0;
    }
    const std::optional<std::size_t> index = find_program(reader, *name, suite.programs);
    if (!index) {
        return 0;
    }
    Program& program = suite.programs[*index];
    program.is_run = true;
    if (!program.wanted.empty()) {
        reader.error(*name, "a program that takes files from the submission cannot generate its inputs");
    } else if (program.run && !program.run->takes_arguments) {
        reader.error(*name, "this program's run does not end in a simple command to give the seed and the "
                            "size to; write \"$@\" where they belong");
    }
    return *index;
}

Generator read_settings(Reader& reader, const Node& node, Suite& suite) {
    Generator generator{.program = read_program(reader, node, suite)};
    if (const Node* count = node.find("count")) {
        const std::size_t errors = reader.error_count();
        generator.count = static_cast<std::uint32_t>(reader.whole_number(*count, most_draws));
        if (generator.count == 0 && errors == reader.error_count()) {
            reader.error(*count, "expected a count of at least 1");
        }
    }
    if (const Node* seed = node.find("seed")) {
        generator.seed = static_cast<std::uint32_t>(reader.whole_number(*seed, largest_seed));
    }
    if (const Node* gives = node.find("gives")) {
        generator.gives = reader.choice<Gives>(*gives, "kind of input");
    }
    return generator;
}

void feed_to_stdin(Reader& reader, const Node& own, Step& step, Generator& generator) {
    if (const Node* input = own.find("stdin")) {
        reader.error(*input, "the generator gives this test its stdin");
    }
    step.input = CaseInput{};
    const bool states_its_stdout = step.expect.output && step.expect.output->whole;
    generator.takes_stdout = generator.has_model && !step.interactor && !states_its_stdout;
    const bool has_a_judge = step.checker || step.interactor;
    if (generator.takes_stdout) {
        step.expect.output = step.expect.output.value_or(TextExpectation{});
        step.expect.output->whole = CaseAnswer{};
    } else if (!has_a_judge && !states_its_stdout && own.find("expect") == nullptr) {
        reader.error(*own.find("generate"),
                     "nothing says what the right answers are; test a program that takes files from a "
                     "submission and name a reference, or give a checker or expect");
    }
}

// The files that any test of a submission has in its working folder, or builds with.
std::set<fs::path> files_beside_submissions(const Suite& suite) {
    const auto is_submitted = [&](std::size_t program) { return !suite.programs[program].wanted.empty(); };
    std::set<fs::path> sources;
    const auto add = [&](std::span<const Placement> files) {
        for (const Placement& file : files) {
            sources.insert(file.source.lexically_normal());
        }
    };
    for (const Entry& entry : suite.entries) {
        if (std::ranges::none_of(entry.programs, is_submitted)) {
            continue;
        }
        add(entry.files);
        for (const std::size_t program : entry.programs) {
            add(suite.programs[program].sources);
            add(suite.programs[program].files);
        }
    }
    return sources;
}

} // namespace

void read_generator(Reader& reader, const Node& own, const Node& test, Suite& suite, Entry& entry) {
    const Node& node = *test.find("generate");
    if (own.find("generate") == nullptr) {
        reader.error(node, "generate belongs to a test, and not to the defaults");
        return;
    }
    for (const std::string_view key : rival_keys) {
        if (test.find(key) != nullptr) {
            reader.error(node, fmt::format("a test cannot have both generate and {}", key));
            return;
        }
    }
    reader.check_keys(node, name_list("program", "count", "seed", "gives"));
    if (!node.is_map()) {
        return;
    }
    if (entry.steps.empty()) {
        reader.error(node, "nothing runs these inputs; give binary, program or run");
        return;
    }
    Generator generator = read_settings(reader, node, suite);
    const auto is_submitted = [&](std::size_t program) { return !suite.programs[program].wanted.empty(); };
    generator.has_model = suite.has_reference && std::ranges::any_of(entry.programs, is_submitted);
    if (generator.gives == Gives::input) {
        feed_to_stdin(reader, own, entry.steps.front(), generator);
    } else if (prepare_for_calls(reader, test, "generate", suite, entry) != nullptr && !generator.has_model) {
        reader.error(node, "nothing says what these calls must return; call a program that takes files from "
                           "a submission, and name a reference");
    }
    entry.generator = std::make_shared<const Generator>(std::move(generator));
}

void check_generators_are_secret(Reader& reader, const Node& root, const Suite& suite) {
    if (std::ranges::none_of(suite.entries, [](const Entry& entry) { return entry.generator != nullptr; })) {
        return;
    }
    const std::set<fs::path> shown = files_beside_submissions(suite);
    const auto is_shown = [&](const Placement& file) {
        return shown.contains(file.source.lexically_normal());
    };
    for (std::size_t index = 0; index < suite.entries.size(); ++index) {
        const Generator* generator = suite.entries[index].generator.get();
        if (generator == nullptr) {
            continue;
        }
        // It may share some of its sources, such as a header.
        const std::vector<Placement>& sources = suite.programs[generator->program].sources;
        if (!sources.empty() && std::ranges::all_of(sources, is_shown)) {
            reader.error(*root.find("tests")->items[index]->find("generate"),
                         fmt::format("a submission could read the generator {}; take it out of the files and "
                                     "uses of the tests, and out of their programs",
                                     quote(sources.front().name.native())));
        }
    }
}

} // namespace usbox
