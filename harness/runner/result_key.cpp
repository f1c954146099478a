#include "harness/runner/result_key.hpp"

#include "harness/compare/replacements.hpp"
#include "harness/digest/digest.hpp"
#include "harness/suite/gates.hpp"
#include "harness/suite/generator.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

// Raise it with any change that could give the same test another result.
constexpr std::string_view rules_version = "4";

// Each structure is taken apart by name, so that a new member does not compile until it is added here.
class Describer {
public:
    std::string finish() { return digest_.finish(); }

    void add_contents(std::string_view bytes) { digest_.add_trusted_bytes(bytes); }

    template <typename... Values>
    void all(const Values&... values) {
        (add(values), ...);
    }

private:
    template <typename Value>
    void add(const Value& value) {
        if constexpr (std::is_convertible_v<Value, std::string_view>) {
            digest_.add(value);
        } else if constexpr (std::is_enum_v<Value>) {
            add(name_of(value));
        } else if constexpr (std::is_arithmetic_v<Value>) {
            add(fmt::format("{}", value));
        } else if constexpr (requires { value.has_value(); }) {
            add(value.has_value());
            if (value) {
                add(*value);
            }
        } else if constexpr (requires { value.index(); }) {
            std::visit([&](const auto& held) { all(value.index(), held); }, value);
        } else if constexpr (requires { value.second; }) {
            all(value.first, value.second);
        } else if constexpr (!std::is_empty_v<Value>) {
            add(value.size());
            for (const auto& item : value) {
                add(item);
            }
        }
    }

    void add(const Template& text) { add(text.pieces()); }
    void add(const Pattern& pattern) { add(pattern.source()); }
    void add(Exited exited) { add(exited.code); }
    void add(const ExitCodes& exits) { add(exits.codes); }
    void add(Signalled signalled) { add(signalled.signal); }
    // Their contents are in each test's own digest, or in the plan's.
    void add(const FileSource& /*file*/) {}
    void add(BuiltProgram /*program*/) {}

    void add(const HostBinary& binary) {
        // Many entries may run one large program.
        static std::mutex mutex;
        static std::map<std::filesystem::path, std::string> digests;
        const std::scoped_lock lock(mutex);
        std::string& known = digests[binary.path];
        if (known.empty()) {
            known = Digest().add_trusted(binary.path).finish();
        }
        all(binary.path.filename().native(), known);
    }
    void add(const Placement& file) {
        add(file.name.native());
        if (file.kind != Placement::Kind::folder) {
            digest_.add_trusted(file.source);
            add(!file.name.empty() && ::access(file.source.c_str(), X_OK) == 0);
        }
    }
    void add(const Limits& limits) {
        all(describe(limits), limits.grace.count());
        for (const std::optional<Bytes>& size :
             {limits.memory, limits.output, limits.disk, limits.stack, limits.address_space}) {
            add(size.value_or(Bytes{}).count);
        }
    }
    void add(const RelativeLimits& relative) {
        const auto& [wall, cpu, memory, wall_follows_cpu] = relative;
        all(wall, cpu, memory, wall_follows_cpu);
    }
    void add(const CommandLine& command) { all(command.words, command.environment); }
    void add(const Comparison& comparison) {
        const auto& [mode, ignore_case, exact_spaces, absolute, relative, whole_tokens_only, replacements] =
            comparison;
        all(mode, ignore_case, exact_spaces, absolute, relative, whole_tokens_only);
        add(replacements ? replacements->rules() : std::vector<Replacement>());
    }
    void add(const Replacement& rule) { all(rule.pattern.source(), rule.with); }
    void add(const TextExpectation& text) {
        const auto& [whole, contains, not_contains, patterns, written_at] = text;
        all(whole, contains, not_contains, patterns);
    }
    void add(const Expectation& expect) {
        const auto& [verdicts, ending, exit_code_file, output, errors, files] = expect;
        all(verdicts, ending, exit_code_file, output, errors, files);
    }
    void add(const Judge& judge) {
        const auto& [program, protocol, arguments, limits] = judge;
        all(protocol, arguments, limits);
    }
    void add(const ExpectText& step) { add(step.text); }
    void add(const ExpectMatch& step) { add(step.pattern); }
    void add(const SendLine& step) { add(step.line); }
    void add(const Step& step) {
        const auto& [launch, arguments, environment, input, limits, relative, network, comparison, expect,
                     checker, interactor, has_terminal, dialogue] = step;
        all(launch, arguments, environment, input, limits, relative, network, comparison, expect, checker,
            interactor, has_terminal, dialogue);
    }
    void add(const Call& call) {
        const auto& [setup, expression, returns, raises, prints, value, fault, is_probe] = call;
        all(setup, expression, returns, raises, prints, value, fault, is_probe);
    }
    void add(const UnitReport& report) { all(report.file, report.cases); }
    void add(const Build* build) {
        const Recipe& recipe = build->recipe;
        all(recipe.program->name, build->digest, recipe.run != nullptr ? *recipe.run : CommandLine{},
            recipe.bindings, recipe.environment, recipe.program->sanitizers);
        if (const Language* language = recipe.language) {
            const OutOfMemorySign sign = language->out_of_memory.value_or(OutOfMemorySign{});
            all(language->time_multiplier, sign.ending, sign.text, language->crash, language->missing_module,
                language->service_threads);
        }
    }

