#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

// The build is a submitted script, so that it can print what any compiler would.
class BuildCaching : public Grading {
protected:
    BuildCaching() {
        files.write("hw.yaml", "programs: {p: {submission: main.sh, build: sh main.sh, run: 'true'}}\n"
                               "tests: [{name: t, program: p}]");
    }

    static std::size_t cached_builds(const Finished& graded) {
        std::size_t count = 0;
        for (std::size_t index = 0; index < graded.students.size(); ++index) {
            count += static_cast<std::size_t>(graded.at(fmt::format("/builds/{}/cached", index)) == "true");
        }
        return count;
    }
};

TEST_F(BuildCaching, KeepsAProgramsOwnFailureAndTellsItTheSameAgain) {
    files.write("class/a/main.sh", "echo 'main.sh:1:1: error: a typo' >&2; exit 1");
    const Finished first = grade("class");
    const Finished second = grade("class");
    EXPECT_EQ(cached_builds(first), 0);
    EXPECT_EQ(cached_builds(second), 1);
    EXPECT_EQ(scores(second), "a=0");
    EXPECT_THAT(second.at("/builds/0/mistake"), HasSubstr("a typo"));
    for (const char* field :
         {"/builds/0/verdict", "/builds/0/message", "/builds/0/mistake", "/builds/0/log"}) {
        EXPECT_EQ(second.at(field), first.at(field)) << field;
    }
}

TEST_F(BuildCaching, TriesAgainAFailureThatMayBeTheHosts) {
    files.write("class/a/main.sh", "echo 'main.sh:1:1: error: No space left on device' >&2; exit 1");
    files.write("class/b/main.sh", "echo 'main.sh:1:1: error: a typo' >&2; kill -9 $$");
    EXPECT_EQ(scores(grade("class")), "a=0 b=0");
    EXPECT_EQ(cached_builds(grade("class")), 0);
}

TEST_F(BuildCaching, BuildsIdenticalSubmissionsOnceEvenSideBySide) {
    for (const char* id : {"a", "b", "c", "d"}) {
        files.write(fmt::format("class/{}/main.sh", id), "sleep 0.1");
    }
    // Without --cold they are twins, and the others would start only once the first is done.
    const Finished graded = grade("class", {"-j", "4", "--cold"});
    EXPECT_EQ(scores(graded), "a=1 b=1 c=1 d=1");
    EXPECT_EQ(cached_builds(graded), 3);
}

} // namespace
} // namespace usbox::testing
