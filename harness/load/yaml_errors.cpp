#include "harness/load/yaml_errors.hpp"

#include <array>

#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>

namespace usbox::yaml {

std::string explain_error(std::string_view message, std::string_view rest) {
    namespace theirs = YAML::ErrorMsg;
    struct Wording {
        std::string_view start;
        std::string_view plain;
    };
    const std::array<Wording, 13> wordings{{
        {theirs::END_OF_MAP_FLOW, "expected a comma or }"},
        {theirs::END_OF_SEQ_FLOW, "expected a comma or ]"},
        {theirs::END_OF_MAP, "expected a key in line with those above it"},
        {theirs::END_OF_SEQ, "expected a - in line with those above it"},
        {theirs::FLOW_END, "this bracket closes nothing that is open"},
        {theirs::BLOCK_ENTRY, "a list item cannot start here"},
        {theirs::MAP_KEY, "put quotes around a value that starts with ?"},
        {theirs::MAP_VALUE, "a key cannot end here; check the indentation and the line above, and put quotes "
                            "around a value that has \": \""},
        {theirs::UNKNOWN_TOKEN, "put quotes around a value that starts with this character"},
        {theirs::CHAR_IN_BLOCK, "text after | or > starts on the next line; put quotes around a value that "
                                "starts with either"},
        {theirs::ANCHOR_NOT_FOUND, "put quotes around a value that starts with &"},
        {theirs::ALIAS_NOT_FOUND, "an alias needs a name"},
        {theirs::INVALID_ESCAPE, "unknown escape; write \\\\ for a backslash, or use single quotes"},
    }};
    if (message.starts_with(theirs::UNKNOWN_ANCHOR)) {
        return no_such_anchor(rest);
    }
    for (const Wording& wording : wordings) {
        if (message.starts_with(wording.start)) {
            return std::string(wording.plain);
        }
    }
    return std::string(message);
}

std::string no_such_anchor(std::string_view rest) {
    const std::string_view alias = rest.substr(0, rest.find_first_of(" \t\n,[]{}"));
    return fmt::format("no anchor &{} is complete before this alias", alias.substr(alias.find('*') + 1));
}

std::string_view likely_cause(std::string_view line) {
    constexpr std::size_t longest_key = 1024;
    const auto holds = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    const std::string_view indentation = line.substr(0, line.find_first_not_of(" \t"));
    const bool has_brackets = holds("[") || holds(": {") || holds("- {");
    if (indentation.find('\t') != std::string_view::npos) {
        return "; YAML is indented with spaces, not tabs";
    }
    if (line.starts_with("```")) {
        return "; if this line is a Markdown fence, remove it";
    }
    if (holds("\u00a0")) {
        return "; this line has a no-break space";
    }
    if (has_brackets && holds("${")) {
        return "; inside [ ] or { }, put quotes around a value that has ${...}";
    }
    if (holds(" *") || holds("[*")) {
        return "; put quotes around a value that starts with *";
    }
    if (holds(" ?") || holds("[?")) {
        return "; inside [ ] or { }, put quotes around a value that has a ? by itself";
    }
    if (holds(":") && line.find(':') > longest_key) {
        return "; write a key of more than 1024 bytes as ? \"KEY\", with its colon on the next line";
    }
    return "";
}

} // namespace usbox::yaml
