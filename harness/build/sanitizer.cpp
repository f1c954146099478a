#include "harness/build/sanitizer.hpp"

#include "harness/launch/elf.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view report_prefix = ".sanitizer-report";

// The compiler records these, in this order, in each object file.
std::string marker_flags(std::span<const Sanitizer> sanitizers) {
    std::string flags = "-fsanitize=";
    for (const Sanitizer sanitizer : sanitizers) {
        flags.append(name_of(sanitizer)).append(",");
    }
    flags.back() = ' ';
    return flags + "-fno-sanitize-recover=all";
}

constexpr const char* diagnosis_variable = "USBOX_DIAGNOSIS";

// Goes before each source of a diagnosis, and says how much of stdout is unsent at each report and at
// SIGTERM. It includes nothing and takes no ordinary name, so that the source means what it did, in any
// dialect.
constexpr const char* probe_name = "probe.h";
constexpr std::string_view probe = R"(#ifndef __ASSEMBLER__
#ifdef __cplusplus
extern "C" {
#endif
extern void *__usbox_stdout __asm__("stdout");
extern unsigned long __usbox_pending(void *) __asm__("__fpending");
extern int __usbox_print(int, const char *, ...) __asm__("dprintf");
extern void *__usbox_signal(int, void (*)(int)) __asm__("ssignal");
extern void __usbox_exit(int) __asm__("_exit");
__attribute__((weak, no_sanitize("address", "undefined"))) void __asan_on_error(void) {
    __usbox_print(2, "\n==unsent: %lu\n", __usbox_pending(__usbox_stdout));
}
__attribute__((weak)) void __ubsan_on_report(void) { __asan_on_error(); }
static void __usbox_stop(int __signal) { __asan_on_error(); __usbox_exit(128 + __signal); }
__attribute__((constructor)) static void __usbox_start(void) { __usbox_signal(15, __usbox_stop); }
#ifdef __cplusplus
}
#endif
#endif
)";

// Shared runtimes and gold more than halve the cost of linking. The checks that are dropped find what seldom
// explains a failure, and those that recover must not hide a later crash.
std::string diagnosis_flags(bool is_clang, bool has_gold) {
    std::string flags = "-fno-sanitize=alignment,nonnull-attribute,pointer-overflow,vptr,bool,enum "
                        "-fsanitize-recover=signed-integer-overflow,shift,vla-bound "
                        "-g1 -w -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS";
    if (is_clang) {
        flags += " -Qunused-arguments";
    }
    if (has_gold) {
        flags += " -fuse-ld=gold";
    }
    return flags;
}

// GCC's two shared runtimes disagree about where reports go. Clang's is static already.
// -O0, because an optimiser may remove the very leak or overflow that is to be found.
std::string stand_in_script(std::span<const Sanitizer> sanitizers, bool is_clang, bool has_gold) {
    return fmt::format(
        R"(#!/bin/sh
PATH=${{PATH#*:}}
[ "${variable}" ] || exec "${{0##*/}}" "$@" {common} -g{runtimes}
for word do
    shift
    case $word in -static | -s) ;; *) set -- "$@" "$word" ;; esac
done
exec "${{0##*/}}" "$@" {common} {diagnosis} -include "${{0%/*}}/{probe}"
)",
        fmt::arg("variable", diagnosis_variable),
        fmt::arg("common", marker_flags(sanitizers) + " -frecord-gcc-switches -O0 -fno-omit-frame-pointer"),
        fmt::arg("runtimes", is_clang ? "" : " -static-libasan -static-libubsan"),
        fmt::arg("diagnosis", diagnosis_flags(is_clang, has_gold)), fmt::arg("probe", probe_name));
}

} // namespace

void write_compiler_stand_ins(const fs::path& folder, std::string_view path,
                              std::span<const Sanitizer> sanitizers) {
    static const Pattern compiler(R"(\A([a-z0-9_]+-)*(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?\z)");
    os::replace_file(folder / probe_name, probe);
    fs::permissions(folder / probe_name, static_cast<fs::perms>(0644));
    for (const fs::path bin : os::split(path, ':')) {
        for (const std::string& name : os::list_directory(bin)) {
            if (!compiler.found_in(name) || fs::exists(folder / name)) {
                continue;
            }
            std::error_code missing;
            const bool is_clang =
                fs::canonical(bin / name, missing).filename().native().find("clang") != std::string::npos;
            os::replace_file(folder / name,
                             stand_in_script(sanitizers, is_clang, fs::exists(bin / "ld.gold", missing)));
            fs::permissions(folder / name, static_cast<fs::perms>(0755));
        }
    }
}

