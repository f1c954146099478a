// What must hold for any class, in any layout.

#include "harness/course/table.hpp"
#include "tests/unit/class_generator.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

constexpr unsigned class_count = 600;

// Calls `check(generated, graded)` for each class that has no mistake in its tables.
template <typename Check>
void for_each_sound_class(Check check) {
    for (unsigned seed = 0; seed < class_count && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const GeneratedClass generated = generate_class(seed);
        if (!generated.bad_override) {
            const PaperGrades graded = grade_on_paper(generated.download, generated.terms);
            ASSERT_EQ(graded.error, "");
            check(generated, graded);
        }
    }
}

// Canvas has a row of points above the students.
std::size_t row_of(const Table& gradebook, const GeneratedClass& generated, std::size_t student) {
    return gradebook.rows().size() - generated.students.size() + student;
}

TEST(GeneratedClasses, EachGradeInTheGradebookIsItsOwnStudentsWithTheirOverrides) {
    for_each_sound_class([](const GeneratedClass& generated, const PaperGrades& graded) {
        const Table after("after", graded.gradebook);
        for (std::size_t index = 0; index < generated.students.size(); ++index) {
            const GeneratedStudent& student = generated.students[index];
            const bool is_filled = student.grade && student.cell != "EX";
            EXPECT_EQ(after.rows()[row_of(after, generated, index)][generated.grade_column].text,
                      is_filled ? fmt::format("{}", *student.grade) : student.cell)
                << student.name << "\n"
                << graded.said();
        }
    });
}

TEST(GeneratedClasses, NothingOfTheInstructorsIsLost) {
    for_each_sound_class([](const GeneratedClass& generated, const PaperGrades& graded) {
        std::map<std::size_t, std::string> cells_before;
        const Table after("after", graded.gradebook);
        for (std::size_t index = 0; index < generated.students.size(); ++index) {
            const GeneratedStudent& student = generated.students[index];
            cells_before[row_of(after, generated, index)] = student.cell;
            if (student.grade && student.cell == "3.5") {
                EXPECT_THAT(graded.said(), HasSubstr(student.gradebook_id + " (was 3.5, now "));
            }
        }
        EXPECT_EQ(after.with_cells(generated.grade_column, cells_before),
                  generated.terms.gradebook.value().bytes);
    });
}

TEST(GeneratedClasses, AnOverrideThatCannotTakeEffectIsRefusedWithItsRow) {
    std::size_t refused = 0;
    for (unsigned seed = 0; seed < class_count; ++seed) {
        const GeneratedClass generated = generate_class(seed);
        if (generated.bad_override) {
            ASSERT_THAT(grade_on_paper(generated.download, generated.terms).error,
                        HasSubstr(fmt::format("overrides.csv:{}:", *generated.bad_override)))
                << "seed " << seed;
            ++refused;
        }
    }
    EXPECT_GT(refused, class_count / 16);
}

} // namespace
} // namespace usbox::testing
