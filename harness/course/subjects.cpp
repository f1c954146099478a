#include "harness/course/subjects.hpp"

#include "harness/course/identity.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

bool is_only_a_row(const Student& student) {
    return student.keys.empty() && !student.group;
}

} // namespace

Subjects::Subjects(const Enrolment& enrolment, const Gradebook* gradebook)
    : class_(enrolment), gradebook_(gradebook) {
    for (std::size_t index = 0; index < class_.students.size(); ++index) {
        const Student& student = class_.students[index];
        for (const std::string& key : student.keys) {
            students_.add_id(key, index);
        }
        for (const std::string& key : student.gradebook_keys) {
            students_.add_id(key, index);
        }
        students_.add_name(student.name, index);
        known_ids_.push_back(student.id);
    }
    for (std::size_t index = 0; index < class_.groups.size(); ++index) {
        groups_.add_id(class_.groups[index].name, index);
        groups_.add_id("group " + class_.groups[index].name, index);
        if (const std::optional<std::size_t> upload = class_.groups[index].submission) {
            groups_.add_id(class_.handins[*upload].origin.id, index);
        }
        known_ids_.push_back(class_.groups[index].name);
    }
}

Subject Subjects::find(std::string_view id, std::string_view name) const {
    Directory::Places students = students_.with_id(id);
    const std::optional<std::size_t> group = only_one(groups_.with_id(id));
    if (group) {
        std::erase_if(students, [&](std::size_t student) { return is_only_a_row(class_.students[student]); });
    }
    if (students.size() > 1 && !name.empty()) {
        const auto named = std::ranges::find_first_of(students, students_.called(name));
        if (named != students.end()) {
            students = {*named};
        }
    }

    if (students.size() > 1) {
        return {.fault = fmt::format(
                    "the id {} is both {}'s and {}'s; use another of their ids, or add a name column",
                    quote(id), label(*students.begin()), label(*students.rbegin()))};
    }
    if (const std::optional<std::size_t> student = only_one(students)) {
        if (std::string fault = fault_in_name(id, name, *student); !fault.empty()) {
            return {.fault = std::move(fault)};
        }
        return {.student = student, .hides_a_group = group.has_value()};
    }
    if (group) {
        return {.group = group};
    }
    return {.fault = fmt::format("no submission, roster line or gradebook row has the id {}{}", quote(id),
                                 suggestion(id, known_ids_))};
}

std::string Subjects::id_of(const Subject& subject) const {
    if (subject.student) {
        return class_.students[*subject.student].id;
    }
    if (!subject.group) {
        return {};
    }
    const Group& group = class_.groups[*subject.group];
    const std::string& id = group.submission ? class_.handins[*group.submission].origin.id : group.name;
    return find(id, "").group == subject.group ? id : "group " + group.name;
}

std::string Subjects::label(std::size_t student) const {
    const Student& one = class_.students[student];
    return quote(one.name.empty() ? one.id : one.name);
}

std::string Subjects::fault_in_name(std::string_view id, std::string_view name, std::size_t student) const {
    const std::optional<std::size_t> row = class_.students[student].gradebook_row;
    std::string known = class_.students[student].name;
    if (row && !gradebook_->rows()[*row].name.empty()) {
        known = gradebook_->rows()[*row].name;
    }
    // The blank marks have the name that reports show, which need not be the gradebook's.
    const bool is_as_shown = name == class_.students[student].name;
    if (known.empty() || is_as_shown || letters_key(known) == letters_key(name)) {
        return {};
    }
    if (!students_.is_anothers(name, student) && could_be_one_person(name, known)) {
        return {};
    }
    return fmt::format("the id {} is {}'s, not {}'s; correct it, or empty the name", quote(id), quote(known),
                       quote(name));
}

std::string repeated_id(std::string_view id, std::string_view first_id, Mark first) {
    return fmt::format("the id {} is repeated; it is first on line {}, as {}", quote(id), first.line + 1,
                       quote(first_id));
}

} // namespace usbox
