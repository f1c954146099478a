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

std::string file_lines(std::span<const SubmittedFile> files) {
    constexpr std::size_t most = 100;
    std::string lines;
    for (const SubmittedFile& file : files.first(std::min(files.size(), most))) {
        lines += fmt::format("    {}: {}{}{}\n", name_of(file.fate), file.path,
                             file.name.empty() ? "" : " -> ", file.name);
    }
    if (files.size() > most) {
        lines += fmt::format("    and {}\n", counted(files.size() - most, "more file"));
    }
    return lines;
}

std::string_view label_of(const Finding& finding) {
    if (finding.holds_grade) {
        return "needs review";
    }
    if (finding.kind == Finding::Kind::unexplained) {
        return "needs review if it earns nothing";
    }
    return finding.kind == Finding::Kind::guess ? "needs review unless it passes" : "note";
}

// With those of the readings that are tried first.
std::string finding_lines(const Submission& submission) {
    Findings findings = submission.findings;
    for (const Materials& materials : submission.programs) {
        if (!materials.readings.empty()) {
            findings.add(materials.readings.front().findings);
        }
    }
    std::string lines;
    for (const Finding& finding : findings.all()) {
        lines += fmt::format("    {}: {}\n", label_of(finding), finding.text);
    }
    return lines;
}

} // namespace

std::string class_listing(const Suite& suite, const Class& students) {
    std::string text;
    for (const Submission& submission : students.submissions) {
        text += origin_line(submission.origin);
        for (std::size_t index = 0; index < suite.programs.size(); ++index) {
            text += program_line(suite.programs[index], submission.programs[index]);
        }
        text += finding_lines(submission);
        text += file_lines(submission.files);
    }
    for (const std::string& note : students.notes) {
        text += "note: " + note + "\n";
    }
    return text;
}

} // namespace usbox
