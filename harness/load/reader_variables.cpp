// The part of Reader that substitutes ${variables}.

#include "harness/load/reader.hpp"

#include <algorithm>
#include <array>
#include <variant>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::array every_slot{Slot::suite_dir,  Slot::case_file, Slot::stem,      Slot::sources, Slot::main,
                                Slot::main_class, Slot::heap_mib,  Slot::stack_kib, Slot::tmp};

bool allows(Slots slots, Slot slot) {
    return std::ranges::count(slots, slot) > 0;
}

// Where a slot has a value.
std::string_view home_of(Slot slot) {
    switch (slot) {
    case Slot::case_file:
    case Slot::stem:
        return "the arguments, commands, files and expectations of a test with cases";
    case Slot::heap_mib:
    case Slot::stack_kib:
    case Slot::tmp:
        return "commands, arguments and env";
    default:
        return "the build and run commands of a program or language";
    }
}

// Calls `on_name` for each ${name}, and copies the rest, with $${ as a literal ${.
template <typename OnName>
Template scan(std::string_view rest, OnName on_name) {
    Template text;
    for (auto open = rest.find("${"); open != std::string_view::npos; open = rest.find("${")) {
        if (open > 0 && rest[open - 1] == '$') {
            text.append(rest.substr(0, open));
            text.append("{");
            rest.remove_prefix(open + 2);
            continue;
        }
        text.append(rest.substr(0, open));
        rest.remove_prefix(open);
        const std::size_t close = rest.find('}');
        const std::string_view reference = close == std::string_view::npos ? rest : rest.substr(0, close + 1);
        on_name(text, reference);
        rest.remove_prefix(reference.size());
    }
    text.append(rest);
    return text;
}

std::string name_in(std::string_view reference) {
    return std::string(reference.ends_with('}') ? reference.substr(2, reference.size() - 3) : reference);
}

std::string undefined_variable(const std::string& name, const std::map<std::string, Template>& variables) {
    std::vector<std::string_view> known;
    known.reserve(variables.size() + names<Slot>.size());
    for (const auto& variable : variables) {
        known.emplace_back(variable.first);
    }
    known.insert(known.end(), names<Slot>.begin(), names<Slot>.end());
    std::string hint = suggestion(name, known);
    if (hint.empty()) {
        hint = "; define it under vars, or write $${ for a literal ${";
    }
    return fmt::format("undefined variable {}{}", quote(name), hint);
}

bool is_absolute(const Template& path) {
    if (path.pieces().empty()) {
        return false;
    }
    const auto* start = std::get_if<std::string>(&path.pieces().front());
    return start != nullptr && start->starts_with('/');
}

} // namespace

void Reader::declare_variables(const Node& map) {
    for (const auto& [key, value] : members(map)) {
        if (const auto slot = from_name<Slot>(key->text); slot == Slot::case_file || slot == Slot::stem) {
            error(*key, fmt::format("${{{}}} is built in; choose another name", key->text));
        }
        met_.insert(key->text);
        variables_.emplace(key->text, substitute(*value, every_slot));
    }
}

void Reader::append_value(Template& text, const Node& node, const std::string& name, Slots slots) {
    met_.insert(name);
    // A suite's own variable hides a built-in one from the suite, but not from the presets.
    const auto variable = variables_.find(name);
    Template value;
    if (variable != variables_.end() && !node.is_preset) {
        value = variable->second;
    } else if (const auto built_in = from_name<Slot>(name)) {
        value = Template(*built_in);
    } else {
        error(node, undefined_variable(name, variables_));
    }
    for (const Template::Piece& piece : value.pieces()) {
        const auto* fixed = std::get_if<std::string>(&piece);
        charge(node, sizeof piece + (fixed != nullptr ? fixed->size() : 0));
        if (fixed != nullptr) {
            text.append(*fixed);
        } else if (const Slot slot = std::get<Slot>(piece); allows(slots, slot)) {
            text.append(slot);
        } else if (slot == Slot::suite_dir) {
            text.append(folder_.native());
        } else {
            error(node, fmt::format("${{{}}} has a value only in {}", name_of(slot), home_of(slot)));
        }
    }
}

Template Reader::substitute(const Node& node, Slots slots) {
    return scan(text(node), [&](Template& text, std::string_view reference) {
        if (reference.ends_with('}')) {
            append_value(text, node, name_in(reference), slots);
        } else {
            error(node, "a ${ is not closed; write $${ for a literal ${");
        }
    });
}

Template Reader::word(const Node& node, Slots slots) {
    Template text = substitute(node, slots);
    if (text.fill().find('\0') != std::string::npos) {
        error(node, "a path, argument or variable cannot hold a NUL byte");
    }
    return text;
}

Template Reader::prose(const Node& node, Slots slots) {
    if (slots.empty()) {
        return Template(text(node));
    }
    return scan(text(node), [&](Template& text, std::string_view reference) {
        if (const auto slot = from_name<Slot>(name_in(reference)); slot && allows(slots, *slot)) {
            text.append(*slot);
        } else {
            text.append(reference);
        }
    });
}

Template Reader::path(const Node& node, Slots slots) {
    const Template written = word(node, slots);
    if (node.kind == Node::Kind::text && node.text.empty()) {
        error(node, "expected a path");
    }
    Template path;
    if (!is_absolute(written)) {
        path.append((folder_ / "").native());
    }
    for (const Template::Piece& piece : written.pieces()) {
        std::visit([&](const auto& part) { path.append(part); }, piece);
    }
    return path;
}

} // namespace usbox