void require_instrumented(std::span<const Placement> made, std::span<const Sanitizer> sanitizers) {
    bool found_a_program = false;
    for (const Placement& file : made) {
        const os::Contents contents =
            file.kind != Placement::Kind::folder ? os::Contents::of(file.source) : os::Contents();
        const auto holds = [&](std::string_view text) {
            return contents.bytes().find(text) != std::string_view::npos;
        };
        // An assembler leaves no such signature, and has nothing to instrument.
        if (const auto elf = read_elf(contents.bytes());
            elf && (elf->is_program || holds("GCC: (") || holds("clang version "))) {
            found_a_program = found_a_program || elf->is_program;
            if (!holds(marker_flags(sanitizers))) {
                throw std::runtime_error(
                    fmt::format("{} came out without sanitizers; the build must call the compiler by a "
                                "bare name such as cc or g++",
                                quote(file.name.native())));
            }
        }
    }
    if (!found_a_program) {
        throw std::runtime_error("sanitize is set, but the build made no program");
    }
}

void add_sanitizer_options(std::vector<std::string>& environment, const Limits& limits,
                           const std::string& temporary) {
    // Freed memory is held back to catch its use, and must not be what crosses the memory limit.
    const Bytes quarantine =
        std::min(Bytes{limits.memory.value_or(mebibytes(1024)).count / 16}, mebibytes(64));
    const std::string address = fmt::format(
        "detect_leaks=1:allocator_may_return_null=1:quarantine_size_mb={}", quarantine.count >> 20);
    for (const auto& [name, defaults] : {std::pair<std::string, std::string>("ASAN_OPTIONS=", address),
                                         {"UBSAN_OPTIONS=", "print_stacktrace=1"}}) {
        auto variable = std::ranges::find_if(
            environment, [&start = name](const std::string& text) { return text.starts_with(start); });
        if (variable == environment.end()) {
            variable = environment.insert(variable, name);
        }
        // Of two settings, the later wins.
        *variable = fmt::format("{}{}:{}:color=never:log_path='{}/{}'", name, defaults,
                                variable->substr(name.size()), temporary, report_prefix);
    }
}

Environment::value_type diagnosis_build_variable() {
    return {diagnosis_variable, Template("1")};
}

Environment diagnosis_run_environment(bool with_symbols) {
    const std::string common = fmt::format("symbolize={:d}:print_summary=0", with_symbols);
    // Leaks and mismatched frees do not make a test fail, and the handlers give an abort its stack.
    const std::string address = ":detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
                                ":handle_abort=1:handle_sigill=1:print_legend=0:verify_asan_link_order=0";
    return {{"ASAN_OPTIONS", Template(common + address)}, {"UBSAN_OPTIONS", Template(common)}};
}

bool left_output_in_buffer(std::string_view errors) {
    constexpr std::string_view mark = "\n==unsent: ";
    const std::size_t at = errors.rfind(mark);
    return at != std::string_view::npos && os::leading_number(errors.substr(at + mark.size())) > 0;
}

std::optional<std::string> take_sanitizer_report(const Scratch& scratch) {
    constexpr std::size_t most = std::size_t{1} << 20;
    static const Pattern finding(R"(ERROR: \w+Sanitizer: |: runtime error: )");
    static const Pattern breakdown(
        R"((LeakSanitizer has encountered a fatal error|Shadow memory range interleaves|ReserveShadowMemoryRange failed))");
    std::vector<std::string> names = os::list_directory(scratch.temporary());
    std::ranges::sort(names);
    std::optional<std::string> report;
    std::optional<std::string> failure;
    for (const std::string& name : names) {
        if (const os::Fd file = name.starts_with(report_prefix)
                                    ? os::open_regular_beneath(scratch.temporary(), name)
                                    : os::Fd()) {
            const os::Contents contents(file);
            const std::string_view text = contents.bytes().substr(0, most);
            if (!report && finding.found_in(text)) {
                report = text;
            }
            failure = failure ? failure : breakdown.capture(text);
            ::unlinkat(scratch.temporary().get(), name.c_str(), 0);
        }
    }
    if (failure && !report) {
        throw std::runtime_error("the sanitizer could not work here: " + *failure);
    }
    return report;
}

std::string_view finding_of(std::string_view report) {
    for (const std::string_view mark : {": runtime error: ", "SUMMARY: ", "ERROR: "}) {
        if (const auto at = report.find(mark); at != std::string_view::npos) {
            std::string_view rest =
                report.substr(mark.starts_with(':') ? report.rfind('\n', at) + 1 : at + mark.size());
            return os::take_field(rest, '\n');
        }
    }
    return {};
}

} // namespace usbox
