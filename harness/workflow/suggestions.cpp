#include "harness/workflow/suggestions.hpp"

#include "harness/compare/value.hpp"
#include "harness/os/directory.hpp"
#include "harness/suite/generator.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/output_folder.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string outcome_of(const Call& call) {
    if (call.raises) {
        return "raises " + visible_line(*call.raises);
    }
    return call.value ? "returns " + show(parse_value(*call.value)) : "returns nothing";
}

// A JSON string is a YAML one.
std::string yaml_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// With nothing expected, so that the reference says what is.
std::string as_item_of_calls(const Call& call) {
    std::string item =
        fmt::format("# The reference {}\n- call: {}\n", outcome_of(call), yaml_string(call.expression));
    if (!call.setup.empty()) {
        item += fmt::format("  setup: {}\n", yaml_string(call.setup));
    }
    return item;
}

} // namespace

CatchingInput suggestion_for(const Entry& entry, std::size_t place) {
    const Generator& generator = *entry.generator;
    const GeneratedInput& input = generator.inputs.at(place);
    CatchingInput suggestion{.place = place,
                             .draw = input.draw,
                             .length = input.texts->input.size(),
                             .input = excerpt(input.texts->input, question_size)};
    const std::string stem = fmt::format("{}-seed{}", file_name_for(entry.name), input.draw.seed);
    if (generator.gives == Gives::call) {
        suggestion.files[stem + ".yaml"] = as_item_of_calls(entry.calls[place]);
        suggestion.answer = outcome_of(entry.calls[place]);
        return suggestion;
    }
    suggestion.files[stem + ".in"] = input.texts->input;
    if (generator.takes_stdout) {
        suggestion.files[stem + ".ans"] = input.texts->answer;
        suggestion.answer = excerpt(input.texts->answer, question_size);
    }
    return suggestion;
}

void remove_suggestions(const fs::path& folder) {
    static const Pattern suggested = Pattern::deferred(R"(-seed\d+\.(?:in|ans|yaml)\z)");
    for (const std::string& name : os::list_directory(folder)) {
        if (suggested.found_in(name)) {
            fs::remove(folder / name);
        }
    }
    if (fs::is_directory(folder) && fs::is_empty(folder)) {
        fs::remove(folder);
    }
}

} // namespace usbox
