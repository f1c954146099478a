#include "harness/workflow/test_info.hpp"

#include "harness/suite/generator.hpp"
#include "harness/suite/sent_lines.hpp"
#include "harness/text/clean_text.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

bool is_given(const Source& source) {
    const auto* text = std::get_if<Template>(&source);
    return text == nullptr || !text->pieces().empty();
}

std::string prose(const SourceText& source) {
    const std::optional<std::string> clean = clean_text(source.bytes());
    return excerpt(trim(clean ? *clean : source.bytes()), question_size);
}

// One command, of which only the exit code is looked at. If it is fed an input, it is more likely to be the
// student's own program.
bool is_check(const Entry& entry) {
    if (entry.steps.size() != 1 || entry.report) {
        return false;
    }
    const Step& step = entry.steps.front();
    const bool is_judged_otherwise =
        step.expect.output || step.expect.ending || step.checker || step.interactor || step.has_terminal;
    const bool runs_a_tool = !std::holds_alternative<BuiltProgram>(step.launch);
    return runs_a_tool && !is_judged_otherwise && !is_given(step.input);
}

TestInfo describe(const Suite& suite, const Test& test, const FixedFiles& files, bool keeps_input) {
    const Entry& entry = suite.entries[test.entry];
    const Bindings bindings = bindings_for(suite.folder, test.data);
    const auto text_of = [&](const Source& source) {
        return SourceText(source, test.data, bindings, files, entry.input_form);
    };
    TestInfo info{.has_relative_limits = test.yardstick.has_value(),
                  .description = prose(text_of(entry.description)),
                  .hint = prose(text_of(entry.hint))};
    info.is_check = is_check(entry);
    if (keeps_input && !entry.steps.empty() && !entry.generator) {
        const Step& step = entry.steps.front();
        if (step.dialogue.empty()) {
            info.input = excerpt(text_of(step.input).bytes(), question_size);
        } else {
            info.input = excerpt(sent_lines(step.dialogue), question_size);
        }
    }
    return info;
}

} // namespace

std::vector<TestInfo> describe_tests(const Suite& suite, const FixedFiles& files, Report::Kind kind) {
    const bool keeps_inputs = kind != Report::Kind::run;
    std::vector<TestInfo> all;
    for (const Test& test : suite.tests) {
        const Entry& entry = suite.entries[test.entry];
        if (!keeps_inputs && !is_given(entry.description) && !is_given(entry.hint) && !test.yardstick) {
            continue;
        }
        all.resize(std::max(all.size(), test.place + 1));
        try {
            all[test.place] = describe(suite, test, files, keeps_inputs);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): a lost input is the test's error
        }
    }
    return all;
}

std::vector<std::string> notes_on_generators(const Suite& suite) {
    std::vector<std::string> notes;
    for (const Entry& entry : suite.entries) {
        const Generator* generator = entry.generator.get();
        if (generator != nullptr && generator->count > 1 && generator->inputs.size() == 1) {
            notes.push_back(fmt::format("the generator of {} prints the same input for every seed and size",
                                        quote(entry.name)));
        }
    }
    return notes;
}

std::optional<std::string> note_on_cleaning(const Suite& suite, const FixedFiles& files) {
    const std::set<std::string>& cleaned = files.cleaned();
    if (cleaned.empty()) {
        return std::nullopt;
    }
    std::string names =
        visible_line(std::filesystem::path(*cleaned.begin()).lexically_proximate(suite.folder).native());
    if (cleaned.size() > 1) {
        names += " and " + counted(cleaned.size() - 1, "other input");
    }
    return fmt::format("programs got {} without CRLF or a byte order mark; `raw: true` keeps the bytes",
                       names);
}

} // namespace usbox
