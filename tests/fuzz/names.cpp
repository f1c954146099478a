// Each line is the path of a submitted file. Whatever they are, what is taken stays in the working folder.

#include "harness/intake/matching.hpp"
#include "harness/os/split.hpp"
#include "tests/fuzz/fuzz.hpp"

#include <algorithm>

void usbox::fuzz(std::string_view input) {
    static UnpackFolder unpack_folder;
    static const Suite suite{
        .programs = {{.wanted = {.required = {"main.c", "src/*.h"}, .optional = {"lib"}}},
                     {.wanted = {.one_of = {"a.py", "**/*.java"}}}},
        .reference = {.programs = {{}, {}}}};
    RawSubmission raw;
    for (const std::string_view line : os::split(input, '\n')) {
        if (const std::string path = clean_path(line.substr(0, line.find('\0'))); !path.empty()) {
            raw.items.push_back({.path = path, .source = "/etc/passwd"});
        }
    }
    unpack_submission(suite, raw, unpack_folder);
    match_files(suite, raw);
    for (const Materials& materials : raw.submission.programs) {
        require(materials.state != Materials::State::unclear || raw.submission.findings.holds_grade());
        for (const Reading& reading : materials.readings) {
            for (const Placement& file : placements_of(reading)) {
                require(file.name.is_relative() && file.name.has_filename() &&
                        std::ranges::count(file.name, "..") == 0);
            }
        }
    }
}
