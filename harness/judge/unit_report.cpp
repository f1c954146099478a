#include "harness/judge/unit_report.hpp"

#include "harness/model/exact.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

namespace usbox {
namespace {

using State = UnitCase::State;

// Walks without recursion, so nesting cannot exhaust the stack.
class CaseFinder final : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& node) override {
        if (std::string_view(node.name()) == "testcase") {
            cases.push_back(node);
        }
        return true;
    }

    std::vector<pugi::xml_node> cases;
};

// A penalty, or anything else that is no number of points, is none.
Points points_from(double number) {
    return parse_points(fmt::format("{:.9f}", number)).value_or(Points{});
}

bool is_concealed(std::string_view visibility) {
    return visibility == "hidden" || visibility == "after_due_date" || visibility == "after_published";
}

void read_properties(const pugi::xml_node& node, UnitCase& unit) {
    for (const pugi::xml_node property : node.child("properties").children("property")) {
        const std::string_view name = property.attribute("name").value();
        const pugi::xml_attribute value = property.attribute("value");
        if (name == "weight" || name == "max_score") {
            unit.traits.weight = points_from(value.as_double());
        } else if (name == "score") {
            unit.score = points_from(value.as_double());
        } else if (name == "visibility") {
            unit.traits.is_hidden = is_concealed(value.value());
        } else if (name == "hide_errors") {
            unit.traits.hides_errors = true;
            unit.message = headline(value.value());
            unit.details.clear();
        }
    }
}

UnitCase read_testcase(const pugi::xml_node& node) {
    constexpr double longest = 1e6;
    const double seconds = node.attribute("time").as_double();
    UnitCase unit{.name = node.attribute("name").value(),
                  .traits = {.group = node.attribute("classname").value()},
                  .time = std::chrono::duration_cast<Duration>(
                      std::chrono::duration<double>(seconds > 0 ? std::min(seconds, longest) : 0))};
    // GoogleTest marks a disabled test only with an attribute.
    if (std::string_view(node.attribute("status").value()) == "notrun") {
        unit.state = State::skipped;
    }
    for (const auto& [tag, state] :
         {std::pair("skipped", State::skipped), {"failure", State::failed}, {"error", State::errored}}) {
        if (const pugi::xml_node child = node.child(tag)) {
            unit.state = state;
            unit.details = child.text().get();
            unit.message = headline(trim(child.attribute("message").as_string(unit.details.c_str())));
        }
    }
    read_properties(node, unit);
    return unit;
}

std::vector<UnitCase> read_xml(std::string_view xml) {
    pugi::xml_document document;
    if (const auto parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
        throw std::invalid_argument(
            fmt::format("is not XML: {} at byte {}", parsed.description(), parsed.offset));
    }
    CaseFinder finder;
    document.traverse(finder);
    std::vector<UnitCase> cases;
    std::ranges::transform(finder.cases, std::back_inserter(cases), read_testcase);
    return cases;
}

// As on Gradescope, a case without a weight is worth nothing beside those that have one.
void weigh_the_rest_as_nothing(std::span<UnitCase> cases) {
    if (std::ranges::any_of(cases, [](const UnitCase& unit) { return unit.traits.weight.has_value(); })) {
        for (UnitCase& unit : cases) {
            unit.traits.weight = unit.traits.weight.value_or(Points{});
        }
    }
}

UnitCase read_json_test(const nlohmann::json& test, const std::string& visibility) {
    UnitCase unit{.name = test.value("name", ""),
                  .traits = {.is_hidden = is_concealed(test.value("visibility", visibility))},
                  .details = test.value("output", "")};
    if (test.contains("max_score")) {
        unit.traits.weight = points_from(test.value("max_score", 0.0));
        unit.score = points_from(test.value("score", 0.0));
    }
    // Its earlier releases write no status.
    const std::size_t complaint = unit.details.rfind("Test Failed: ");
    if (test.value("status", complaint == std::string::npos ? "passed" : "failed") != "passed") {
        unit.state = State::failed;
        unit.message = headline(trim(unit.details.substr(complaint == std::string::npos ? 0 : complaint)));
    }
    return unit;
}

std::vector<UnitCase> read_json(std::string_view text) {
    std::vector<UnitCase> cases;
    try {
        const nlohmann::json results = nlohmann::json::parse(text);
        const std::string visibility = results.value("visibility", "visible");
        for (const nlohmann::json& test : results.at("tests")) {
            cases.push_back(read_json_test(test, visibility));
        }
    } catch (const nlohmann::json::exception&) {
        // The library's message quotes the text, which may be a hidden test's.
        throw std::invalid_argument("is not the JSON of Gradescope's results");
    }
    weigh_the_rest_as_nothing(cases);
    return cases;
}

