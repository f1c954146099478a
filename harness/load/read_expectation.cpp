#include "harness/load/read_expectation.hpp"

#include "harness/load/files.hpp"
#include "harness/load/read_replacements.hpp"
#include "harness/suite/exit_code.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Role = NamedFile::Role;

// Whether nothing, or an empty list, was written.
bool has_no_value(const Node& node) {
    return node.blank || (node.kind == Node::Kind::list && node.items.empty());
}

Source read_file(Reader& reader, const Node& node, Slots slots, std::vector<NamedFile>& files, Role role) {
    if (is_the_case(node, slots)) {
        return CaseInput{};
    }
    const std::size_t errors = reader.error_count();
    FileSource file = read_path(reader, node, slots);
    if (errors == reader.error_count()) {
        files.push_back({.origin = &node, .source = file, .role = role});
    }
    return file;
}

TextExpectation read_text(Reader& reader, const Node& node, Slots slots, std::vector<NamedFile>& files) {
    if (!node.is_map()) {
        return {.whole = reader.prose(node, slots), .written_at = node.mark};
    }
    reader.check_keys(node, name_list("file", "contains", "not_contains", "regex"));
    if (node.members.empty()) {
        reader.error(node, "this expects nothing; write \"\" for empty text");
    }
    TextExpectation expected;
    if (const Node* file = node.find("file")) {
        expected.whole = read_file(reader, *file, slots, files, Role::answer);
    }
    const auto each = [&](std::string_view key) {
        const Node* value = node.find(key);
        if (value != nullptr && has_no_value(*value)) {
            reader.error(*value,
                         fmt::format("{} has no value; put quotes around text that starts with #", key));
        }
        return reader.one_or_list(value);
    };
    for (const Node* part : each("contains")) {
        expected.contains.push_back(reader.prose(*part, slots));
    }
    for (const Node* part : each("not_contains")) {
        expected.not_contains.push_back(reader.prose(*part, slots));
    }
    for (const Node* source : each("regex")) {
        if (auto pattern = read_pattern(reader, *source)) {
            expected.patterns.push_back(std::move(*pattern));
        }
    }
    return expected;
}

std::set<Verdict> read_verdicts(Reader& reader, const Node& node) {
    std::vector<std::string_view> choices(names<Verdict>.begin(), names<Verdict>.end());
    std::ranges::replace(choices, name_of(Verdict::harness_error), "time_limit");
    std::set<Verdict> verdicts;
    for (const Node* item : reader.one_or_list(&node)) {
        const std::string name = ascii_lower(reader.word(*item).fill());
        const auto verdict = from_name<Verdict>(name);
        if (name == "time_limit") {
            verdicts.insert({Verdict::wall_limit, Verdict::cpu_limit});
        } else if (verdict == Verdict::harness_error) {
            reader.error(*item, "harness_error cannot be expected: it says nothing about the program");
        } else if (verdict) {
            verdicts.insert(*verdict);
        } else {
            reader.error(*item, fmt::format("unknown verdict {}{}", quote(name), advice(name, choices)));
        }
    }
    if (has_no_value(node)) {
        reader.error(node, "expected a verdict");
    }
    return verdicts;
}

void read_expected_ending(Reader& reader, const Node& node, Slots slots, std::vector<NamedFile>& files,
                          Expectation& expect) {
    const Node* code = node.find("exit_code");
    if (code == nullptr || !code->is_map() || node.find("signal") != nullptr) {
        expect.ending = read_ending(reader, node);
        return;
    }
    reader.check_keys(*code, name_list("file"));
    if (const Node* file = code->find("file")) {
        const std::size_t errors = reader.error_count();
        const FileSource source = read_path(reader, *file, slots);
        if (errors == reader.error_count()) {
            files.push_back({.origin = file, .source = source, .role = Role::exit_code});
        }
        expect.exit_code_file = source;
    } else if (code->members.empty()) {
        reader.error(*code, "expected an exit code, or { file: PATH }");
    }
}

bool has_numbers(CompareMode mode) {
    return mode == CompareMode::tokens || mode == CompareMode::json;
}

} // namespace

Ending read_exit_codes(Reader& reader, const Node& node) {
    const std::string word = ascii_lower(node.text);
    if (word == "nonzero") {
        return NonZeroExit{};
    }
    if (word == "any") {
        return AnyExit{};
    }
    if (node.kind != Node::Kind::list) {
        return Exited{reader.whole_number(node, greatest_exit_code)};
    }
    if (node.items.empty()) {
        reader.error(node, "expected an exit code; write any to allow them all");
    }
    ExitCodes exits;
    for (const Node* item : node.items) {
        exits.codes.insert(reader.whole_number(*item, greatest_exit_code));
    }
    return exits;
}

