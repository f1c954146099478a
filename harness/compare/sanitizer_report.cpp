#include "harness/compare/sanitizer_report.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"

namespace usbox {
namespace {

// `text` ends in FILE:LINE or FILE:LINE:COLUMN. A name may hold spaces, so it may start at any word.
std::optional<OwnPlace> own_place_at_end(std::string_view text, std::span<const ProgramFile> files) {
    constexpr std::size_t longest_path = 512;
    static const Pattern place(R"(\A(.*?):(\d{1,9})(?::(\d{1,9}))?\z)");
    const std::vector<std::string_view> groups = place.groups(text);
    if (groups.empty() || os::leading_number(groups[1]) == 0) {
        return std::nullopt;
    }
    for (std::string_view path = groups[0]; !path.empty(); os::take_field(path, ' ')) {
        if (path.size() > longest_path) {
            continue;
        }
        if (const ProgramFile* file = find_own_file(files, path)) {
            return OwnPlace{
                .file = file, .line = os::leading_number(groups[1]), .column = os::leading_number(groups[2])};
        }
        if (path.starts_with('/')) {
            break;
        }
    }
    return std::nullopt;
}

bool lets_the_program_go_on(std::string_view headline) {
    static const Pattern arithmetic(
        R"(\A(?:signed integer overflow|negation of|left shift|shift exponent|variable length array))");
    return arithmetic.found_in(headline);
}

} // namespace

CallStack read_call_stack(std::string_view text, std::span<const ProgramFile> files) {
    static const Pattern frame(R"(\A +#\d+ 0x[0-9a-f]+ +(.*))");
    static const Pattern offset(R"((\+0x[0-9a-f]+)\))");
    CallStack stack;
    const char* top = nullptr;
    while (!text.empty()) {
        const std::string_view line = os::take_field(text, '\n');
        const std::vector<std::string_view> groups = frame.groups(line);
        if (groups.empty() && top != nullptr) {
            break;
        }
        if (groups.empty()) {
            continue;
        }
        if (top == nullptr) {
            top = line.data();
        }
        if (const auto place = own_place_at_end(groups[0], files)) {
            stack.own.push_back(*place);
        } else if (stack.own.empty()) {
            stack.callees = {top, line.data() + line.size()};
        }
        stack.offsets += offset.capture(line).value_or("");
    }
    return stack;
}

std::optional<SanitizerReport> find_sanitizer_report(std::string_view text,
                                                     std::span<const ProgramFile> files) {
    static const Pattern opening(R"(\A(?:(.*?): runtime error: |.*?==ERROR: \w+Sanitizer: )(.+))");
    std::optional<SanitizerReport> report;
    std::string_view location;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view body = rest;
        const std::vector<std::string_view> groups = opening.groups(os::take_field(rest, '\n'));
        if (groups.empty() || (report && lets_the_program_go_on(groups[1]))) {
            continue;
        }
        report = {.before = text.substr(0, text.size() - body.size()), .headline = groups[1], .body = body};
        location = groups[0];
    }
    if (!report) {
        return std::nullopt;
    }
    report->stack = read_call_stack(report->body, files);
    // Only this has the column, and it needs no symbols.
    if (const auto place = own_place_at_end(location, files)) {
        report->stack.own.insert(report->stack.own.begin(), *place);
    }
    return report;
}

} // namespace usbox
