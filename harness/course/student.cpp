#include "harness/course/student.hpp"

namespace usbox {

std::vector<std::size_t> Enrolment::submissions_of(const Group& group) const {
    std::vector<std::size_t> submissions;
    if (group.submission) {
        submissions.push_back(*group.submission);
    }
    for (const std::size_t member : group.members) {
        if (const std::optional<std::size_t>& own = students[member].submission) {
            submissions.push_back(*own);
        }
    }
    return submissions;
}

} // namespace usbox
