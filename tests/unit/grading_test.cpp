#include "harness/course/gradebook_column.hpp"
#include "harness/course/identity.hpp"
#include "harness/workflow/output_folder.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

PaperGrades grade_42(const std::string& bytes, const std::optional<std::string>& column = {},
                     bool scales = false) {
    Suite suite = paper_suite();
    suite.name = "HW 1";
    const Terms terms{.gradebook = TableFile{.name = "book.csv", .bytes = bytes},
                      .gradebook_column = column,
                      .gradebook_scale = scales};
    return grade_on_paper({{"42/main.sh", "7.5"}}, terms, judge_by_text, suite);
}

// The gradebook with 7.5 out of 10 for the student 42, or else the error.
std::string filled(const std::string& bytes, const std::optional<std::string>& column = {},
                   bool scales = false) {
    const PaperGrades graded = grade_42(bytes, column, scales);
    return graded.gradebook + graded.error;
}

// `export_text` has a @ where the grade belongs. It is scaled if the export says its points possible.
void expect_filled(std::string export_text, const std::string& grade, bool says_possible,
                   const std::optional<std::string>& column = {}) {
    const std::size_t place = export_text.find('@');
    const std::string expected = std::string(export_text).replace(place, 1, grade);
    EXPECT_EQ(filled(export_text.erase(place, 1), column, says_possible), expected);
}

TEST(Tables, DamagedUtf16IsRefused) {
    EXPECT_THROW(Table("t.csv", "\xff\xfe,,}"), InputError);
}

TEST(Tables, CommasInTheCellsDoNotHideAnotherSeparator) {
    EXPECT_EQ(Table("t", "id\tnote\n1\ta, b, c, d\n2\te, f, g, h\n").separator(), '\t');
    EXPECT_EQ(Table("t", "CS 1, Fall\nid;score\n1;3,5\n2;4,5\n").separator(), ';');
    EXPECT_EQ(Table("t", "id,note\n1,a; b; c; d\n2,e; f; g; h\n").separator(), ',');
}

TEST(Ids, AreTheSameHoweverASpreadsheetSpellsThem) {
    for (const char* spelling : {"#101", "00101", "101.0"}) {
        EXPECT_EQ(id_key(spelling), "101");
    }
    EXPECT_NE(id_key("101.5"), "101");
    EXPECT_NE(id_key("a.0"), "a");
}

TEST(Gradebook, FillsOneCellOfEachLmsExport) {
    expect_filled("Student,ID,SIS User ID,Quiz (1),HW 1 (2)\n,,,Manual Posting,\n    Points "
                  "Possible,,,5.00,10.00\n\"L, A\",42,8,42,@\nB,7,9,,3\n",
                  "7.5", true);
    expect_filled(
        "\xef\xbb\xbfIdentifier,\"Full name\",Grade,\"Maximum Grade\"\r\n\"Participant 42\",A,@,10.00\r\n",
        "7.5", true);
    expect_filled("ID,Name,Bewertung,Bestwertung\nTeilnehmer/in42,A,@,\"10,00\"\n", "\"7,5\"", true,
                  "Bewertung");
    expect_filled("\"Last Name\"\t\"Username\"\t\"Total [Total Pts: up to 9 Score] |1\"\t\"Lab [Total Pts: "
                  "10 Score] |2\"\nL\t42\t\t@",
                  "7.5", true);
    expect_filled("OrgDefinedId,Username,HW 1 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line "
                  "Indicator\n#0042,#al,@,#\n",
                  "7.5", true);
}

TEST(Gradebook, KeepsTheFileAsASpreadsheetSavedIt) {
    expect_filled("sep=;\r\nGrades, spring;;\r\n\r\nID;Name;Score\r\n;;\r\n 42 ;Ren\xe9;@\r\n", "7,5", false);
    expect_filled("id,name,score\r42,\"two\nlines \"\"q\"\"\",@\r", "7.5", false);
    EXPECT_EQ(filled("id,name,note,score\n42,A\n"), "id,name,note,score\n42,A,,7.5\n");
    const auto utf16 = [](std::string_view text) {
        std::string bytes = "\xff\xfe";
        std::ranges::for_each(text, [&](char character) { bytes += {character, '\0'}; });
        return bytes;
    };
    EXPECT_EQ(filled(utf16("id\tscore\r\n42\t\"\"\r\n")), utf16("id\tscore\r\n42\t\"7.5\"\r\n"));
}

TEST(Gradebook, AsksWhereItIsNotSure) {
    EXPECT_THAT(filled("ID,A (1),B (2)\n42,,\n"),
                HasSubstr(R"x(choose one with --gradebook-column: "A (1)", "B (2)")x"));
    EXPECT_THAT(filled("ID,A (1)\n42,\n", "C"), HasSubstr("no column is called \"C\""));
    EXPECT_THAT(filled("ID,Score\n7,42\n"), HasSubstr("--roster"));
    EXPECT_THAT(filled("ID,Score\n42,\n042,\n"),
                HasSubstr("book.csv:3:1: error: the id \"042\" is repeated"));
    EXPECT_THAT(filled("ID,Score\n42,\"\n"), HasSubstr("book.csv:2:4: error: a quote opens"));
    EXPECT_THAT(filled(std::string("PK\3\4\0", 5)), HasSubstr("save it as CSV"));
}

