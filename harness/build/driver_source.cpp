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

// While the headers are read, each name that the program has taken stands for another.
std::string library_beside(const CallDriver& driver, const NameSet& own_names) {
    std::string before;
    std::string after;
    for (const std::string& name : own_names) {
        if (!name.starts_with('_')) {
            before +=
                fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0} usbox_library_{0}\n", name);
            after += fmt::format("#undef {0}\n#pragma pop_macro(\"{0}\")\n", name);
        }
    }
    return fmt::format("{}{}{}", before, driver.library, after);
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
        cases += fill_blanks(driver.each_call,
                             {{"number", std::to_string(number)},
                              {"setup", with_global_calls(setup, access.own_functions)},
                              {"expression", with_global_calls(call.expression, access.own_functions)}});
        mentions += setup + call.expression + "\n";
    }
    for (const CallDriver::Prelude& needed : driver.preludes) {
        if (!access.own_names.contains(needed.name) && needed.mention.found_in(mentions)) {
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
    const std::string library = access.needs_library ? library_beside(driver, access.own_names) : "";
    return fill_blanks(driver.frame, {{"package", package},
                                      {"prelude", prelude},
                                      {"sources", sources},
                                      {"library", library},
                                      {"calls", cases}});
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