std::string full_name(const UnitCase& unit) {
    return unit.traits.group.empty() ? unit.name : fmt::format("{}.{}", unit.traits.group, unit.name);
}

// unittest reports a failed subtest under its test's name, with " (i=1)" or " [message]" after it.
// Returns the name itself, and then each that it could be a subtest of.
std::vector<std::string_view> owners_of(const UnitCase& unit) {
    const std::string_view name = unit.name;
    std::vector<std::string_view> owners{name};
    constexpr std::size_t most = 4;
    for (std::size_t end = 0; unit.went_wrong() && end < name.size() && owners.size() < most; ++end) {
        if (name.substr(end).starts_with(" (") || name.substr(end).starts_with(" [")) {
            owners.push_back(name.substr(0, end));
        }
    }
    return owners;
}

// One of the two may lack the folders or packages that the other starts with.
bool is_same_group(const std::string& one, const std::string& other) {
    return one == other || one.ends_with("." + other) || other.ends_with("." + one);
}

void apply_mark(const UnitCase& mark, UnitCase& unit) {
    if (mark.traits.weight) {
        unit.traits.weight = mark.traits.weight;
        unit.score = mark.score;
    }
    unit.traits.is_hidden = unit.traits.is_hidden || mark.traits.is_hidden;
    if (mark.traits.hides_errors) {
        unit.traits.hides_errors = true;
        unit.message = mark.message;
        unit.details.clear();
    }
}

Exact earned_by(const UnitCase& unit) {
    return exact(unit.score.value_or(unit.state == State::passed ? *unit.traits.weight : Points{}));
}

void absorb(UnitCase& whole, const UnitCase& part) {
    if (whole.state == State::missing) {
        std::string name = std::move(whole.name);
        whole = part;
        whole.name = std::move(name);
        return;
    }
    whole.time += part.time;
    whole.traits.is_hidden = whole.traits.is_hidden || part.traits.is_hidden;
    whole.traits.hides_errors = whole.traits.hides_errors || part.traits.hides_errors;
    if (whole.traits.weight && part.traits.weight) {
        whole.score = to_points(earned_by(whole) + earned_by(part));
        whole.traits.weight = to_points(exact(*whole.traits.weight) + exact(*part.traits.weight));
    } else if (part.went_wrong()) {
        whole.score.reset();
    }
    if (part.state > whole.state) {
        whole.state = part.state;
        whole.message = part.message;
        whole.details = part.details;
    }
}

std::vector<std::string> names_of_all(std::span<const UnitCase> reported) {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const UnitCase& unit : reported) {
        ++uses[unit.name];
    }
    std::vector<std::string> names;
    for (const UnitCase& unit : reported) {
        names.push_back(uses[unit.name] == 1 ? unit.name : full_name(unit));
    }
    return names;
}

} // namespace

std::vector<UnitCase> read_unit_report(std::string_view text) {
    return trim(text).starts_with('{') ? read_json(text) : read_xml(text);
}

void apply_marks(std::span<const UnitCase> marks, std::span<UnitCase> cases) {
    std::unordered_map<std::string_view, std::vector<const UnitCase*>> by_name;
    for (const UnitCase& mark : marks) {
        by_name[mark.name].push_back(&mark);
    }
    for (UnitCase& unit : cases) {
        for (const std::string_view name : owners_of(unit)) {
            for (const UnitCase* mark : by_name[name]) {
                if (is_same_group(mark->traits.group, unit.traits.group)) {
                    apply_mark(*mark, unit);
                }
            }
        }
    }
    weigh_the_rest_as_nothing(cases);
}

std::vector<UnitCase> choose_cases(std::span<const UnitCase> reported, std::span<const std::string> listed) {
    std::vector<std::string> names(listed.begin(), listed.end());
    if (names.empty()) {
        names = names_of_all(reported);
    }
    std::vector<UnitCase> cases;
    std::unordered_map<std::string, std::size_t> places;
    for (const std::string& name : names) {
        if (places.emplace(name, cases.size()).second) {
            cases.push_back({.name = name, .state = State::missing});
        }
    }
    for (const UnitCase& unit : reported) {
        for (const std::string_view owner : owners_of(unit)) {
            auto place = places.find(fmt::format("{}.{}", unit.traits.group, owner));
            if (place == places.end()) {
                place = places.find(std::string(owner));
            }
            if (place != places.end()) {
                absorb(cases[place->second], unit);
                break;
            }
        }
    }
    return cases;
}

} // namespace usbox
