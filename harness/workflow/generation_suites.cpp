#include "harness/workflow/generation_suites.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Of one test's inputs together, and likewise of its answers. All of them are held in memory.
constexpr Bytes most_text = mebibytes(1024);

Limits within_share(Limits limits, const Generator& generator) {
    const Bytes share{most_text.count / generator.count};
    limits.output = std::min(limits.output.value_or(share), share);
    return limits;
}

Suite without_tests(const Suite& suite) {
    Suite bare{.name = suite.name,
               .file = suite.file,
               .folder = suite.folder,
               .languages = suite.languages,
               .programs = suite.programs,
               .has_reference = suite.has_reference,
               .reference = suite.reference};
    bare.reference.role = Submission::Role::reference;
    return bare;
}

Suite with_draws(const Suite& suite, const Entry& entry, std::span<const Draw> draws,
                 std::string_view stage) {
    const Generator& generator = *entry.generator;
    Suite drawing = without_tests(suite);
    for (const Draw draw : draws) {
        const std::size_t place = drawing.tests.size();
        const std::string name = fmt::format("{}/{}/{}", entry.name, stage, place);
        Step step{.launch = BuiltProgram{generator.program},
                  .arguments = {Template(std::to_string(draw.seed)), Template(std::to_string(draw.size))},
                  .limits = within_share({}, generator),
                  .expect = {.output = TextExpectation{}}};
        drawing.entries.push_back(
            {.name = name, .steps = {std::move(step)}, .programs = {generator.program}});
        drawing.tests.push_back({.name = name, .entry = place, .place = place});
    }
    return drawing;
}

Suite with_inputs(const Suite& suite, const Entry& entry, const Generator& generator,
                  std::string_view stage) {
    Suite running = without_tests(suite);
    Entry& plain = running.entries.emplace_back(entry);
    plain.gates.reset();
    plain.name = fmt::format("{}/{}", entry.name, stage);
    plain.generator.reset();
    plain.gates.reset();
    plain.needs.clear();
    for (std::size_t place = 0; place < generator.inputs.size(); ++place) {
        const Test test{.name = fmt::format("{}/{}", plain.name, place), .place = place};
        running.tests.push_back(with_input(generator, test, place));
    }
    return running;
}

} // namespace

Suite suite_for_drawing(const Suite& suite, const Entry& entry, std::span<const Draw> draws) {
    Suite drawing = with_draws(suite, entry, draws, "draw");
    for (Entry& one : drawing.entries) {
        one.keeps_output = true;
    }
    return drawing;
}

Suite suite_for_drawing_again(const Suite& suite, const Entry& entry, std::span<const Draw> draws,
                              const Evidence& first) {
    Suite drawing = with_draws(suite, entry, draws, "draw again");
    for (std::size_t place = 0; place < draws.size(); ++place) {
        Step& step = drawing.entries[place].steps.front();
        step.comparison.mode = CompareMode::exact;
        step.expect.output = TextExpectation{.whole = Template(first.tests[place].output)};
    }
    return drawing;
}

Suite suite_for_answering(const Suite& suite, const Entry& entry, const Generator& generator) {
    Suite answering = with_inputs(suite, entry, generator, "answer");
    Entry& probe = answering.entries.front();
    probe.keeps_output = true;
    Step& step = probe.steps.front();
    step.limits = within_share(step.limits, generator);
    step.checker.reset();
    step.expect.output = TextExpectation{};
    step.expect.files.clear();
    return answering;
}

Suite suite_for_checking(const Suite& suite, const Entry& entry, const Generator& generator) {
    return with_inputs(suite, entry, generator, "check");
}

} // namespace usbox
