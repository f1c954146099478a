#include "harness/build/own_failure.hpp"

#include "harness/os/error.hpp"

#include <cerrno>
#include <csignal>

#include <gtest/gtest.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

constexpr const char* syntax_error = "main.c:3:5: error: expected ';' before 'return'\n";
const Outcome plain_failure{.exit = Exited{1}};

TEST(OwnFailure, IsAnErrorInASourceOrAMissingSymbol) {
    for (const char* printed :
         {syntax_error, "Main.java:4: error: cannot find symbol\n1 error\n",
          "/usr/bin/ld: main.c:(.text+0x5): undefined reference to `f'\n",
          "  File \"main.py\", line 1\n    def\n       ^\nSyntaxError: invalid syntax\n"}) {
        EXPECT_TRUE(is_programs_own_failure(plain_failure, {}, printed)) << printed;
    }
}

TEST(OwnFailure, IsNotOneThatTheHostMayHaveCaused) {
    for (const char* printed :
         {"", "something went wrong\n", "error: could not start\n",
          "main.c:1:10: fatal error: gmp.h: No such file or directory\n",
          "main.c:1:10: fatal error: 'gmp.h' file not found\n", "/usr/bin/ld: cannot find -lgmp\n",
          "main.c:9:1: fatal error: error closing /tmp/cc.s: No space left on device\n",
          "main.c:1:1: error: x\ncc: fatal error: Killed signal terminated program cc1\n",
          "main.c:1:1: error: x\ncc1: out of memory allocating 8 bytes\n",
          "main.c:1:1: error: x\nmake: fork: Resource temporarily unavailable\n",
          "A.java:1: error: package org.junit does not exist\n",
          "A.java:1: error: error while writing A: A.class\n"}) {
        EXPECT_FALSE(is_programs_own_failure(plain_failure, {}, printed)) << printed;
    }
}

TEST(OwnFailure, IsNotOneThatNamesAnErrorOfTheSystem) {
    const auto is_own = [](const std::string& cause) {
        return is_programs_own_failure(plain_failure, {}, "main.c:1:10: fatal error: hw.h: " + cause + "\n");
    };
    for (const int error : {EPERM, EIO, EACCES, EDQUOT, ESTALE, ETIMEDOUT, ENOTCONN, EUCLEAN, EKEYEXPIRED}) {
        EXPECT_FALSE(is_own(os::error_text(error))) << error;
    }
    EXPECT_FALSE(is_own("stale file handle"));
    EXPECT_TRUE(is_own("invalid argument type 'void' to unary expression"));
}

TEST(OwnFailure, EndsByItselfWithAnOrdinaryExitCode) {
    const Violation late{.limit = Limit::wall, .allowed = 1s, .used = 1s};
    for (const Outcome& outcome :
         {Outcome{.exit = Exited{0}}, Outcome{.exit = Exited{127}}, Outcome{.exit = Exited{137}},
          Outcome{.exit = Signalled{SIGSEGV}}, Outcome{.cause = late, .exit = Exited{1}}}) {
        EXPECT_FALSE(is_programs_own_failure(outcome, {}, syntax_error)) << to_string(outcome.exit.value());
    }
}

TEST(OwnFailure, StaysUnderHalfOfEachLimit) {
    const Limits limits{.wall = 10s, .cpu = 4s, .memory = mebibytes(100)};
    const auto is_own = [&](const Usage& usage) {
        return is_programs_own_failure({.exit = Exited{1}, .usage = usage}, limits, syntax_error);
    };
    EXPECT_TRUE(is_own({.wall = 4s, .cpu = 1s, .memory = mebibytes(49)}));
    EXPECT_FALSE(is_own({.wall = 5s}));
    EXPECT_FALSE(is_own({.cpu = 2s}));
    EXPECT_FALSE(is_own({.memory = mebibytes(50)}));
}

} // namespace
} // namespace usbox::testing
