#include "harness/load/read_dialogue.hpp"

#include "harness/load/read_expectation.hpp"
#include "harness/os/split.hpp"

namespace usbox {
namespace {

// An empty text would always match, and is most likely one that YAML took for a comment.
void read_expect(Reader& reader, const Node& node, Step& step) {
    const Node* source = node.find("regex");
    if (node.is_map()) {
        reader.check_keys(node, name_list("regex"));
    }
    const Node& written = source != nullptr ? *source : node;
    if (written.text.empty()) {
        reader.error(written, "expected a text or { regex: ... }; put quotes around text that starts with #");
    } else if (source == nullptr) {
        step.dialogue.emplace_back(ExpectText{node.text});
    } else if (auto pattern = read_pattern(reader, *source)) {
        if (step.comparison.ignore_case) {
            pattern = Pattern("(?i)" + pattern->source());
        }
        step.dialogue.emplace_back(ExpectMatch{std::move(*pattern)});
    }
}

// Each line of the text is a step, so that each waits its turn.
void read_send(Reader& reader, const Node& node, std::vector<DialogueStep>& steps) {
    if (node.blank) {
        reader.error(
            node,
            "expected a line; write \"\" for an empty one, and put quotes around text that starts with #");
    }
    const std::string text = reader.text(node);
    std::string_view rest = text;
    do {
        steps.emplace_back(SendLine{std::string(os::take_field(rest, '\n'))});
    } while (!rest.empty());
}

void read_step(Reader& reader, const Node& node, Step& step) {
    const std::size_t errors = reader.error_count();
    reader.check_keys(node, name_list("expect", "send", "waits", "exits"));
    if (errors != reader.error_count()) {
        return;
    }
    if (node.members.size() != 1) {
        reader.error(node, "a step of a dialogue has just one of expect, send, waits and exits");
    } else if (!step.dialogue.empty() && std::holds_alternative<ExpectEnd>(step.dialogue.back())) {
        reader.error(node, "no step can follow exits");
    } else if (const Node* expect = node.find("expect")) {
        read_expect(reader, *expect, step);
    } else if (const Node* send = node.find("send")) {
        read_send(reader, *send, step.dialogue);
    } else if (const Node* exits = node.find("exits")) {
        step.expect.ending = read_exit_codes(reader, *exits);
        step.expect.exit_code_file.reset();
        step.dialogue.emplace_back(ExpectEnd{});
    } else if (reader.flag(*node.find("waits"))) {
        step.dialogue.emplace_back(ExpectWaiting{});
    } else {
        reader.error(node, "waits can only be true; use exits for a program that must end");
    }
}

void read_dialogue(Reader& reader, const Node& list, Step& step) {
    const std::size_t errors = reader.error_count();
    for (const Node* node : reader.list(&list)) {
        read_step(reader, *node, step);
    }
    if (step.dialogue.empty()) {
        if (errors == reader.error_count()) {
            reader.error(list, "expected at least one step");
        }
        return;
    }
    // What a program leaves behind is settled only once it has ended.
    const Expectation& expect = step.expect;
    const bool needs_end =
        expect.ending || expect.exit_code_file || expect.output || !expect.files.empty() || step.checker;
    if (needs_end && !std::holds_alternative<ExpectEnd>(step.dialogue.back())) {
        step.dialogue.emplace_back(ExpectEnd{});
    }
}

} // namespace

void read_terminal(Reader& reader, const Node& node, Step& step) {
    const Node* terminal = node.find("terminal");
    const Node* dialogue = node.find("dialogue");
    step.has_terminal = dialogue != nullptr || (terminal != nullptr && reader.flag(*terminal));
    if (!step.has_terminal) {
        return;
    }
    const Node& place = dialogue != nullptr ? *dialogue : *terminal;
    if (step.interactor) {
        reader.error(place, "a program talks either to an interactor or on a terminal, not both");
    }
    if (step.expect.errors) {
        reader.error(place, "on a terminal, stderr is a part of stdout, and cannot be expected by itself");
    }
    // Unless the test says otherwise, programs are to print plain text.
    step.environment.emplace(step.environment.begin(), "TERM", Template("dumb"));
    if (dialogue == nullptr) {
        return;
    }
    if (node.find("stdin") != nullptr || node.find("cases") != nullptr) {
        reader.error(place, "a dialogue sends its own input; with stdin or cases, use terminal: true");
    }
    read_dialogue(reader, *dialogue, step);
}

} // namespace usbox