std::optional<Ending> read_ending(Reader& reader, const Node& expect) {
    const Node* code = expect.find("exit_code");
    const Node* signal = expect.find("signal");
    if (code != nullptr && signal != nullptr) {
        reader.error(*signal, "a program ends with either an exit_code or a signal, not both");
    } else if (code != nullptr) {
        return read_exit_codes(reader, *code);
    } else if (signal != nullptr) {
        if (const auto number = parse_signal(reader.text(*signal))) {
            return Signalled{*number};
        }
        reader.error(*signal, fmt::format("unknown signal {}{}", quote(signal->text),
                                          suggestion(signal->text, name_list("SIGSEGV", "SIGABRT", "SIGFPE",
                                                                             "SIGKILL", "SIGTERM"))));
    }
    return std::nullopt;
}

std::optional<Pattern> read_pattern(Reader& reader, const Node& node) {
    if (node.is_preset) {
        return Pattern::deferred(node.text);
    }
    try {
        return Pattern(reader.text(node));
    } catch (const std::invalid_argument& reason) {
        reader.error(node, fmt::format("bad regular expression: {}", reason.what()));
        return std::nullopt;
    }
}

Source read_input(Reader& reader, const Node* node, Slots slots, std::vector<NamedFile>& files) {
    if (node == nullptr) {
        return {};
    }
    if (!node->is_map()) {
        return reader.prose(*node, slots);
    }
    reader.check_keys(*node, name_list("file"));
    if (const Node* file = node->find("file")) {
        return read_file(reader, *file, slots, files, Role::input);
    }
    if (node->members.empty()) {
        reader.error(*node, "expected text, or { file: PATH }");
    }
    return {};
}

Expectation read_expectation(Reader& reader, const Node* node, Slots slots, std::vector<NamedFile>& files) {
    Expectation expect;
    if (node == nullptr) {
        return expect;
    }
    reader.check_keys(*node, name_list("verdict", "exit_code", "signal", "stdout", "stderr", "files"));
    if (const Node* verdict = node->find("verdict")) {
        expect.verdicts = read_verdicts(reader, *verdict);
    }
    read_expected_ending(reader, *node, slots, files, expect);
    if (const Node* output = node->find("stdout")) {
        expect.output = read_text(reader, *output, slots, files);
    }
    if (const Node* errors = node->find("stderr")) {
        expect.errors = read_text(reader, *errors, slots, files);
    }
    if (const Node* made = node->find("files")) {
        for (const auto& [key, value] : reader.members(*made)) {
            const Template name = reader.word(*key, slots);
            files.push_back({.origin = key, .source = {name}, .role = Role::output});
            expect.files.emplace_back(name, read_text(reader, *value, slots, files));
        }
    }
    return expect;
}

Comparison read_comparison(Reader& reader, const Node* node) {
    Comparison comparison;
    if (node == nullptr) {
        return comparison;
    }
    const Node* mode = node;
    if (node->is_map()) {
        reader.check_keys(*node, name_list("mode", "ignore_case", "exact_spaces", "checker", "tolerance",
                                           "absolute_tolerance", "relative_tolerance", "replace"));
        mode = node->find("mode");
    }
    if (const Node* ignore_case = node->find("ignore_case")) {
        comparison.ignore_case = reader.flag(*ignore_case);
    }
    if (const Node* exact_spaces = node->find("exact_spaces")) {
        comparison.exact_spaces = reader.flag(*exact_spaces);
    }
    comparison.replacements = read_replacements(reader, node->find("replace"));
    const auto tolerance = [&](std::string_view key) -> std::optional<double> {
        const Node* value = node->find(key) != nullptr ? node->find(key) : node->find("tolerance");
        return value != nullptr ? std::optional(reader.number(*value, 1e300)) : std::nullopt;
    };
    comparison.absolute_tolerance = tolerance("absolute_tolerance");
    comparison.relative_tolerance = tolerance("relative_tolerance");
    const bool tolerant = comparison.absolute_tolerance || comparison.relative_tolerance;
    comparison.mode = tolerant ? CompareMode::tokens : CompareMode::lines;
    if (mode != nullptr) {
        const std::size_t errors = reader.error_count();
        comparison.mode = reader.choice<CompareMode>(*mode, "compare mode");
        if (tolerant && !has_numbers(comparison.mode) && errors == reader.error_count()) {
            reader.error(*mode, "a tolerance works only in tokens or json mode");
        }
    }
    return comparison;
}

} // namespace usbox
