#include "harness/workflow/class_terms.hpp"

#include "harness/course/class_times.hpp"
#include "harness/intake/time_zone.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/graded_files.hpp"
#include "harness/workflow/zoned_times.hpp"

namespace usbox {
namespace {

std::optional<TableFile> read_table(const std::optional<std::string>& file) {
    if (!file) {
        return std::nullopt;
    }
    return TableFile::read(*file);
}

std::vector<std::string> files_built_with_submissions(const Suite& suite) {
    std::vector<std::string> names;
    for (const Program& program : suite.programs) {
        if (program.wanted.empty()) {
            continue;
        }
        for (const auto* files : {&program.sources, &program.files}) {
            for (const Placement& file : *files) {
                names.push_back(visible_line(file.name.filename().native()));
            }
        }
    }
    return names;
}

// Gradescope has marking by hand of its own, so there the score is the tests' alone.
std::vector<ManualEntry> manual_entries_for(const GradeRequest& request, const Suite& suite) {
    if (request.gradescope && !request.marks) {
        return {};
    }
    std::vector<ManualEntry> entries;
    for (const Entry& entry : suite.entries) {
        if (entry.is_manual) {
            entries.push_back({.name = entry.name, .most = entry.points.value_or(Points{.numerator = 1})});
        }
    }
    return entries;
}

} // namespace

Terms terms_for(const GradeRequest& request, const Suite& suite, bool is_a_package,
                const std::optional<GradescopeTimes>& times) {
    const bool is_checked = suite.has_reference || is_a_package;
    Terms terms{.due = times ? times->due : suite.due,
                .late = suite.late,
                .is_all_on_time = request.all_on_time,
                .holds_if_suspect = !is_checked && !request.trust_suite,
                .has_starter = find_starter(suite, request.starter).has_value(),
                .own_files = files_built_with_submissions(suite),
                .roster = read_table(request.roster),
                .overrides = read_table(request.overrides),
                .manual_entries = manual_entries_for(request, suite),
                .marks = read_table(request.marks),
                .gradebook = read_table(request.gradebook),
                .gradebook_column = request.gradebook_column,
                .gradebook_scale = request.gradebook_scale};
    if (terms.overrides) {
        terms.zoned_times = zoned_times_in(*terms.overrides, host_time_zone);
    }
    return terms;
}

void check_late_policy(const GradeRequest& request, const Terms& terms, const Enrolment& enrolment) {
    const bool grades_a_class = !request.single && !request.only && !request.list && !request.replay;
    if (grades_a_class && late_policy_reaches_nobody(terms, enrolment)) {
        throw UsageError(
            "the late policy can apply to nobody, since no submission has a time; give the times "
            "in the column submitted of --overrides, or in Moodle's worksheet as --gradebook, or "
            "add --all-on-time if nobody was late");
    }
}

} // namespace usbox