TEST(Gradebook, AGuessedColumnIsRefusedIfItCouldBeAnotherAssignments) {
    EXPECT_THAT(filled("ID,Midterm (1)\n42,\n7,9\n"), HasSubstr("add --gradebook-column=Midterm"));
    EXPECT_THAT(filled("ID,Homework 2 (1)\n42,\n"), HasSubstr("has another number"));
    expect_filled("ID,Homework 01 (1)\n42,@\n", "7.5", false);
    expect_filled("ID,Midterm (1)\n42,@\n7,9\n", "7.5", false, "Midterm");
}

TEST(Gradebook, NumbersInATitleAreNotRunTogether) {
    const auto column = [](const std::string& header) {
        return find_grade_column(Table("t", header), {}, {}, "Lab 1.1").index;
    };
    EXPECT_EQ(column("ID,Lab 11 (51),Lab 1 (1),lab 1-1 (50)\n"), 3);
    EXPECT_THROW(column("ID,Lab 11 (51),Lab 1.1 Loops (50)\n"), InputError);
}

TEST(Gradebook, WordsStayAndAReplacedGradeIsListed) {
    for (const std::string word : {"EX", "Excused", "incomplete", "?", "*"}) {
        EXPECT_EQ(filled("ID,Score\n42," + word), "ID,Score\n42," + word);
    }
    for (const std::string placeholder : {"-", "Needs Grading", "Needs Grading(8.00)"}) {
        EXPECT_EQ(filled("ID,Score\n42," + placeholder), "ID,Score\n42,7.5");
    }
    EXPECT_THAT(grade_42("ID,Score\n42,9.00").said(), HasSubstr("42 (was 9.00, now 7.5)"));
    EXPECT_THAT(grade_42("ID,Score\n42,7.50").said(), Not(HasSubstr("replaced")));
}

TEST(Gradebook, ThousandsAreNotTakenForDecimals) {
    expect_filled("Username\tHW 1 [Total Pts: 1 000 Score] |7\n42\t@", "750", true);
    expect_filled("Username\tHW 1 [Total Pts: 1,000 Score] |7\n42\t@", "750", true);
    expect_filled("Student,ID,HW 1 (2)\nPoints Possible,,\"1,000.00\"\nA,42,@", "750", true);
    expect_filled("Student;ID;HW 1 (2)\nPoints Possible;;1.000,00\nA;42;@", "750", true);
    EXPECT_THAT(filled("Username\tHW 1 [Total Pts: 1.000 Score] |7\n42\t", {}, true),
                HasSubstr("could mark thousands"));
}

TEST(Gradebook, OneThatIsInTheOutputFolderIsNeverLost) {
    const Workspace files;
    files.write("out/gradebook.csv", "the export");
    files.write("out/gradebook.previous.csv", "an older export");
    const auto publish = [&](const std::optional<std::string>& gradebook) {
        Report report{.kind = Report::Kind::grade};
        EXPECT_THAT(OutputFolder(files / "out").publish(report, gradebook).failures, IsEmpty());
    };
    publish("filled");
    publish("filled");
    EXPECT_EQ(files.read("out/gradebook.csv"), "filled");
    publish(std::nullopt);
    EXPECT_FALSE(files.has("out/gradebook.csv"));
    EXPECT_EQ(files.read("out/gradebook.previous.csv"), "an older export");
    EXPECT_EQ(files.read("out/gradebook.previous-2.csv"), "the export");
    EXPECT_EQ(files.read("out/gradebook.previous-3.csv"), "filled");
}

TEST(Table, ChangingOneCellLeavesEveryOtherAsItWas) {
    for_all([] {
        const std::string separator = *rc::gen::element<std::string>(",", ";", "\t");
        std::string bytes = fmt::format("a{0}b{0}c\n", separator);
        for (int cell = 0; cell < 9; ++cell) {
            bytes += "\"x" + *rc::gen::element<std::string>("", "y", ",", ";", "\"\"", "\n", "\xe9") + "z\"";
            bytes += cell % 3 < 2 ? separator : *rc::gen::element<std::string>("\n", "\r\n", "\n\n");
        }
        const Table before("t", bytes);
        const auto row = *rc::gen::inRange<std::size_t>(0, 3);
        const auto column = *rc::gen::inRange<std::size_t>(0, 3);
        const Table after("t", before.with_cells(column, {{row, "1,5"}}));
        for (std::size_t cell = 0; cell < 9; ++cell) {
            RC_ASSERT(after.rows().at(cell / 3).at(cell % 3).text ==
                      (cell == 3 * row + column ? "1,5" : before.rows().at(cell / 3).at(cell % 3).text));
        }
    });
}

} // namespace
} // namespace usbox::testing
