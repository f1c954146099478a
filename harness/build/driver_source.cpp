#include "harness/build/driver_source.hpp"

#include "harness/os/split.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

// What fills a blank is never looked into again.
std::string fill_blanks(std::string_view frame, const std::map<std::string_view, std::string_view>& blanks) {
    std::string text;
    while (!frame.empty()) {
        text += os::take_field(frame, '@');
        if (!frame.empty()) {
            text += blanks.at(os::take_field(frame, '@'));
        }
    }
    return text;
}

// Moves the lines that belong at the top of a file to `top`, and leaves an empty line for each.
std::string hoist(const CallDriver& driver, std::string_view setup, std::string& top) {
    std::string rest;
    while (!setup.empty()) {
        const std::string_view line = os::take_field(setup, '\n');
        if (driver.hoisted && driver.hoisted->found_in(line)) {
            top.append(line).append("\n");
        } else {
            rest += line;
        }
        rest += '\n';
    }
    return rest;
}

} // namespace

std::string driver_source(const CallDriver& driver, const ProgramAccess& access,
                          std::span<const Call* const> calls) {
    std::string prelude;
    for (const std::string& header : access.leading_headers) {
        prelude += fmt::format("#include <{}>\n", header);
    }
    std::string cases;
    std::string mentions;
    for (std::size_t number = 0; number < calls.size(); ++number) {
        const Call& call = *calls[number];
        const std::string setup = hoist(driver, call.setup, prelude);
        cases += fill_blanks(
            driver.each_call,
            {{"number", std::to_string(number)}, {"setup", setup}, {"expression", call.expression}});
        mentions += setup + call.expression + "\n";
    }
    for (const CallDriver::Prelude& needed : driver.preludes) {
        if (needed.mention.found_in(mentions)) {
            prelude += needed.lines;
        }
    }

    std::string sources;
    for (const std::string& file : access.includes) {
        sources += fmt::format("#include \"{}\"\n", file);
    }
    for (const std::string& package : access.imports) {
        sources += fmt::format("import {}.*;\n", package);
    }
    const std::string package = access.package.empty() ? "" : fmt::format("package {};", access.package);
    return fill_blanks(driver.frame,
                       {{"package", package}, {"prelude", prelude}, {"sources", sources}, {"calls", cases}});
}

std::optional<std::string> missing_name(const CallDriver& driver, std::string_view log) {
    for (const Pattern& sign : driver.missing) {
        if (auto name = sign.capture(log)) {
            return name;
        }
    }
    return std::nullopt;
}

} // namespace usbox
