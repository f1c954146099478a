#include "harness/compare/crash_cause.hpp"
#include "harness/compare/traceback.hpp"
#include "harness/runner/symptom.hpp"
#include "harness/text/strings.hpp"
#include "tests/unit/presets.hpp"
#include "tests/unit/property.hpp"

#include <csignal>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

const std::vector<ProgramFile>& program_files() {
    static const std::vector<ProgramFile> files{
        {.name = "main.c",
         .is_own = true,
         .text = "int v[100];\n  v[i] = w[j];\n  m[r][c] = 0;\n  x = v[i];\n"},
        {.name = "src/my list.c", .is_own = true},
        {.name = "driver.c"},
        {.name = "a/same.c", .is_own = true},
        {.name = "b/same.c"},
        {.name = "decoder.py", .is_own = true},
        {.name = "app/Stack.java", .is_own = true},
        {.name = "main.mjs", .is_own = true}};
    return files;
}

std::string to_text(const std::optional<SourceLine>& place) {
    return place ? fmt::format("{}:{}", place->file, place->line) : "nowhere";
}

std::string said(const std::string& text) {
    const auto report = find_sanitizer_report(text, program_files());
    if (!report) {
        return "no report";
    }
    const Mistake mistake = mistake_in(*report, program_files());
    return to_text(mistake.place) + ": " + mistake.text;
}

// As AddressSanitizer prints it. Each call is "FUNCTION PLACE".
std::string address_report(std::string_view headline, const std::vector<std::string>& calls,
                           std::string_view rest = "") {
    std::string text = fmt::format("==7==ERROR: AddressSanitizer: {}\n", headline);
    for (std::size_t index = 0; index < calls.size(); ++index) {
        text += fmt::format("    #{} 0x55d0c1 in {}\n", index, calls[index]);
    }
    return text.append("\n").append(rest);
}

TEST(OwnFiles, APathIsTheSubmissionsOnlyIfItCanBeNoOtherFile) {
    for (const char* path : {"main.c", "./main.c", "../main.c", "/box/main.c", "/tmp/x/box/out/../main.c",
                             "my list.c", "a/same.c"}) {
        EXPECT_NE(find_own_file(program_files(), path), nullptr) << path;
    }
    for (const char* path :
         {"driver.c", "/usr/src/main.c", "csu/main.c", "same.c", "b/same.c", "ain.c", ""}) {
        EXPECT_EQ(find_own_file(program_files(), path), nullptr) << path;
    }
}

TEST(CrashCause, AnIndexIsToldWithItsArraysNameAndSize) {
    const auto at = [](std::string_view place, std::string_view type) {
        return said(
            fmt::format("main.c:{}: runtime error: index 100 out of bounds for type '{}'\n", place, type));
    };
    EXPECT_EQ(at("2:4", "int [100]"), "main.c:2: index 100 is outside v[100]");
    EXPECT_EQ(at("2:13", "int [7]"), "main.c:2: index 100 is outside w[7]");
    EXPECT_EQ(at("3:4", "int [5][6]"), "main.c:3: index 100 is outside m[5]");
    EXPECT_EQ(at("3:7", "int [6]"), "main.c:3: index 100 is outside m[r][6]");
    EXPECT_EQ(at("4:7", "int[100]"), "main.c:4: index 100 is outside v[100]");
    EXPECT_EQ(at("2:3", "int[100]"), "main.c:2: index 100 is outside an array of size 100");
    EXPECT_EQ(at("2:4", "int [*]"), "main.c:2: index 100 is outside v");
}

TEST(CrashCause, ThePlaceIsTheInnermostLineOfTheSubmission) {
    const std::string null = "SEGV on unknown address 0x0\n==7==Hint: address points to the zero page.";
    EXPECT_EQ(
        said(address_report(null, {"f /box/driver.c:3", "g(int, int) /box/src/my list.c:8:2", "h main.c:1"})),
        "src/my list.c:8: a null pointer is used");
    EXPECT_EQ(said(address_report(null, {"main /box/driver.c:3"}, "    #0 0x1 in f /box/main.c:2\n")),
              "nowhere: a null pointer is used");
    EXPECT_EQ(
        said(address_report(null, {"__vfscanf_internal stdio-common/vfscanf.c:9", "main /box/main.c:2"})),
        "main.c:2: scanf was given something that is not an address; is an & missing?");
    EXPECT_EQ(said(address_report(null, {"my_scanf /box/main.c:2"})), "main.c:2: a null pointer is used");
    EXPECT_THAT(said(address_report(null, {"printf_common (/lib/libasan.so+0x1)", "main /box/main.c:2"})),
                HasSubstr("(%s)"));
}

