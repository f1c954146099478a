#include "harness/load/read_languages.hpp"

#include "harness/load/call_drivers.hpp"
#include "harness/load/read_expectation.hpp"

namespace usbox {

// The file of that name beside this one.
extern const std::string_view languages_yaml;

namespace {

constexpr auto language_keys = name_list(
    "package_codes", "extensions", "headers", "companions", "products", "libraries", "litter", "reserved",
    "shebang", "prebuild", "linked", "imports_from", "repairs", "build", "run", "tools", "debian_packages",
    "mechanisms", "env", "mounts", "imports", "declared_package", "declared_name", "index_file", "main_names",
    "entry", "find_entry", "run_module", "time_multiplier", "crash", "missing_module", "out_of_memory",
    "calls", "last_words", "traceback", "service_threads");

std::vector<std::string> read_extensions(Reader& reader, const Node* node) {
    std::vector<std::string> extensions = reader.names(node);
    for (std::string& extension : extensions) {
        if (!extension.starts_with('.')) {
            extension.insert(0, ".");
        }
    }
    return extensions;
}

std::vector<std::string> read_lower_case(Reader& reader, const Node* node) {
    std::vector<std::string> names = reader.names(node);
    for (std::string& name : names) {
        name = ascii_lower(name);
    }
    return names;
}

std::optional<Pattern> read_optional_pattern(Reader& reader, const Node* node) {
    if (node == nullptr) {
        return std::nullopt;
    }
    return read_pattern(reader, *node);
}

template <Named Enum>
std::set<Enum> read_choices(Reader& reader, const Node* node, std::string_view what) {
    std::set<Enum> choices;
    for (const Node* item : reader.one_or_list(node)) {
        choices.insert(reader.choice<Enum>(*item, what));
    }
    return choices;
}

void read_file_keys(Reader& reader, const Node& node, Language& language) {
    language.package_codes = reader.names(node.find("package_codes"));
    language.extensions = read_extensions(reader, node.find("extensions"));
    language.headers = read_extensions(reader, node.find("headers"));
    language.companions = reader.names(node.find("companions"));
    language.products = read_extensions(reader, node.find("products"));
    language.libraries = read_extensions(reader, node.find("libraries"));
    language.litter = read_lower_case(reader, node.find("litter"));
    language.reserved = reader.names(node.find("reserved"));
    language.shebang = read_optional_pattern(reader, node.find("shebang"));
    language.repairs = read_choices<Repair>(reader, node.find("repairs"), "repair");
}

void read_toolchain_keys(Reader& reader, const Node& node, Language& language) {
    language.prebuild = read_command(reader, node.find("prebuild"));
    language.build = read_command(reader, node.find("build"));
    language.run = read_command(reader, node.find("run"));
    language.calls = read_call_driver(reader, node.find("calls"));
    language.tools = reader.names(node.find("tools"));
    language.mechanisms = read_choices<Mechanism>(reader, node.find("mechanisms"), "mechanism");
    language.environment = reader.environment(node.find("env"), run_slots);
    language.mounts = reader.mounts(node.find("mounts"));
    if (const Node* packages = node.find("debian_packages")) {
        for (const auto& [tool, package] : reader.members(*packages)) {
            language.debian_packages[tool->text] = reader.text(*package);
        }
    }
}

void read_entry_keys(Reader& reader, const Node& node, Language& language) {
    if (const Node* linked = node.find("linked")) {
        language.is_linked = reader.flag(*linked);
    }
    language.imports_from = read_lower_case(reader, node.find("imports_from"));
    language.imports = read_optional_pattern(reader, node.find("imports"));
    language.declared_package = read_optional_pattern(reader, node.find("declared_package"));
    language.declared_name = read_optional_pattern(reader, node.find("declared_name"));
    language.main_names = read_lower_case(reader, node.find("main_names"));
    language.entry = read_optional_pattern(reader, node.find("entry"));
    language.find_entry = read_command(reader, node.find("find_entry"));
    language.run_module = read_command(reader, node.find("run_module"));
    if (const Node* index = node.find("index_file")) {
        language.index_file = reader.text(*index);
    }
}

std::optional<TracebackForm> read_traceback(Reader& reader, const Node* node) {
    if (node == nullptr) {
        return std::nullopt;
    }
    reader.check_keys(*node, name_list("frame", "innermost"));
    if (node->find("frame") == nullptr) {
        reader.error(*node, "expected frame: a regex whose groups are a file and a line's number");
    }
    auto frame = read_optional_pattern(reader, node->find("frame"));
    if (!frame) {
        return std::nullopt;
    }
    TracebackForm form{.frame = std::move(*frame)};
    if (const Node* innermost = node->find("innermost")) {
        form.innermost = reader.choice<Innermost>(*innermost, "place of the innermost frame");
    }
    return form;
}

void read_runtime_keys(Reader& reader, const Node& node, Language& language) {
    language.traceback = read_traceback(reader, node.find("traceback"));
    language.crash = read_optional_pattern(reader, node.find("crash"));
    language.service_threads = read_optional_pattern(reader, node.find("service_threads"));
    language.missing_module = read_optional_pattern(reader, node.find("missing_module"));
    if (const Node* multiplier = node.find("time_multiplier")) {
        language.time_multiplier = reader.number(*multiplier, 100);
        if (language.time_multiplier == 0) {
            reader.error(*multiplier, "a time_multiplier of 0 allows nothing");
        }
    }
    if (const Node* sign = node.find("out_of_memory")) {
        reader.check_keys(*sign, name_list("exit_code", "signal", "text"));
        const auto ending = read_ending(reader, *sign);
        if (const Node* text = sign->find("text"); ending && text != nullptr) {
            language.out_of_memory = {.ending = *ending, .text = reader.text(*text)};
        } else {
            reader.error(*sign, "expected text, with an exit_code or a signal");
        }
    }
    if (const Node* signs = node.find("last_words")) {
        for (const auto& [regex, hint] : reader.members(*signs)) {
            if (auto pattern = read_optional_pattern(reader, regex)) {
                language.last_words.push_back({.pattern = std::move(*pattern), .hint = reader.text(*hint)});
            }
        }
    }
}

// The preset's other commands belong to its own toolchain, which need not be beside the suite's.
void forget_replaced_toolchain(const Node& changes, Language& language) {
    const auto changes_only = [&](std::string_view key, std::string_view dependant) {
        return changes.find(key) != nullptr && changes.find(dependant) == nullptr;
    };
    if (changes_only("build", "tools")) {
        language.tools.clear();
    }
    if (changes_only("build", "prebuild")) {
        language.prebuild.reset();
    }
    if (changes_only("build", "find_entry")) {
        language.find_entry.reset();
    }
    if (changes_only("run", "run_module")) {
        language.run_module.reset();
    }
}

} // namespace

std::optional<CommandLine> read_command(Reader& reader, const Node* node) {
    constexpr std::array slots{Slot::sources,  Slot::main,      Slot::main_class,
                               Slot::heap_mib, Slot::stack_kib, Slot::tmp};
    if (node == nullptr) {
        return std::nullopt;
    }
    return reader.command(*node, slots);
}

std::vector<Language> read_languages(Reader& reader, const Node* own) {
    const Node* all = &reader.tree().parse_preset(languages_yaml);
    if (own != nullptr && !reader.members(*own).empty()) {
        all = &reader.tree().overlay(*all, *own);
    }
    std::vector<Language> languages;
    languages.reserve(all->members.size());
    std::set<std::string> taken;
    for (const auto& [key, value] : all->members) {
        Language& language = languages.emplace_back(Language{.name = ascii_lower(key->text)});
        reader.check_keys(*value, language_keys);
        read_file_keys(reader, *value, language);
        read_toolchain_keys(reader, *value, language);
        read_entry_keys(reader, *value, language);
        read_runtime_keys(reader, *value, language);
        if (const Node* changes = own != nullptr ? own->find(key->text) : nullptr) {
            forget_replaced_toolchain(*changes, language);
        }
        // The suite's own languages come first, and keep their extensions.
        std::erase_if(language.extensions,
                      [&](const std::string& extension) { return !taken.insert(extension).second; });
    }
    return languages;
}

} // namespace usbox
