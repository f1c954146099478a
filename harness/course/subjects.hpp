#pragma once

// Whom a row of the overrides or the marks is about.
// - A student can be named by any of their ids. An id that is two students' needs the name beside it.
// - A group is named by its name or its own upload's id, or by "group NAME" where that is also a student's
// id.

#include "harness/course/directory.hpp"
#include "harness/course/gradebook.hpp"
#include "harness/course/student.hpp"

#include <optional>
#include <string>
#include <vector>

namespace usbox {

// Has a student or a group, or else a fault.
struct Subject {
    std::optional<std::size_t> student;
    std::optional<std::size_t> group;
    bool hides_a_group = false; // The student's id is also a group's name.
    std::string fault;
};

class Subjects {
public:
    // `gradebook` may be null. Both must outlive this.
    Subjects(const Enrolment& enrolment, const Gradebook* gradebook);

    [[nodiscard]] Subject find(std::string_view id, std::string_view name) const;
    // The id by which reports name a subject. Empty for one with a fault.
    [[nodiscard]] std::string id_of(const Subject& subject) const;

private:
    [[nodiscard]] std::string label(std::size_t student) const;
    // Why a name cannot be that student's. Empty if it can.
    [[nodiscard]] std::string fault_in_name(std::string_view id, std::string_view name,
                                            std::size_t student) const;

    const Enrolment& class_;
    const Gradebook* gradebook_;
    Directory students_;
    Directory groups_;
    std::vector<std::string_view> known_ids_;
};

// The words for a row about someone whom an earlier one has named.
std::string repeated_id(std::string_view id, std::string_view first_id, Mark first);

} // namespace usbox
