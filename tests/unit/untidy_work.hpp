#pragma once

// Work as students hand it in, and a toolchain on paper that builds and runs it. The toolchain knows nothing
// of the rules of intake: it sees only the files that a reading gives it.

#include "tests/unit/class_generator.hpp"

#include <array>
#include <string_view>

namespace usbox::testing {

// What a suite asks for.
struct Assignment {
    std::string_view wanted;
    std::string_view extension;
};

inline constexpr std::array assignments{
    Assignment{.wanted = "main.c", .extension = ".c"}, Assignment{.wanted = "*.c", .extension = ".c"},
    Assignment{.wanted = "main.py", .extension = ".py"}, Assignment{.wanted = "*.py", .extension = ".py"}};

Suite suite_for(const Assignment& assignment);

// Half of the programs are right. Each of these is done to a program, or not, whatever else is: a third have
// a helper, a third a changed name, a third a folder around them, half a stray file, and an eighth an older
// version or a scratch source.
GeneratedWork make_untidy_work(const Assignment& assignment, std::mt19937& random, bool is_flat);

// Takes a raw submission through matching, the choice of a reading, and the settling of doubts.
Sheet judge_with_paper_toolchain(const Suite& suite, RawSubmission raw, const Files& download);

} // namespace usbox::testing
