#pragma once

// What the harness has to say about a submission, beside the results of its tests.

#include "harness/model/names.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace usbox {

struct Finding {
    enum class Kind : std::uint8_t {
        files,
        identity,
        lateness,
        group,
        ruling,
        suite,
        harness,
        promise,
        marks,
        other,
        // These two are doubts. Scoring makes each hold the grade, or drops it.
        unexplained, // Such as unused work. It holds a zero or a failed build.
        guess        // One of several readings was taken. It holds all but full marks.
    };
    friend constexpr auto names_of(Kind /*tag*/) -> std::array<std::string_view, 12> {
        return {"files",   "identity", "lateness", "group", "ruling",      "suite",
                "harness", "promise",  "marks",    "other", "unexplained", "guess"};
    }
    // Staff see everything.
    enum class Audience : std::uint8_t { staff, student };
    friend constexpr auto names_of(Audience /*tag*/) -> std::array<std::string_view, 2> {
        return {"staff", "student"};
    }

    Kind kind = Kind::other;
    Audience audience = Audience::staff;
    bool holds_grade = false; // The grade stays blank until staff have looked.
    std::string text;         // One line of visible text.

    [[nodiscard]] bool is_doubt() const { return kind == Kind::unexplained || kind == Kind::guess; }
    bool operator==(const Finding&) const = default;
};

// In the order in which they were made. Adding the same finding again changes nothing.
class Findings {
public:
    void add(Finding finding);
    void add(const Findings& others);
    // Adds one that leaves the grade alone.
    void note(Finding::Kind kind, std::string text, Finding::Audience audience = Finding::Audience::staff);
    // The same, for the student to read too. Its text must hold nothing of a hidden test.
    void tell(Finding::Kind kind, std::string text);
    // Adds one that holds the grade for review.
    void hold(Finding::Kind kind, std::string text, Finding::Audience audience = Finding::Audience::staff);
    // Removes those that hold the grade, because staff have ruled on it.
    void release();

    [[nodiscard]] bool holds_grade() const;
    [[nodiscard]] Findings for_student() const;
    [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

    // The texts of those that hold the grade, of the others, and of both in that order.
    [[nodiscard]] std::vector<std::string> reviews() const;
    [[nodiscard]] std::vector<std::string> notes() const;
    [[nodiscard]] std::vector<std::string> texts() const;

private:
    std::vector<Finding> findings_;
};

} // namespace usbox
