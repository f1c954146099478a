#include "harness/load/read_calls.hpp"

#include "harness/compare/value.hpp"
#include "harness/suite/call_driver.hpp"
#include "harness/suite/generator.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/binary.h>

namespace usbox {
namespace {

constexpr auto call_keys = name_list("name", "setup", "call", "returns", "raises", "prints", "encoded");
// Each has its own idea of what a test's run or its results are.
constexpr auto rival_keys =
    name_list("steps", "cases", "report", "interactor", "dialogue", "terminal", "generate");

// The one that the suite names, or else that of the first source which the program has or asks for.
const Language* language_of(const Suite& suite, std::size_t index) {
    const Program& program = suite.programs[index];
    if (program.language) {
        const auto named = std::ranges::find(suite.languages, *program.language, &Language::name);
        return named != suite.languages.end() ? &*named : nullptr;
    }
    std::vector<std::filesystem::path> names;
    const auto add_files = [&](const std::vector<Placement>& files) {
        std::ranges::transform(files, std::back_inserter(names), &Placement::name);
    };
    add_files(program.sources);
    add_files(suite.reference.programs[index].files);
    for (const auto* wanted : {&program.wanted.required, &program.wanted.one_of, &program.wanted.optional}) {
        names.insert(names.end(), wanted->begin(), wanted->end());
    }
    add_files(program.files);
    for (const std::filesystem::path& name : names) {
        for (const Language& language : suite.languages) {
            if (!language.is_only_named() && language.has_source(name)) {
                return &language;
            }
        }
    }
    return nullptr;
}

class CallReader {
public:
    CallReader(Reader& reader, const CallDriver& driver, bool has_model)
        : reader_(reader), driver_(driver), has_model_(has_model) {}

    Call read(const Node& node) {
        reader_.check_keys(node, call_keys);
        if (node.is_map() && node.find("call") == nullptr) {
            reader_.error(node, "expected call, with the expression to evaluate");
        }
        Call call{.setup = read_code(node, "setup").value_or(""),
                  .expression = read_code(node, "call").value_or(""),
                  .returns = read_code(node, "returns"),
                  .raises = read_code(node, "raises")};
        if (const Node* prints = node.find("prints")) {
            call.prints = reader_.text(*prints);
        }
        if (const Node* encoded = node.find("encoded")) {
            call.value = read_encoded(*encoded);
        }
        if (call.raises) {
            check_raises(*node.find("raises"), call);
        }
        if (!call.expression.empty() && !call.returns && !call.value && !call.raises && !call.prints &&
            !has_model_) {
            reader_.error(node, "nothing is expected of this call; give returns, raises or prints, or name a "
                                "reference");
        }
        return call;
    }

private:
    std::optional<std::string> read_code(const Node& call, std::string_view key) {
        const Node* node = call.find(key);
        if (node == nullptr) {
            return std::nullopt;
        }
        if (node->kind != Node::Kind::text) {
            reader_.error(*node,
                          fmt::format("{} is code in the program's language, which YAML must not read; "
                                      "put quotes around it",
                                      key));
            return "";
        }
        if (node->text.find('\0') != std::string::npos) {
            reader_.error(*node,
                          fmt::format("{} holds a NUL byte; put it in single quotes, where \\0 stays as "
                                      "it is",
                                      key));
        }
        if (key == "setup") {
            return node->text;
        }
        if (trim(node->text).empty()) {
            reader_.error(*node, fmt::format("{} is empty; for an empty string, write '\"\"'", key));
        }
        return std::string(trim(node->text));
    }

    std::string read_encoded(const Node& node) {
        const std::vector<unsigned char> bytes = YAML::DecodeBase64(reader_.text(node));
        std::string encoding(bytes.begin(), bytes.end());
        try {
            parse_value(encoding);
        } catch (const BadValue&) {
            reader_.error(node,
                          "expected a value as pack --student writes it; to give one yourself, use returns");
        }
        return encoding;
    }

