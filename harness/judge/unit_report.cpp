#include "harness/judge/unit_report.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include <fmt/core.h>
#include <pugixml.hpp>

namespace usbox {
namespace {

using State = UnitCase::State;

constexpr Bytes max_size = mebibytes(64);
constexpr std::size_t details_size = std::size_t{8} << 10;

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

std::string short_name(const pugi::xml_node& node) {
    return node.attribute("name").value();
}

std::string full_name(const pugi::xml_node& node) {
    const std::string_view group = node.attribute("classname").value();
    return group.empty() ? short_name(node) : fmt::format("{}.{}", group, short_name(node));
}

// Adds one <testcase> to a case, which keeps the worst state that it has met.
void absorb(UnitCase& result, const pugi::xml_node& node) {
    constexpr double longest = 1e6;
    const double seconds = node.attribute("time").as_double();
    result.time += std::chrono::duration_cast<Duration>(
        std::chrono::duration<double>(seconds > 0 ? std::min(seconds, longest) : 0));
    if (result.state == State::missing) {
        result.state = State::passed;
    }
    // GoogleTest marks a disabled test only with an attribute.
    if (std::string_view(node.attribute("status").value()) == "notrun") {
        result.state = std::max(result.state, State::skipped);
    }
    for (const auto& [tag, state] :
         {std::pair("skipped", State::skipped), {"failure", State::failed}, {"error", State::errored}}) {
        if (const pugi::xml_node child = node.child(tag); !child.empty() && state > result.state) {
            const char* body = child.text().get();
            const std::string_view message = trim(child.attribute("message").as_string(body));
            result.state = state;
            result.message = headline(message);
            result.details = excerpt(body, details_size);
        }
    }
}

} // namespace

std::vector<UnitCase> read_unit_report(std::string_view xml, std::span<const std::string> listed) {
    if (Bytes{xml.size()} > max_size) {
        throw std::invalid_argument("is larger than " + to_string(max_size));
    }
    pugi::xml_document document;
    if (const auto parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
        throw std::invalid_argument(
            fmt::format("is not XML: {} at byte {}", parsed.description(), parsed.offset));
    }
    CaseFinder finder;
    document.traverse(finder);
    if (finder.cases.empty()) {
        throw std::invalid_argument("holds no test case");
    }

    std::vector<UnitCase> cases;
    std::unordered_map<std::string, std::size_t> places;
    const auto enlist = [&](const std::string& name) {
        if (places.emplace(name, cases.size()).second) {
            cases.push_back({.name = name, .state = State::missing});
        }
    };
    std::ranges::for_each(listed, enlist);
    if (listed.empty()) {
        std::unordered_map<std::string, std::size_t> uses;
        for (const pugi::xml_node& node : finder.cases) {
            ++uses[short_name(node)];
        }
        for (const pugi::xml_node& node : finder.cases) {
            enlist(uses[short_name(node)] == 1 ? short_name(node) : full_name(node));
        }
    }
    for (const pugi::xml_node& node : finder.cases) {
        auto place = places.find(full_name(node));
        if (place == places.end()) {
            place = places.find(short_name(node));
        }
        if (place != places.end()) {
            absorb(cases[place->second], node);
        }
    }
    return cases;
}

} // namespace usbox
