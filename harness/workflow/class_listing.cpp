#include "harness/workflow/class_listing.hpp"

#include "harness/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

std::string origin_line(const Origin& origin) {
    std::string line = origin.id;
    if (!origin.name.empty()) {
        line += " (" + origin.name + ")";
    }
    if (origin.time) {
        line += ", " + to_string(*origin.time);
    }
    if (origin.marked_late) {
        line += ", marked late";
    }
    return line + "\n";
}

std::string program_line(const Program& program, const Materials& materials) {
    if (program.wanted.empty() || materials.state == Materials::State::unclear) {
        return {};
    }
    std::vector<std::string> names;
    names.reserve(materials.files.size());
    for (const Placement& file : materials.files) {
        names.push_back(visible_line(file.name.native()));
    }
    return fmt::format("    {}: {}{}\n", visible_line(program.name), fmt::join(names, ", "),
                       materials.reason);
}

} // namespace

std::string class_listing(const Suite& suite, const Class& students) {
    std::string text;
    for (const Submission& submission : students.submissions) {
        text += origin_line(submission.origin);
        for (std::size_t index = 0; index < suite.programs.size(); ++index) {
            text += program_line(suite.programs[index], submission.programs[index]);
        }
        for (const std::string& note : submission.findings.notes()) {
            text += "    note: " + note + "\n";
        }
        for (const std::string& review : submission.findings.reviews()) {
            text += "    needs review: " + review + "\n";
        }
    }
    for (const std::string& note : students.notes) {
        text += "note: " + note + "\n";
    }
    return text;
}

} // namespace usbox