TEST(CrashCause, MemoryErrorsAreToldInPlainWords) {
    const std::string freed =
        "freed by thread T0 here:\n    #0 0x1 in free a.cpp:5\n    #1 0x2 in f /box/main.c:1\n";
    EXPECT_EQ(said(address_report("heap-use-after-free on address 0x6", {"f /box/main.c:2"}, freed)),
              "main.c:2: memory is used after it was freed on line 1");
    EXPECT_EQ(said(address_report("attempting double-free on 0x6", {"f /box/a/same.c:2"}, freed)),
              "a/same.c:2: memory is freed again after it was freed at main.c:1");
    EXPECT_EQ(
        said(address_report("stack-buffer-overflow on address 0x7\nWRITE of size 28",
                            {"__interceptor_strcpy a.cpp:4", "f /box/main.c:2"},
                            "[32, 36) 's' (line 1)\n[48, 56) 't' (line 1) <== Memory access at offset 36 "
                            "partially underflows this variable\n")),
        "main.c:2: strcpy writes past the end of s");
    EXPECT_EQ(said(address_report("heap-buffer-overflow on address 0x7\nREAD of size 4", {"f /box/main.c:2"},
                                  "0x7 is located 0 bytes after 40-byte region [0x1,0x2)\n")),
              "main.c:2: it reads past the end of an allocated block of 40 bytes");
    EXPECT_EQ(said(address_report("novel-error on address 0x7 at pc 0x1", {"f /box/main.c:2"})),
              "main.c:2: novel-error");
}

TEST(CrashCause, AFullStackIsPlacedAtTheCallThatRepeats) {
    const std::string call = "f /box/main.c:3";
    EXPECT_EQ(said(address_report("stack-overflow on address 0x7", {"f /box/main.c:1", call, call, call})),
              "main.c:3: this recursion never ends, or goes too deep");
    EXPECT_EQ(said(address_report("stack-overflow on address 0x7", {call})),
              "main.c:3: the local variables are too large for the stack");
}

TEST(CrashCause, AnAbortIsExplainedByWhatWasPrintedBeforeIt) {
    const std::string abort = address_report("ABRT on unknown address 0x2", {"main /box/main.c:2"});
    EXPECT_EQ(said("main: main.c:2: main: Assertion `n > {}' failed.\n" + abort),
              "main.c:2: the assertion n > {} failed");
    EXPECT_EQ(said("terminate called after throwing an instance of 'int'\n" + abort),
              "main.c:2: the exception int is never caught");
    EXPECT_EQ(said("terminate called after throwing an instance of 'std::out_of_range'\n  what():  "
                   "vector::_M_range_check: __n (which is 3) >= this->size() (which is 2)\n" +
                   abort),
              "main.c:2: index 3 is outside a std::vector of size 2");
    EXPECT_EQ(
        said("stl_vector.h:1123: std::vector<_Tp>::operator[]: Assertion '__n < this->size()' failed.\n" +
             abort),
        "main.c:2: an index is outside its std::vector");
}

TEST(CrashCause, NoAssertionIsQuotedButTheSubmissions) {
    for_all([] {
        const std::string before = text_from({"main.c:2: ", "main: ", "\n", "text"});
        const char* file =
            *rc::gen::element<const char*>("driver.c", "/box/driver.c", "same.c", "/usr/main.c");
        const std::string text =
            fmt::format("{}main: {}:5: int a::f(): Assertion `SECRET' failed.\n", before, file);
        RC_ASSERT(said(text + address_report("ABRT on unknown address 0x2", {"main /box/main.c:2"})) ==
                  "main.c:2: an assertion failed outside the submitted files");
    });
}

TEST(CrashCause, AnOverflowDoesNotHideTheCrashThatFollows) {
    const auto overflow = [](int line) {
        return fmt::format(
            "main.c:{}:1: runtime error: signed integer overflow: 9 * 9 cannot be represented in "
            "type 'int'\n",
            line);
    };
    EXPECT_EQ(said(overflow(1) + overflow(2)),
              "main.c:1: 9 * 9 overflows: the result does not fit in the type int");
    EXPECT_EQ(said(overflow(1) + "main.c:3:1: runtime error: division by zero\n"),
              "main.c:3: division by zero");
    EXPECT_EQ(said("ERROR: no such file\n"), "no report");
}

