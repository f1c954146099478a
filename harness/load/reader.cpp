#include "harness/load/reader.hpp"

#include "harness/compare/compare.hpp"
#include "harness/load/limit_text.hpp"
#include "harness/text/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr std::array every_slot{Slot::suite_dir,  Slot::case_file, Slot::stem,      Slot::sources, Slot::main,
                                Slot::main_class, Slot::heap_mib,  Slot::stack_kib, Slot::tmp};

bool allows(Slots slots, Slot slot) {
    return std::ranges::count(slots, slot) > 0;
}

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
        const std::string_view reference = rest.substr(0, std::min(rest.find('}'), rest.size() - 1) + 1);
        on_name(text, reference);
        rest.remove_prefix(reference.size());
    }
    text.append(rest);
    return text;
}

std::string name_in(std::string_view reference) {
    return std::string(reference.ends_with('}') ? reference.substr(2, reference.size() - 3) : reference);
}

} // namespace

Reader::Reader(yaml::Tree& tree, Diagnostics& diagnostics, fs::path folder,
               const std::map<std::string, std::string>& overrides)
    : tree_(tree), diagnostics_(diagnostics), folder_(std::move(folder)) {
    for (const auto& [name, value] : overrides) {
        variables_.emplace(name, value);
    }
}

void Reader::charge(const Node& node, std::size_t size) {
    constexpr std::size_t most = 4 * yaml::max_size;
    if (repeated_ += size; repeated_ > most) {
        fail(node, fmt::format("with its variables and defaults written out, the suite would pass {} MiB",
                               most >> 20));
    }
}

void Reader::wrong_type(const Node& node, std::string_view expected) {
    const bool is_text = node.kind == Node::Kind::text;
    const std::string collection = node.is_map() ? "a map" : "a list";
    error(node,
          fmt::format("expected {}, but found {}", expected, is_text ? quote(node.text, 40) : collection));
}

std::span<const yaml::Member> Reader::members(const Node& node) {
    if (!node.is_map() && !node.blank) {
        wrong_type(node, "a map of key: value");
    }
    return node.members;
}

void Reader::check_keys(const Node& node, Words keys) {
    for (const yaml::Member& member : members(node)) {
        const std::string& key = member.key->text;
        if (std::ranges::count(keys, key) == 0) {
            const bool unspaced = key.find(':') != std::string::npos;
            error(*member.key, fmt::format("unknown key {}{}", quote(key),
                                           unspaced ? "; put a space after the colon" : advice(key, keys)));
        }
    }
}

std::span<const Node* const> Reader::list(const Node* node) {
    if (node == nullptr) {
        return {};
    }
    if (node->kind != Node::Kind::list && !node->blank) {
        wrong_type(*node, "a list such as [a, b]");
    }
    return node->items;
}

std::vector<const Node*> Reader::one_or_list(const Node* node) {
    if (node != nullptr && node->kind == Node::Kind::text && !node->blank) {
        return {node};
    }
    const auto items = list(node);
    return {items.begin(), items.end()};
}

std::vector<std::string> Reader::names(const Node* node) {
    std::vector<std::string> names;
    for (const Node* item : one_or_list(node)) {
        names.push_back(word(*item).fill());
    }
    return names;
}

std::string Reader::text(const Node& node) {
    if (node.kind != Node::Kind::text) {
        wrong_type(node, "text");
    }
    return node.text;
}

bool Reader::flag(const Node& node) {
    const std::string word = ascii_lower(node.text);
    const bool yes = word == "true" || word == "yes";
    if (!yes && word != "false" && word != "no") {
        wrong_type(node, "true or false");
    }
    return yes;
}

double Reader::number(const Node& node, double most) {
    const auto value = parse_decimal(node.text);
    if (!value || *value < 0 || *value > most) {
        wrong_type(node, fmt::format("a number from 0 to {:g}", most));
        return 1;
    }
    return *value;
}

int Reader::whole_number(const Node& node, int most) {
    const double value = number(node, most);
    if (value != std::floor(value)) {
        wrong_type(node, "a whole number");
    }
    return static_cast<int>(value);
}

