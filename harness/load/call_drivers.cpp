#include "harness/load/call_drivers.hpp"

#include <array>

#include <fmt/core.h>

namespace usbox {

// The files in presets/calls.
extern const std::string_view usbox_call_py;
extern const std::string_view usbox_call_cjs;
extern const std::string_view usbox_call_h;
extern const std::string_view usbox_call_hpp;
extern const std::string_view usbox_reply_h;
extern const std::string_view usboxcall_java;

namespace {

using Reach = CallDriver::Reach;

CallDriver python_driver() {
    return {
        .name = "python",
        .files = {{"usbox_call.py", usbox_call_py}},
        .main = "usbox_call.py",
        .builtin_definition = Pattern::deferred(
            R"(^(?:def|class)\s+(abs|all|any|ascii|bin|bool|bytes|callable|chr|compile|complex|dict|divmod|enumerate|)"
            R"(eval|filter|float|format|frozenset|hash|hex|id|int|iter|len|list|map|max|min|next|oct|ord|pow|range|)"
            R"(repr|reversed|round|set|slice|sorted|str|sum|tuple|type|zip)\b)")};
}

CallDriver javascript_driver() {
    return {
        .name = "javascript",
        .files = {{"usbox_call.cjs", usbox_call_cjs}},
        .main = "usbox_call.cjs",
        .builtin_definition = Pattern::deferred(
            R"(^(?:export\s+)?(?:function|class|const|let|var)\s+(atob|btoa|escape|unescape|isFinite|isNaN|parseFloat|)"
            R"(parseInt|structuredClone|Array|Date|Event|Map|Promise|Set|URL)\b)")};
}

// The linker starts the driver in place of any `main`, and drops whatever the calls do not reach. So a
// function that is declared but not defined spoils only the calls that need it.
CallDriver native_driver() {
    return {.reach = Reach::includes,
            .each_call = "case @number@: {\n#line 1 \"setup\"\n@setup@\n;\n#line 1 \"call\"\n"
                         "USBOX_CALL((@expression@\n));\n} break;\n",
            .hoisted = Pattern::deferred(R"(^\s*#\s*include\b)"),
            .check_arguments = {"-fsyntax-only"},
            .build_arguments = {"-Wno-error", "-ffunction-sections", "-fdata-sections",
                                "-Wl,--gc-sections,--wrap=main", "-o", "main"},
            .missing = {
                Pattern::deferred(R"(^(?:call|setup):.*error: implicit declaration of function \W+(\w+))"),
                Pattern::deferred(R"(^(?:call|setup):.*error: \W+(\w+)\W+ (?:undeclared|was not declared))"),
                Pattern::deferred(R"(^(?:call|setup):.*error: .* has no member named \W+(\w+))"),
                Pattern::deferred(R"(undefined reference to \W([^'\n]+)')")}};
}

// C would otherwise let a call through that does not fit its function.
CallDriver c_driver() {
    CallDriver driver = native_driver();
    driver.name = "c";
    driver.files = {{"usbox_reply.h", usbox_reply_h}, {"usbox_call.h", usbox_call_h}};
    driver.main = "usbox_calls.c";
    driver.has_exceptions = false;
    driver.frame = R"(@prelude@
@sources@
#include <stddef.h>
@library@
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
static void usbox_make_call(void) {
switch (usbox_call_number()) {
@calls@
default: break;
}
}
)";
    driver.library = R"(#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
)";
    return driver;
}

CallDriver cpp_driver() {
    CallDriver driver = native_driver();
    driver.name = "cpp";
    driver.files = {{"usbox_reply.h", usbox_reply_h}, {"usbox_call.hpp", usbox_call_hpp}};
    driver.main = "usbox_calls.cpp";
    driver.has_overloads = true;
    driver.frame = R"(@prelude@
@sources@
static void usbox_flush_streams() {
#ifdef _GLIBCXX_IOSTREAM
std::cout.flush();
#endif
}
static void usbox_make_call() {
switch (usbox_call_number()) {
@calls@
default: break;
}
}
)";
    driver.build_arguments.emplace_back("-std=gnu++20");
    // A call must mean the same whatever the program includes, and with or without `using namespace std`.
    using Type = std::pair<std::string_view, std::string_view>;
    for (const auto& [type, header] :
         {Type{"vector", "vector"}, Type{"array", "array"}, Type{"deque", "deque"}, Type{"list", "list"},
          Type{"map", "map"}, Type{"set", "set"}, Type{"unordered_map", "unordered_map"},
          Type{"unordered_set", "unordered_set"}, Type{"pair", "utility"}, Type{"tuple", "tuple"},
          Type{"make_pair", "utility"}, Type{"make_tuple", "tuple"}, Type{"optional", "optional"},
          Type{"nullopt", "optional"}, Type{"string", "string"}, Type{"numeric_limits", "limits"}}) {
        std::string_view after = R"(\s*<)";
        if (type == "string" || type == "nullopt" || type.starts_with("make_")) {
            after = R"(\b)";
        }
        driver.preludes.push_back({Pattern::deferred(fmt::format(R"(::\s*{}{})", type, after)),
                                   fmt::format("#include <{}>\n", header)});
        driver.preludes.push_back({Pattern::deferred(fmt::format(R"((?:^|[^:.\w]){}{})", type, after)),
                                   fmt::format("#include <{}>\nusing std::{};\n", header, type), type});
    }
    return driver;
}

CallDriver java_driver() {
    // Each call has a method of its own, since one method may have only 64 KiB of code.
    return {.name = "java",
            .reach = Reach::links,
            .files = {{"UsboxCall.java", usboxcall_java}},
            .main = "UsboxCalls.java",
            .frame = R"(@package@
@prelude@
@sources@
import java.math.*;
import java.util.*;
public class UsboxCalls {
public static void main(java.lang.String[] arguments) { usbox.UsboxCall.run(UsboxCalls.class); }
@calls@
}
)",
            .each_call = "public static void call@number@() throws java.lang.Throwable {\n@setup@\n;\n"
                         "usbox.UsboxCall.make(() -> @expression@\n);\n}\n",
            .hoisted = Pattern::deferred(R"(^\s*import\s[^;]*;\s*$)"),
            // With nowhere to find sources, javac takes the program's classes as they are.
            .build_arguments = {"-sourcepath", "usbox-no-sources"},
            .missing = {Pattern::deferred(R"(error: cannot find symbol\n.*\n.*\n\s*symbol:\s+\w+ (.+))")}};
}

} // namespace

const CallDriver* read_call_driver(Reader& reader, const Node* node) {
    if (node == nullptr) {
        return nullptr;
    }
    static const std::array drivers{python_driver(), javascript_driver(), c_driver(), cpp_driver(),
                                    java_driver()};
    return &drivers.at(reader.choose(*node, "driver", name_list("python", "javascript", "c", "cpp", "java")));
}

} // namespace usbox
