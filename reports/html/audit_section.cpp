#include "reports/html/audit_section.hpp"

#include "harness/text/strings.hpp"
#include "reports/audit_text.hpp"
#include "reports/html/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

// The page stays small, however large the class or the suite. results.json has them all.
constexpr std::size_t most_inputs = 100;
constexpr std::size_t most_names = 1000;

std::string folded_list(std::string_view title, std::span<const std::string> names) {
    std::string list = fmt::format("{}", fmt::join(names.first(std::min(names.size(), most_names)), ", "));
    if (names.size() > most_names) {
        list += fmt::format(" and {} more", names.size() - most_names);
    }
    return "<details>" + element("summary", "", title) + element("p", "", visible_line(list)) + "</details>";
}

std::string row_for(const CatchingInput& input) {
    std::string files;
    for (const auto& [name, bytes] : input.files) {
        files += element("div", "", visible_line(name));
    }
    return fmt::format("<tr><td>{}<td>{}<td>{}<td class=quiet>{}\n", element("pre", "", input.input),
                       element("pre", "", input.answer),
                       folded_list(counted(input.catches.size(), "student"), input.catches), files);
}

} // namespace

std::string audit_section(const Report& report) {
    if (!report.audit) {
        return {};
    }
    const Audit& audit = *report.audit;
    std::string finding = finding_of(audit) + ".";
    if (audit.missed.empty()) {
        finding.front() = 'N';
    }
    std::string body = element("p", "", finding);
    if (!audit.inputs.empty()) {
        body += "<table class=plain><thead><tr><th>Input<th>Answer<th>Catches<th>In suggested/<tbody "
                "data-fold=6>";
        for (const CatchingInput& input :
             std::span(audit.inputs).first(std::min(audit.inputs.size(), most_inputs))) {
            body += row_for(input);
        }
        body += "</table>";
    }
    if (!audit.redundant_tests.empty()) {
        body += folded_list(redundancy_of(audit), audit.redundant_tests);
    }
    return section("audit", "What the fixed tests miss", body);
}

} // namespace usbox::html
