// Keeps the JSON Schema in step with the parser, which lists what it takes when it meets an unknown word.

#include "harness/load/load.hpp"
#include "harness/os/split.hpp"
#include "harness/text/diagnostics.hpp"
#include "tests/workspace.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

namespace usbox::testing {
namespace {

// For each definition, a suite with @ where it applies.
const std::map<std::string, std::string> places{
    {"", "@"},
    {"late", "late: @"},
    {"defaults", "defaults: @"},
    {"language", "languages: {c: @}"},
    {"out_of_memory", "languages: {c: {out_of_memory: @}}"},
    {"repair", "languages: {c: {repairs: @}}"},
    {"mechanism", "languages: {c: {mechanisms: @}}"},
    {"program", "programs: {p: @}"},
    {"wanted", "programs: {p: {submission: @}}"},
    {"sanitizer", "programs: {p: {sanitize: @}}"},
    {"test", "tests: [@]"},
    {"call", "programs: {p: {language: c}}\ntests: [{program: p, calls: [@]}]"},
    {"generate", "tests: [{generate: @}]"},
    {"gives", "tests: [{run: cat, generate: {gives: @}}]"},
    {"step", "tests: [{steps: [@]}]"},
    {"dialogue_step", "tests: [{dialogue: [@]}]"},
    {"limits", "tests: [{limits: @}]"},
    {"input_file", "tests: [{stdin: @}]"},
    {"expect", "tests: [{expect: @}]"},
    {"text_checks", "tests: [{expect: {stdout: @}}]"},
    {"verdict", "tests: [{expect: {verdict: @}}]"},
    {"comparison", "tests: [{compare: @}]"},
    {"replacement", "tests: [{compare: {replace: @}}]"},
    {"mode", "tests: [{compare: @}]"},
    {"checker", "tests: [{compare: {checker: p, <<: @}}]"},
    {"interactor", "tests: [{interactor: @}]"},
    {"protocol", "tests: [{interactor: {program: p, protocol: @}}]"},
    {"report", "tests: [{report: @}]"},
    {"network", "tests: [{network: @}]"},
    {"scoring", "tests: [{scoring: @}]"},
    {"isolation", "tests: [{only_in: @}]"},
};

std::set<std::string> taken_by_parser(std::string suite, const std::string& unknown) {
    const Workspace files;
    files.write("s.yaml", suite.replace(suite.find('@'), 1, unknown));
    std::set<std::string> words;
    try {
        load_suite(files / "s.yaml", {});
    } catch (const InputError& error) {
        constexpr std::string_view lead = R"("zzzzzzzz"; choose from )";
        std::string_view list = error.what();
        list.remove_prefix(std::min(list.find(lead), list.size() - lead.size()) + lead.size());
        for (const std::string_view word : os::split(list.substr(0, list.find('\n')), ' ')) {
            words.emplace(word.substr(0, word.find(',')));
        }
    }
    return words;
}

TEST(Schema, HasJustTheKeysAndChoicesThatTheParserTakes) {
    const auto schema = nlohmann::json::parse(std::ifstream(USBOX_SCHEMA));
    nlohmann::json definitions = schema.at("definitions");
    definitions[""] = schema;
    std::size_t compared = 0;
    for (const auto& [name, definition] : definitions.items()) {
        std::set<std::string> words = definition.value("/anyOf/0/enum"_json_pointer, std::set<std::string>());
        const nlohmann::json properties = definition.value("properties", nlohmann::json::object());
        for (const auto& property : properties.items()) {
            words.insert(property.key());
        }
        if (name == "comparison") {
            words.insert("checker"); // It turns the map into the other kind.
        }
        if (!words.empty()) {
            EXPECT_EQ(words,
                      taken_by_parser(places.at(name), properties.empty() ? "zzzzzzzz" : "{zzzzzzzz: 1}"))
                << name;
            ++compared;
        }
    }
    EXPECT_EQ(compared, places.size());
}

} // namespace
} // namespace usbox::testing