    Digest digest_;
};

// Empty if `make` could not read a file.
template <typename Make>
std::string_view remembered(auto& memo, Make make) {
    std::call_once(memo.once, [&] {
        try {
            const std::string digest = make();
            auto& half = memo.digest.emplace();
            digest.copy(half.data(), half.size());
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): running the test will say so
        }
    });
    if (!memo.digest) {
        return {};
    }
    return {memo.digest->data(), memo.digest->size()};
}

// A program's place in the suite may change without changing a result, so it is known by its name.
void add_program_names(const Suite& suite, const Step& step, Describer& describer) {
    const auto* built = std::get_if<BuiltProgram>(&step.launch);
    describer.all(built != nullptr ? suite.programs[built->index].name : "");
    describer.all(step.checker ? suite.programs[step.checker->program].name : "");
    describer.all(step.interactor ? suite.programs[step.interactor->program].name : "");
}

// All that sets a test apart from the others of its entry, but for the contents of its files.
void add_particulars(const Suite& suite, const Test& test, Describer& describer) {
    if (test.call) {
        describer.all(suite.entries[test.entry].calls[*test.call]);
    }
    if (const Generator* generator = suite.entries[test.entry].generator.get()) {
        describer.all(generator->gives, generator->is_survey);
        for (const GeneratedInput& input : generator->inputs) {
            describer.all(input.draw.seed, input.draw.size);
            describer.add_contents(input.texts->input);
        }
    }
    if (!test.data) {
        return;
    }
    const Case& data = *test.data;
    if (data.texts) {
        describer.add_contents(data.texts->input);
        describer.add_contents(data.texts->answer);
    }
    // Which files a folder has, without which the same bytes could be its stderr or its exit code.
    if (data.folder) {
        describer.all(data.input.empty(), data.folder->errors.empty(), data.folder->exit_code.empty());
    }
    describer.all(std::filesystem::path(data.path()).filename().native());
}

// Shards need not agree on these, since a checker or a tolerance may let the reference's answers vary.
void add_generated_answers(const Entry& entry, Describer& describer) {
    describer.all(entry.calls);
    for (const GeneratedInput& input : entry.generator->inputs) {
        describer.add_contents(input.texts->answer);
    }
}

// Like data_digest, of the bytes that the test is run on.
std::string fixed_data_digest(const Suite& suite, const Test& test, const FixedFiles& fixed) {
    Describer describer;
    for (const std::string& file : data_files_of(suite, test)) {
        describer.add_contents(fixed.bytes_of(file, InputForm::raw));
    }
    add_particulars(suite, test, describer);
    if (suite.entries[test.entry].generator) {
        add_generated_answers(suite.entries[test.entry], describer);
    }
    if (test.yardstick) {
        for (const Step& step : suite.entries[test.entry].steps) {
            describer.all(limits_for(step, test));
        }
    }
    if (test.data) {
        describer.all(fixed.copies_of(test.data->files, suite.entries[test.entry].input_form));
    }
    return describer.finish();
}

} // namespace

std::string rules_digest(const Suite& suite) {
    Describer describer;
    describer.all(rules_version);
    for (const Entry& entry : suite.entries) {
        describer.all(entry.steps, entry.files, entry.hidden, entry.needs, entry.input_form);
    }
    for (const Program& program : suite.programs) {
        describer.all(program.sources, program.files, program.included);
    }
    return describer.finish();
}

std::string data_digest(const Suite& suite, const Test& test) {
    Describer describer;
    for (const std::string& file : data_files_of(suite, test)) {
        describer.all(Placement{.source = file});
    }
    add_particulars(suite, test, describer);
    if (test.data) {
        describer.all(test.data->files);
    }
    return describer.finish();
}

std::string ResultKeys::for_plan(const Plan& plan) {
    const Entry& entry = plan.entry;
    if (plan.obstacle || entry.steps.empty()) {
        return {};
    }
    const std::string_view settled =
        remembered(entries_[static_cast<std::size_t>(&entry - suite_.entries.data())], [&] {
            Describer describer;
            describer.all(rules_version, modes_.isolation, modes_.accounting, modes_.has_fixed_addresses,
                          modes_.startup, entry.verdicts, entry.input_form,
                          fixed_.copies_of(entry.files, entry.input_form));
            describer.all(entry.gates ? entry.gates->retries : 0);
            return describer.finish();
        });
    try {
        Describer describer;
        // A package's limits, and a report's cases, are settled only after its first runs.
        describer.all(settled, entry.steps, entry.report, plan.builds, plan.stage->identity());
        for (const Step& step : entry.steps) {
            add_program_names(suite_, step, describer);
        }
        for (const auto& [program, judge] : plan.judges) {
            describer.all(judge.build, judge.stage->identity());
        }
        return settled.empty() ? "" : describer.finish();
    } catch (const std::system_error&) {
        return {};
    }
}

std::string ResultKeys::for_test(const std::string& plan_key, const Test& test) {
    const std::string_view data = remembered(tests_[static_cast<std::size_t>(&test - suite_.tests.data())],
                                             [&] { return fixed_data_digest(suite_, test, fixed_); });
    if (data.empty()) {
        return {};
    }
    // Half of each digest, which spares hashing again for each test of each submission.
    return plan_key.substr(0, plan_key.size() / 2).append(data);
}

} // namespace usbox
