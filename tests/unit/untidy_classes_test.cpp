// Classes of untidy work, in every layout, through every rule from the download to the gradebook.

#include "harness/course/table.hpp"
#include "harness/text/strings.hpp"
#include "tests/unit/untidy_work.hpp"
#include "tests/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

struct Reviews {
    std::size_t programs = 0;
    std::size_t held = 0;
};

// Of the right programs.
struct Tally {
    Reviews misnamed; // Only staff may say that such a file is the one that the suite asks for.
    Reviews others;
};

unsigned class_count() {
    const char* asked =
        std::getenv("USBOX_TEST_CLASSES"); // NOLINT(concurrency-mt-unsafe): no thread sets one
    return asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : 240;
}

std::string describe(const GeneratedClass& generated, const PaperGrades& graded) {
    std::string text;
    for (const auto& [path, contents] : generated.download) {
        text += fmt::format("{}: {}\n", path, visible_line(contents));
    }
    return text + graded.said();
}

bool is_in_review(const PaperGrades& graded, const GeneratedStudent& student) {
    return std::ranges::any_of(graded.report.sheets, [&](const Sheet& sheet) {
        const bool is_theirs = sheet.id == student.download_id || sheet.id == student.gradebook_id;
        return is_theirs && !sheet.grade.score && sheet.findings.holds_grade();
    });
}

void check_class(const GeneratedClass& generated, const Suite& suite, Tally& tally) {
    const auto judge = [&](RawSubmission raw, const Files& download) {
        return judge_with_paper_toolchain(suite, std::move(raw), download);
    };
    const PaperGrades graded = grade_on_paper(generated.download, generated.terms, judge, suite);
    if (generated.bad_override) {
        ASSERT_THAT(graded.error, HasSubstr(fmt::format("overrides.csv:{}:", *generated.bad_override)));
        return;
    }
    ASSERT_EQ(graded.error, "") << describe(generated, graded);

    const Table gradebook("gradebook", graded.gradebook);
    const std::size_t first_row = gradebook.rows().size() - generated.students.size();
    for (std::size_t index = 0; index < generated.students.size(); ++index) {
        const GeneratedStudent& student = generated.students[index];
        const bool is_held = is_in_review(graded, student);
        const bool is_filled = student.grade && student.cell != "EX" && !is_held;
        ASSERT_EQ(gradebook.rows()[first_row + index][generated.grade_column].text,
                  is_filled ? fmt::format("{}", *student.grade) : student.cell)
            << student.name << "\n"
            << describe(generated, graded);

        // Only a right program has 8 or more, be it late or on time.
        if (student.grade >= 8) {
            Reviews& reviews = student.is_misnamed ? tally.misnamed : tally.others;
            ++reviews.programs;
            reviews.held += is_held ? 1 : 0;
        }
    }
}

// USBOX_TEST_CLASSES asks for more classes.
TEST(UntidyClasses, EachStudentHasTheGradeOfTheirOwnProgramOrAReview) {
    Tally tally;
    for (unsigned seed = 0; seed < class_count() && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const Assignment& assignment = assignments.at(seed / names<Layout>.size() % assignments.size());
        const auto make_work = [&](std::mt19937& random, bool is_flat) {
            return make_untidy_work(assignment, random, is_flat);
        };
        check_class(generate_class(seed, make_work), suite_for(assignment), tally);
    }
    fmt::print("Right programs in review: {} of {} that were misnamed, and {} of {} others\n",
               tally.misnamed.held, tally.misnamed.programs, tally.others.held, tally.others.programs);
    EXPECT_LT(20 * tally.others.held, tally.others.programs);
}

} // namespace
} // namespace usbox::testing
