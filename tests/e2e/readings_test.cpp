// The toolchains choose among the readings of a submission, and find where it starts.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

class Readings : public Grading {
protected:
    // Ten points for printing 9.
    Finished grade_with(const std::string& program, const std::map<std::string, std::string>& work) {
        files.write("hw.yaml", "programs: {p: {" + program +
                                   "}}\ntests: [{name: t, program: p, expect: {stdout: 9}, points: 10}]");
        for (const auto& [path, text] : work) {
            files.write("class/" + path, text);
        }
        return grade("class", {"--trust-suite"});
    }
};

TEST_F(Readings, PythonStartsAtTheRootOfItsImportsAndRunsAPackageAsOne) {
    SKIP_WITHOUT("/usr/bin/python3");
    const Finished finished =
        grade_with("submission: '*.py'", {{"helper/sums.py", "import tools\nprint(tools.n)"},
                                          {"helper/tools.py", "n = 9\nif __name__ == '__main__': print(0)"},
                                          {"latin/main.py", "# caf\xe9\nprint(9)"},
                                          {"package/hw/calc/__main__.py", "from .u import n\nprint(n)"},
                                          {"package/hw/calc/u.py", "n = 9"},
                                          {"rivals/a.py", "print(0)"},
                                          {"rivals/b.py", "print(9)"},
                                          {"stray/main.py", "print(9)"},
                                          {"stray/x.py", "def ("},
                                          {"wrong/main.py", "import u"},
                                          {"wrong/u.py", "def ("}});
    EXPECT_EQ(scores(finished), "helper=10 latin=10 package=10 rivals=? stray=10 wrong=0");
    EXPECT_THAT(notes(finished, "rivals"), HasSubstr("take b.py as b.py"));
    EXPECT_EQ(finished.at("/submissions/4/files/1/fate"), R"("unused")");
}

TEST_F(Readings, JavaStartsAtTheClassThatHasMain) {
    SKIP_WITHOUT("/usr/bin/javac");
    const std::string body = " { public static void main(String[] a) { System.out.println(9); } }";
    EXPECT_EQ(scores(grade_with("submission: '*.java'",
                                {{"other/Main.java", "/*\npackage old;\n*/ class Solution" + body},
                                 {"suffix/src/p/Hw-1.java", "package p; public class Hw" + body}})),
              "other=10 suffix=10");
}

TEST_F(Readings, CIsLinkedWithWhatItNeedsAndWithoutASecondMain) {
    SKIP_WITHOUT("/usr/bin/cc");
    const std::string main = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", n()); }";
    EXPECT_EQ(scores(grade_with("submission: main.c", {{"a/main.c", main},
                                                       {"a/N-1.h", "int n(void);"},
                                                       {"a/nine.c", "int n(void) { return 9; }"},
                                                       {"a/other.c", "int main(void) {}"}})),
              "a=10");
}

TEST_F(Readings, AScriptGetsItsExecuteBitAndTheOriginalIsLeftAlone) {
    const std::string script = "#!/bin/sh\r\necho 9\r\n";
    EXPECT_EQ(scores(grade_with("submission: run.sh, run: ./run.sh", {{"a/run.sh", script}})), "a=10");
    EXPECT_EQ(files.read("class/a/run.sh"), script);
}

TEST_F(Readings, AnOptionalFileWinsOverTheInstructorsDefault) {
    files.write("n.sh", "echo 0");
    EXPECT_EQ(
        scores(grade_with("submission: main.sh, optional: n.sh, files: [n.sh]",
                          {{"a/main.sh", ". ./n.sh"}, {"a/n.sh", "echo 9"}, {"b/main.sh", ". ./n.sh"}})),
        "a=10 b=0");
}

TEST_F(Readings, AnArchiveWithAnotherVersionOfTheWorkGetsAPathOfItsOwn) {
    files.write("main.sh", "echo 9");
    std::filesystem::create_directories(files / "class/a");
    ASSERT_EQ(start({"tar", "-cf", "class/a/fixed.tar", "main.sh"}).wait().code, 0);
    const Finished finished = grade_with("submission: main.sh", {{"a/main.sh", "echo 0"}});
    EXPECT_THAT(notes(finished, "a"), HasSubstr("take fixed.tar/main.sh as main.sh"));
    files.write("overrides.csv", "id,files\na,take fixed.tar/main.sh as main.sh\n");
    EXPECT_EQ(scores(grade("class", {"--trust-suite", "--overrides", "overrides.csv"})), "a=10");
}

TEST_F(Readings, ALanguageNeedsOnlyYaml) {
    files.write("hw.yaml", R"(languages:
  awk: {extensions: awk, run: [awk, -f, '${main}'], repairs: bom}
programs: {p: {submission: '*.awk'}}
tests: [{name: t, program: p, expect: {stdout: 9}}])");
    files.write("class/a/src/x.awk", "\ufeffBEGIN { print 9 }");
    EXPECT_EQ(scores(grade("class")), "a=1");
}

} // namespace
} // namespace usbox::testing
