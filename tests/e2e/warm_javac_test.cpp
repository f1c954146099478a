#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

constexpr const char* by_warm_javac = "compiled by a warm javac";

// With one worker, the first student is built cold and each of the others by the same JVM. The only test
// prints a checksum of all that the build left, and fails so that its output is kept.
class WarmJavac : public Grading {
protected:
    void SetUp() override {
        SKIP_WITHOUT("/usr/bin/javac");
        Grading::SetUp();
        write_suite("");
        files.write("class/a/Main.java", "class Main { First first; } class First {}");
    }

    void write_suite(const std::string& more_keys) const {
        files.write(
            "hw.yaml",
            fmt::format(
                "programs: {{p: {{submission: ['**/*'], language: java, limits: {{wall: 600s}}, {}}}}}\n"
                "tests: [{{name: t, uses: [p], run: 'find . -type f | sort | xargs cksum; exit 1'}}]",
                more_keys));
    }
    [[nodiscard]] Finished grade_in_turn(const Words& options = {}) const {
        return grade("class", Words{"-j", "1", "--logs"} + options);
    }
    [[nodiscard]] std::string events_of(const std::string& id) const {
        return files.read(fmt::format("out/logs/{}/p.build.log", id));
    }
    // Every student's verdict, diagnostics and files.
    static Words builds_of(const Finished& graded) {
        Words builds;
        for (std::size_t index = 0; index < graded.students.size(); ++index) {
            const auto field = [&](const char* name) {
                return graded.at(fmt::format("/builds/{}/{}", index, name));
            };
            builds.push_back(fmt::format("{} {} {} {}", field("verdict"), field("message"), field("log"),
                                         graded.rows.at(index).output));
        }
        return builds;
    }
};

TEST_F(WarmJavac, MakesTheClassFilesAndDiagnosticsOfAColdOneAndRemembersNoOtherStudent) {
    files.write("class/b/Main.java",
                "package p; import java.util.*;\n"
                "class Main { enum E { A } Runnable r = () -> new ArrayList().add(\"é\" + E.A); }");
    files.write("class/b/Secret.java", "public class Secret {}");
    files.write("class/c/Main.java", "class Main { Secret é; p.Main other; } // \xff");
    files.write("class/d/Main.java", "class Main { Secret secret; }");
    const Words warm = builds_of(grade_in_turn());
    for (const char* id : {"b", "c", "d"}) {
        EXPECT_THAT(events_of(id), HasSubstr(by_warm_javac)) << id;
    }
    EXPECT_THAT(warm, ElementsAre(HasSubstr("First.class"),
                                  AllOf(HasSubstr("p/Main$E.class"), HasSubstr("unchecked")),
                                  HasSubstr("unmappable character"), HasSubstr("cannot find symbol")));
    EXPECT_EQ(builds_of(grade("class", {"--logs", "--cold"})), warm);
    EXPECT_THAT(events_of("d"), Not(HasSubstr("warm javac")));
}

TEST_F(WarmJavac, IsNotStartedForASingleBuild) {
    EXPECT_THAT(builds_of(grade_in_turn()), ElementsAre(HasSubstr("Main.class")));
    EXPECT_THAT(events_of("a"), AllOf(HasSubstr("start: "), Not(HasSubstr("warm javac"))));
}

std::string deeply_nested(std::string_view field) {
    // Well between what the two stacks hold, however much of javac has been compiled by then.
    constexpr std::size_t depth = 800;
    return fmt::format("class Main {{ int {} = {}1{}; }}", field, std::string(depth, '('),
                       std::string(depth, ')'));
}

TEST_F(WarmJavac, LeavesToAColdOneWhatNeedsMuchStackAndIsReplaced) {
    files.write("class/b/Main.java", deeply_nested("b"));
    files.write("class/c/Main.java", "class Main { int c; }");
    files.write("class/d/Main.java", "class Main { int d; }");
    EXPECT_THAT(builds_of(grade_in_turn()), ::testing::Each(HasSubstr("Main.class")));
    EXPECT_THAT(events_of("b"), HasSubstr("the warm javac is thrown away"));
    EXPECT_THAT(events_of("c"), HasSubstr(by_warm_javac));
}

TEST_F(WarmJavac, IsGivenUpAfterThreeInARowAreThrownAway) {
    for (const char* id : {"b", "c", "d"}) {
        files.write(fmt::format("class/{}/Main.java", id), deeply_nested(id));
    }
    files.write("class/e/Main.java", "class Main { int e; }");
    EXPECT_THAT(builds_of(grade_in_turn()), ::testing::Each(HasSubstr("Main.class")));
    EXPECT_THAT(events_of("d"), HasSubstr("the warm javac is thrown away"));
    EXPECT_THAT(events_of("e"), AllOf(HasSubstr("start: "), Not(HasSubstr("warm javac"))));
}

TEST_F(WarmJavac, TakesASuitesOwnCommandUnlessTheClassPathOffersJavacCode) {
    write_suite("build: javac *.java");
    files.write("class/b/Main.java", "class Main {}");
    files.write("class/b/META-INF/services/com.sun.source.util.Plugin", "Missing\n");
    files.write("class/c/Main.java", "class Main { int c; }");
    files.write("class/d/Main.java", "class Main { int d; }");
    EXPECT_THAT(builds_of(grade_in_turn()).at(1), HasSubstr("Provider Missing not found"));
    EXPECT_THAT(events_of("b"), HasSubstr("the warm javac declined"));
    EXPECT_THAT(events_of("c"), HasSubstr(by_warm_javac));
}

class WarmJavacInEachSetting : public WarmJavac, public ::testing::WithParamInterface<Setting> {
protected:
    WarmJavacInEachSetting() { setting = GetParam(); }
};

TEST_P(WarmJavacInEachSetting, BuildsAProgramAndItsDriver) {
    files.write("Twice.java", "class Twice { static int of(int n) { return 2 * n; } }");
    const Finished finished =
        run("programs: {p: {source: Twice.java, limits: {wall: 600s}}}\n"
            "defaults: {limits: {wall: 600s}}\n"
            "tests: [{name: t, program: p, calls: [{call: 'Twice.of(2)', returns: '4'}]}]",
            {"-j", "1", "--logs"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(files.read("out/logs/p.build.log"),
                AllOf(HasSubstr(by_warm_javac), Not(HasSubstr("start: "))));
}

INSTANTIATE_TEST_SUITE_P(, WarmJavacInEachSetting, ::testing::ValuesIn(all_settings()), name_of_setting);

} // namespace
} // namespace usbox::testing