std::size_t Reader::choose(const Node& node, std::string_view what, Words choices) {
    const auto found =
        std::ranges::find(choices, ascii_lower(node.kind == Node::Kind::text ? word(node).fill() : ""));
    if (found != choices.end()) {
        return static_cast<std::size_t>(found - choices.begin());
    }
    if (node.kind == Node::Kind::text) {
        error(node, fmt::format("unknown {} {}{}", what, quote(node.text), advice(node.text, choices)));
    } else {
        wrong_type(node, "one word");
    }
    return 0;
}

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
    const auto variable = node.is_preset ? variables_.end() : variables_.find(name);
    const auto built_in = variable == variables_.end() ? from_name<Slot>(name) : std::nullopt;
    if (!built_in && variable == variables_.end()) {
        const auto keys = std::views::keys(variables_);
        std::vector<std::string_view> known(keys.begin(), keys.end());
        std::ranges::copy(usbox::names<Slot>, std::back_inserter(known));
        const std::string hint = suggestion(name, known);
        error(node,
              fmt::format("undefined variable {}{}", quote(name),
                          hint.empty() ? "; define it under vars, or write $${ for a literal ${" : hint));
        return;
    }
    const Template value = built_in ? Template(*built_in) : variable->second;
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
    const auto* start =
        written.pieces().empty() ? nullptr : std::get_if<std::string>(written.pieces().data());
    Template path(start != nullptr && start->starts_with('/') ? "" : (folder_ / "").native());
    for (const Template::Piece& piece : written.pieces()) {
        std::visit([&](const auto& part) { path.append(part); }, piece);
    }
    return path;
}

CommandLine Reader::command(const Node& node, Slots slots) {
    if (node.kind == Node::Kind::text) {
        std::vector unparsed(slots.begin(), slots.end());
        unparsed.push_back(Slot::suite_dir);
        return trim(node.text).empty() ? CommandLine{} : shell_command(word(node, unparsed));
    }
    CommandLine command;
    for (const Node* item : list(&node)) {
        command.words.push_back(word(*item, slots));
    }
    return command;
}

Environment Reader::environment(const Node* node, Slots slots) {
    Environment variables;
    for (const auto& [key, value] : node != nullptr ? members(*node) : std::span<const yaml::Member>()) {
        if (key->text.empty() || key->text.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
            error(*key, fmt::format("{} cannot name an environment variable", quote(key->text)));
        }
        variables.emplace_back(key->text, word(*value, slots));
    }
    return variables;
}

Limits Reader::limits(const Node* node, Limits limits) {
    if (node == nullptr) {
        return limits;
    }
    check_keys(*node, limit_names);
    for (const auto& [key, value] : node->members) {
        const std::size_t errors = error_count();
        const std::string amount = word(*value).fill();
        try {
            if (errors == error_count() && std::ranges::count(limit_names, key->text) > 0) {
                set_limit(limits, key->text, amount);
            }
        } catch (const std::invalid_argument& reason) {
            error(*value, fmt::format("{}: {}", key->text, reason.what()));
        }
    }
    if (limits.cpu && node->find("wall") == nullptr) {
        limits.wall = 3 * *limits.cpu + std::chrono::seconds(1);
    }
    return limits;
}

std::vector<fs::path> Reader::mounts(const Node* node) {
    std::vector<fs::path> folders;
    for (const Node* item : one_or_list(node)) {
        const fs::path folder = path(*item).fill();
        std::error_code missing;
        const fs::path real = fs::canonical(folder, missing);
        if (missing) {
            error(*item, fmt::format("cannot mount {}: {}", quote(folder.native()), missing.message()));
        } else {
            // Programs may know it by the links that lead to it.
            folders.push_back(
                fs::equivalent(folder.lexically_normal(), real, missing) ? folder.lexically_normal() : real);
        }
    }
    mounts_.insert(folders.begin(), folders.end());
    return folders;
}

} // namespace usbox
