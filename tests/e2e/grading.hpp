#pragma once

// A small assignment, for the tests that grade a class.

#include "tests/e2e/harness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {

// Each submission is a shell script, main.sh, that should print 1 and then 2.
inline constexpr const char* suite = R"(name: hw
programs: {student: {submission: [main.sh], build: '', run: sh main.sh}}
defaults: {program: student}
tests:
- {name: one, args: [1], expect: {stdout: 1}, points: 4}
- {name: two, args: [2], expect: {stdout: 2}, points: 6}
)";
inline constexpr const char* right = "echo $1";
inline constexpr const char* half = "echo 1";

class Grading : public HarnessTest {
protected:
    Grading() { files.write("hw.yaml", suite); }

    [[nodiscard]] Finished grade(const std::string& download, const Words& options = {}) const {
        return harness(Words{"grade", "hw.yaml", download, "--out", "out"} + options);
    }
    void shell(const std::string& script) const {
        ASSERT_TRUE(exits(start({"sh", "-ec", script}).wait(), 0));
    }

    // "ID=SCORE" for each student, with ? for a blank grade.
    static std::string scores(const Finished& finished) {
        Words pairs;
        for (const Student& student : finished.students) {
            pairs.push_back(
                fmt::format("{}={}", student.id, student.score ? fmt::format("{}", *student.score) : "?"));
        }
        return fmt::format("{}", fmt::join(pairs, " "));
    }
    static std::string notes(const Finished& finished, const std::string& id) {
        const auto student = std::ranges::find(finished.students, id, &Student::id);
        return student != finished.students.end() ? student->notes : "no such student\n" + finished.err;
    }
};

class Packed : public Grading {
protected:
    void SetUp() override {
        SKIP_WITHOUT("/usr/bin/bsdtar");
        Grading::SetUp();
    }
};

} // namespace usbox::testing
