#pragma once

// How feedback goes back through an LMS. Nobody's may reach someone else, so whoever is in doubt is left out
// and listed:
// - Moodle goes by the participant's number in a folder's name, and by nothing else. That number comes from
//   the worksheet. The download's own serves only where nothing suggests teams, for teams are numbered apart.
// - Brightspace goes by the download's own folder. A group's folder may be shown to the whole group, so it
//   gets nothing that is personal.
// - A grade that needs review does not go back.

#include "harness/course/gradebook.hpp"
#include "harness/course/student.hpp"
#include "harness/model/result.hpp"

#include <map>
#include <string>
#include <string_view>

namespace usbox {

// Gives sheets their `lms_folder`. `student_sheets` has the sheet of each student who has one.
void address_feedback(const Enrolment& enrolment, const Gradebook* gradebook,
                      const std::map<std::size_t, std::size_t>& student_sheets, Report& report);

// Whether a name in a Moodle download is written as people's are, and not as most teams' are.
bool reads_as_a_person(std::string_view name);

// For Moodle's worksheet, which takes it as HTML. The sheet must have a score.
std::string worksheet_comment(const Sheet& sheet);
// Whether a comment in the worksheet is one of those, with nothing added to it.
bool is_worksheet_comment(std::string_view text);

} // namespace usbox
