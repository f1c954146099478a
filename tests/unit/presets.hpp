#pragma once

#include "harness/load/load.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {

inline const std::vector<Language>& preset_languages() {
    static const std::vector<Language> languages = [] {
        const Workspace files;
        files.write("s.yaml", "programs: {p: {submission: a.c}}\ntests: [{name: t, program: p}]");
        return load_suite(files / "s.yaml", {.for_grading = true}).languages;
    }();
    return languages;
}

} // namespace usbox::testing
