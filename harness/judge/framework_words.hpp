#pragma once

// How to read what pytest, unittest, GoogleTest and JUnit say. framework_hooks.hpp has how to steer them.

#include "harness/judge/unit_report.hpp"

namespace usbox {

// What a reported case stands for. Frameworks report a failure outside any test as a case of its own.
enum class CaseKind : std::uint8_t {
    test,
    set_up,    // A failed import or set-up, which keeps tests from running.
    tear_down, // Any other failure outside a test.
};
CaseKind kind_of(const UnitCase& unit);
inline bool is_outside(const UnitCase& unit) {
    return kind_of(unit) != CaseKind::test;
}

// Its message, or for a failed import the exception, which Python's frameworks leave to the details.
std::string message_of(const UnitCase& unit);

// The part of a case's group that a framework loads at once: a Python module, without its classes.
std::string_view module_of(std::string_view group);

// A traceback without the frames of the framework and of the runtime beneath it.
std::string without_framework_frames(std::string_view text);

// What a run printed, without those frames, and without the lines that its report's `cases` hold.
std::string without_tracebacks(std::string_view printed, std::span<const UnitCase> cases);

} // namespace usbox