    void check_raises(const Node& node, const Call& call) {
        static const Pattern class_name(R"(\A[\pL_$][\pL\pN_$.:]*\z)");
        if (!driver_.has_exceptions) {
            reader_.error(node, fmt::format("{} has no exceptions to raise", driver_.name));
        } else if (call.returns) {
            reader_.error(node, "a call either returns or raises, not both");
        } else if (!call.raises->empty() && !class_name.found_in(*call.raises)) {
            reader_.error(node, "expected the name of an exception's class, such as ValueError");
        }
    }

    Reader& reader_;
    const CallDriver& driver_;
    bool has_model_; // Whose answers stand for those that the suite leaves out.
};

} // namespace

bool makes_calls(Reader& reader, const Node& test) {
    const Node* generate = test.find("generate");
    const Node* gives = generate != nullptr ? generate->find("gives") : nullptr;
    return test.find("calls") != nullptr ||
           (gives != nullptr && ascii_lower(reader.word(*gives).fill()) == name_of(Gives::call));
}

const Language* prepare_for_calls(Reader& reader, const Node& test, std::string_view key, Suite& suite,
                                  const Entry& entry) {
    const Node& calls = *test.find(key);
    for (const std::string_view rival : rival_keys) {
        if (rival != key && test.find(rival) != nullptr) {
            reader.error(calls, fmt::format("a test cannot have both calls and {}", rival));
            return nullptr;
        }
    }
    const auto* program =
        entry.steps.empty() ? nullptr : std::get_if<BuiltProgram>(&entry.steps.front().launch);
    if (program == nullptr) {
        if (test.find("program") == nullptr) {
            reader.error(calls, "calls need the program whose functions they call");
        }
        return nullptr;
    }
    if (entry.steps.front().checker) {
        reader.error(calls, "a call's value is compared as a value, and not by a checker");
    }
    const Language* language = language_of(suite, program->index);
    if (language == nullptr) {
        reader.error(calls, "nothing says which language these calls are in; give the program a language");
        return nullptr;
    }
    if (language->calls == nullptr) {
        reader.error(calls, fmt::format("calls work in Python, JavaScript, Java, C and C++, but not in {}",
                                        visible_line(language->name)));
        return nullptr;
    }
    suite.programs[program->index].call_language = language->name;
    return language;
}

std::vector<Test> read_calls(Reader& reader, const Node& own, const Node& test, Suite& suite, Entry& entry) {
    const Node& list = *test.find("calls");
    if (own.find("calls") == nullptr) {
        reader.error(list, "calls belong to a test, and not to the defaults");
        return {};
    }
    const Language* language = prepare_for_calls(reader, test, "calls", suite, entry);
    if (language == nullptr) {
        return {};
    }
    const Program& program = suite.programs[std::get<BuiltProgram>(entry.steps.front().launch).index];
    CallReader call_reader(reader, *language->calls, suite.has_reference && !program.wanted.empty());

    const std::size_t errors = reader.error_count();
    std::vector<Test> tests;
    std::set<std::string> names;
    for (const Node* node : reader.list(&list)) {
        const Node* written = node->find("name");
        const std::string name =
            written != nullptr ? reader.text(*written) : std::to_string(tests.size() + 1);
        if (trim(name).empty() || !names.insert(name).second) {
            reader.error(*node, fmt::format("the call's name {} is empty or repeated", quote(name)));
            continue;
        }
        tests.push_back({.name = entry.name + "/" + name, .call = entry.calls.size()});
        entry.calls.push_back(call_reader.read(*node));
    }
    if (tests.empty() && errors == reader.error_count()) {
        reader.error(list, "expected at least one call");
    }
    return tests;
}

void keep_used_programs_whole(Suite& suite) {
    for (const Entry& entry : suite.entries) {
        const bool generates_calls = entry.generator && entry.generator->gives == Gives::call;
        if (!entry.calls.empty() || generates_calls || entry.steps.empty()) {
            continue;
        }
        for (const std::size_t index : entry.programs) {
            Program& program = suite.programs[index];
            if (!program.call_language || program.is_run) {
                continue;
            }
            const CallDriver* driver =
                std::ranges::find(suite.languages, program.call_language, &Language::name)->calls;
            if (driver != nullptr && !driver->check_arguments.empty()) {
                program.language = std::exchange(program.call_language, std::nullopt);
            }
        }
    }
}

} // namespace usbox
