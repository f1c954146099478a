// Finding a student's work in what they handed in.

#include "harness/os/directory.hpp"
#include "tests/e2e/grading.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

TEST_F(Packed, RepairsAreNotedAndDoubtsAreReviewed) {
    files.write("mac/hw/main.sh", right);
    files.write("mac/__MACOSX/hw/._main.sh", "junk");
    files.write("mac/caf\x8e.txt", "");
    files.write("class/case/Main.SH", right);
    files.write("class/suffix/main (2).sh", right);
    files.write("class/backup/main.sh", right);
    files.write("class/backup/old/main.sh", half);
    files.write("class/twins/a/main.sh", right);
    files.write("class/twins/b/main.sh", right);
    files.write("class/rivals/main.sh", half);
    files.write("class/rivals/main-1.sh", right);
    files.write("class/misnamed/hw.sh", right);
    files.write("class/essay/report.pdf", "");
    files.write("class/README.txt", "");
    shell("mkdir class/empty; LC_ALL=C bsdtar -caf class/mac.zip -C mac .");
    const Finished finished = grade("class");
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_EQ(scores(finished),
              "backup=10 case=10 empty=0 essay=0 mac=10 misnamed=? rivals=? suffix=10 twins=10");
    EXPECT_THAT(notes(finished, "mac"),
                AllOf(HasSubstr("ignored __MACOSX"), HasSubstr("unwrapped the folder hw/"),
                      HasSubstr("not plain UTF-8")));
    EXPECT_THAT(notes(finished, "case"), HasSubstr("took Main.SH as main.sh"));
    EXPECT_THAT(notes(finished, "rivals"), HasSubstr("could be main.sh"));
    EXPECT_THAT(finished.out, HasSubstr(R"("README.txt" in class belongs to nobody)"));
    EXPECT_THAT(files.read("out/feedback/essay.txt"), HasSubstr("the submission has no main.sh"));

    fs::remove_all(files / "out");
    EXPECT_THAT(grade("class", {"--list"}).out,
                HasSubstr("case\n    student: main.sh\n    note: took Main.SH as main.sh\n"));
    EXPECT_FALSE(files.has("out"));
}

TEST_F(Packed, ABadArchiveTouchesOnlyItsOwnSubmission) {
    files.write("work/main.sh", right);
    files.write("class/good/main.sh", right);
    files.write("class/corrupt.zip", "PK\3\4 and no more");
    shell(R"(cd work
bsdtar -caf ../class/encrypted.zip --options zip:encryption=zipcrypt --passphrase secret main.sh
bsdtar -Pcf ../class/outside.tar -s ,^,../../, main.sh
bsdtar -Pcf ../class/absolute.tar -s ",^,$PWD/made/," main.sh
ln -s ../../hw.yaml link; bsdtar -cf ../class/link.tar main.sh link
mkfifo fifo; bsdtar -cf ../class/device.tar main.sh fifo
truncate -s 300M zeros; bsdtar --no-read-sparse -caf ../class/bomb.tar.zst main.sh zeros
(echo '#mtree'; seq -f 'f%g type=file size=0' 20001) >list; bsdtar -caf ../class/many.tgz main.sh @list
cp ../class/good/main.sh 0.zip; bsdtar -caf 0.zip main.sh
for n in 1 2 3 4; do bsdtar -caf $n.zip $((n - 1)).zip; done; cp 3.zip ../class/nested.zip; cp 4.zip ../class/deep.zip
cd ..; bsdtar -caf class.zip -C class .)");
    for (const char* download : {"class", "class.zip"}) {
        const Finished finished = grade(download);
        EXPECT_EQ(scores(finished), "absolute=? bomb=? corrupt=? deep=? device=? encrypted=? good=10 link=? "
                                    "many=? nested=10 outside=?");
        EXPECT_THAT(notes(finished, "encrypted"), HasSubstr("it is encrypted"));
        EXPECT_THAT(notes(finished, "bomb"), HasSubstr("more than 256 MiB"));
    }
    EXPECT_FALSE(files.has("work/made"));
    EXPECT_TRUE(exits(grade("class/corrupt.zip"), 2));
}

TEST_F(Grading, GlobsUnwrapFoldersButNotPackagesAndTakeNothingPrebuilt) {
    files.write("Makefile", "");
    files.write("hw.yaml", R"(programs: {p: {submission: '**', files: [Makefile], build: '', run: ./main}}
tests: [{name: t, uses: p, run: find . -type f, expect: {stdout: x}}])");
    files.write("class/java/hw/src/calc/text/Main-1.java", "package calc.text;");
    files.write("class/python/hw/pkg/__init__.py", "");
    for (const char* name : {"main.c", "main.o", "main", "GNUmakefile", "Makefile"}) {
        files.write(std::string("class/c/hw/") + name, name);
    }
    EXPECT_THAT(grade("class", {"--list"}).out,
                AllOf(HasSubstr("p: calc/text/Main-1.java\n"), HasSubstr("p: pkg/__init__.py\n"),
                      HasSubstr("p: main.c\n"), HasSubstr("ignored hw/main.o"),
                      HasSubstr("in place of hw/GNUmakefile")));
}

} // namespace
} // namespace usbox::testing