TEST(CrashCause, AnyTextGivesOneVisibleLineAndNoPlaceButTheSubmissions) {
    for_all([] {
        const std::string text =
            text_from({"==1==ERROR: AddressSanitizer: ", ": runtime error: ", "\n", "\n    #0 0x1 in f ",
                       "/box/main.c:2", "/box/driver.c:3", "main.c:3:999999999", "main.c:0", "SEGV", "ABRT",
                       "stack-overflow", "{", "\x1b\xff", "index 1 out of bounds for type 'int [",
                       "heap-use-after-free", "\nfreed by thread", "buffer-overflow"});
        if (const auto report = find_sanitizer_report(text, program_files())) {
            const Mistake mistake = mistake_in(*report, program_files());
            RC_ASSERT(mistake.text.find_first_of("\n\x1b\xff") == std::string::npos);
            if (mistake.place) {
                RC_ASSERT(mistake.place->file == "main.c");
                RC_ASSERT(mistake.place->line > 0U);
            }
        }
    });
}

std::string traced(std::string_view language, std::string_view errors) {
    const Language& preset = *std::ranges::find(preset_languages(), language, &Language::name);
    return to_text(innermost_own_line(errors, preset.traceback.value(), program_files()));
}

TEST(Traceback, TheInnermostFrameOfTheSubmissionIsFoundInEachLanguage) {
    EXPECT_EQ(traced("python", "  File \"/box/decoder.py\", line 9, in <module>\n"
                               "  File \"/box/decoder.py\", line 4, in f\n"
                               "  File \"/usr/lib/python3/json/decoder.py\", line 353, in raw_decode\n"),
              "decoder.py:4");
    EXPECT_EQ(traced("java", "\tat java.base/java.util.Stack.pop(Stack.java:85)\n"
                             "\tat app.Stack.<init>(Stack.java:7)\n\tat app.Stack.main(Stack.java:3)\n"),
              "app/Stack.java:7");
    EXPECT_EQ(traced("javascript", "    at open (node:fs:6:3)\n    at f (file:///box/main.mjs:2:7)\n"
                                   "    at file:///box/main.mjs:5:1\n"),
              "main.mjs:2");
    EXPECT_EQ(traced("javascript", "    at /tmp/a/box/main.mjs:5:1 {\n"), "main.mjs:5");
    EXPECT_EQ(traced("python", "  File \"/box/driver.c\", line 9, in <module>\n"), "nowhere");
}

std::optional<Symptom> symptom_of_answer(const std::string& output, std::string_view source) {
    const Diff diff{.rows = {{.actual = DiffLine{.fault = output}}}};
    const Explanation why{.diff = diff, .question = Question{.expected = "Sum: 9\n"}};
    return symptom_of({.status = Status::failed,
                       .verdict = Verdict::wrong_answer,
                       .output = output,
                       .explanation = std::make_shared<Explanation>(why)},
                      std::array{ProgramFile{.is_own = true, .text = source}});
}

TEST(Symptoms, AWrongAnswerIsDiagnosedOnlyWhereAnOverflowCouldExplainIt) {
    const char* const plain = "int main(int argc, char *argv[]) { return a * b; }";
    EXPECT_EQ(symptom_of_answer("Sum: 8\n", "v[i] = 1;"), Symptom::wrong);
    EXPECT_EQ(symptom_of_answer("Sum: 8\n", "int *p;"), Symptom::wrong);
    EXPECT_EQ(symptom_of_answer("Sum: -2147483648\n", plain), Symptom::wrong);
    EXPECT_EQ(symptom_of_answer("Sum: 8\n", plain), std::nullopt);
    EXPECT_EQ(symptom_of_answer("Sum: 8.999999999\n", plain), std::nullopt);
    EXPECT_EQ(symptom_of_answer("sum:9", "v[i] = 1;"), std::nullopt);
}

TEST(Symptoms, EveryCrashAndLimitIsDiagnosedUnlessItWasExpected) {
    const auto ended = [](Verdict verdict, Exit exit, Status status = Status::failed) {
        return symptom_of({.status = status, .verdict = verdict, .exit = exit}, {});
    };
    EXPECT_EQ(ended(Verdict::runtime_error, Signalled{SIGSEGV}), Symptom::crash);
    EXPECT_EQ(ended(Verdict::runtime_error, Exited{139}), Symptom::crash);
    EXPECT_EQ(ended(Verdict::runtime_error, Exited{1}), std::nullopt);
    EXPECT_EQ(ended(Verdict::cpu_limit, Signalled{SIGTERM}), Symptom::stopped);
    EXPECT_EQ(ended(Verdict::runtime_error, Signalled{SIGSEGV}, Status::passed), std::nullopt);
}

TEST(Symptoms, ALoopIsRunAgainForATenthOfItsTime) {
    EXPECT_EQ(limits_for_diagnosis({}, Symptom::stopped, {.cpu = 2s}).cpu, 200ms);
    EXPECT_EQ(limits_for_diagnosis({}, Symptom::stopped, {.cpu = 60s}).cpu, 1s);
}

} // namespace
} // namespace usbox::testing
