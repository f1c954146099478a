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

} // namespace

void write_compiler_stand_ins(const fs::path& folder, std::string_view path,
                              std::span<const Sanitizer> sanitizers) {
    static const Pattern compiler(R"(\A([a-z0-9_]+-)*(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?\z)");
    for (const fs::path bin : os::split(path, ':')) {
        for (const std::string& name : os::list_directory(bin)) {
            if (!compiler.found_in(name) || fs::exists(folder / name)) {
                continue;
            }
            // GCC's two shared runtimes disagree about where reports go. Clang's is static already.
            // -O0, because an optimiser may remove the very leak or overflow that is to be found.
            std::error_code missing;
            const bool clang =
                fs::canonical(bin / name, missing).filename().native().find("clang") != std::string::npos;
            const std::string script =
                fmt::format("#!/bin/sh\nPATH=${{PATH#*:}}\nexec \"${{0##*/}}\" \"$@\" {} "
                            "-frecord-gcc-switches -g -O0 -fno-omit-frame-pointer{}\n",
                            marker_flags(sanitizers), clang ? "" : " -static-libasan -static-libubsan");
            os::replace_file(folder / name, script);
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
