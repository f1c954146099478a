#pragma once

// Finds the tests that may be at fault themselves, when no reference has checked the suite. One is suspect
// if, in the whole class or among its strong students:
// - nobody passes it, and most fail it alike, or with one complaint about output that ends in one result; or
// - nine in ten give it the very same wrong answer. Whoever passes may share the mistake of its author.
// The strong pass every test that more than a fifth of the class passes. A test that nobody's work builds for
// is suspect too, even in a class of one, if a compiler points at a line of one of the suite's `own_files`.

#include "harness/model/result.hpp"

#include <span>
#include <string>
#include <vector>

namespace usbox {

struct SuspectTest {
    const TestResult* example = nullptr; // Of the usual failure.
    std::size_t alike = 0;
    std::size_t failures = 0;
    std::size_t passes = 0;
    bool is_among_the_strong = false;
};

// In suite order.
std::vector<SuspectTest> find_suspect_tests(std::span<const Sheet> sheets,
                                            std::span<const std::string> own_files = {});

// Notes each suspect entry, and holds every grade for review. An extra test holds none, and a penalty test
// only if the whole class fails it.
void hold_if_suspect(Report& report, std::span<const std::string> own_files);

} // namespace usbox
