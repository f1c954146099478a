#include "harness/build/javac_command.hpp"
#include "harness/build/javac_protocol.hpp"
#include "harness/os/split.hpp"
#include "harness/suite/program.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

std::optional<JavacCommand> command_of(std::string_view line) {
    const std::vector<std::string_view> words = os::split(line, ' ');
    return read_javac_command(std::vector<std::string>(words.begin(), words.end()));
}

TEST(JavacCommand, KeepsTheCompilersArgumentsInOrderAndDropsTheJvms) {
    const JavacCommand command =
        command_of("javac -J-Xmx896m -J-XX:+UseSerialGC -encoding UTF-8 A.java -d . ./-b.java -Xlint:all")
            .value();
    EXPECT_THAT(command.arguments,
                ElementsAre("-encoding", "UTF-8", "A.java", "-d", ".", "./-b.java", "-Xlint:all"));
    EXPECT_EQ(command.class_path, ".");
}

TEST(JavacCommand, HasTheLastClassPathThatIsGiven) {
    EXPECT_EQ(command_of("/opt/jdk/bin/javac -cp a.jar --class-path b.jar:. A.java").value().class_path,
              "b.jar:.");
}

TEST(JavacCommand, IsNotOneThatCouldLoadCodeOrDifferInAWarmJvm) {
    for (const char* line : {"",
                             "javac",
                             "javac -version",
                             "kotlinc A.java",
                             "javac -processor P A.java",
                             "javac -Xplugin:P A.java",
                             "javac -proc:only A.java",
                             "javac -processorpath . A.java",
                             "javac @options A.java",
                             "javac @A.java",
                             "javac -cp lib/* A.java",
                             "javac -cp @file A.java",
                             "javac -d /tmp A.java",
                             "javac -d a/../.. A.java",
                             "javac ../A.java",
                             "javac /usr/A.java",
                             "javac A.java -d",
                             "javac -d -g A.java",
                             "javac -verbose A.java",
                             "javac A.java B",
                             "javac -J-Xmx255m A.java",
                             "javac -J-Xss4m A.java",
                             "javac -J-Duser.language=ja A.java",
                             "javac --module-path m A.java",
                             "javac -g\n-verbose A.java"}) {
        EXPECT_FALSE(command_of(line)) << line;
    }
}

TEST(JavacScript, ExpandsWildcardsAsAShellDoes) {
    const std::vector<Placement> files{{.name = "b.java"},          {.name = "Z.java"},
                                       {.name = ".hidden.java"},    {.name = "src/C.java"},
                                       {.name = "src/deep/D.java"}, {.name = "odd.java/E.txt"}};
    EXPECT_THAT(words_of_javac_script("javac  -d . *.java src/*.java none/*.java\n", files),
                ElementsAre("javac", "-d", ".", "Z.java", "b.java", "odd.java", "src/C.java", "none/*.java"));
}

TEST(JavacScript, IsNotOneThatAsksMoreOfTheShell) {
    for (const char* script :
         {"javac *.java && true", "javac *.java\ntrue", "javac $X *.java", "javac */*.java", "javac A*.java",
          "X=1 javac *.java", "javac '*.java'", "javac *.java 2>&1"}) {
        EXPECT_THAT(words_of_javac_script(script, {}), IsEmpty()) << script;
    }
}

TEST(WarmJavacTime, IsASmallPartOfTheTighterTimeLimit) {
    Limits limits = build_limits;
    EXPECT_EQ(time_for_warm_javac(limits), 7500ms);
    limits.cpu = 16s;
    EXPECT_EQ(time_for_warm_javac(limits), 2s);
}

TEST(WarmJavacTime, IsNoneWhereAColdJavacMightMeetALimit) {
    for (const Limits& limits :
         {Limits{.wall = 9s}, Limits{.cpu = 1s}, Limits{.memory = mebibytes(256)},
          Limits{.processes = Tasks{32}}, Limits{.output = kibibytes(1)}, Limits{.disk = mebibytes(1)},
          Limits{.stack = kibibytes(64)}, Limits{.address_space = mebibytes(8192)}}) {
        EXPECT_FALSE(time_for_warm_javac(limits)) << describe(limits);
    }
}

TEST(JavacRequest, IsNotMadeOfLinksOrOfTooManyBytes) {
    const Workspace files;
    files.write("small", "x");
    files.write("large", "");
    std::filesystem::resize_file(files / "large", warm_javac_most_input.count);
    const auto request_for = [&](const char* name, Placement::Kind kind) {
        return javac_request({}, std::array{Placement{.name = "f", .source = files / name, .kind = kind}});
    };
    EXPECT_EQ(request_for("small", Placement::Kind::copy),
              "\0\0\0\1.\0\0\0\0\0\0\0\1\0\0\0\1f\0\0\0\1\0\0\0\1x"s);
    EXPECT_FALSE(request_for("small", Placement::Kind::link));
    EXPECT_FALSE(request_for("large", Placement::Kind::copy));
}

std::string as_text(const std::string& bytes) {
    return "\0\0"s + static_cast<char>(bytes.size() >> 8) + static_cast<char>(bytes.size()) + bytes;
}

TEST(JavacReply, IsReadOnlyOnceItIsWhole) {
    for_all([](const std::string& output, const std::string& errors) {
        const std::string bytes = "\0\0\0\1"s + as_text(output) + as_text(errors);
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            RC_ASSERT(!read_javac_reply(bytes.substr(0, size)).has_value());
        }
        const JavacReply reply = read_javac_reply(bytes).value();
        RC_ASSERT(reply.status == JavacReply::Status::has_errors);
        RC_ASSERT(reply.output == output);
        RC_ASSERT(reply.errors == errors);
    });
}

TEST(JavacReply, IsNotAnythingElseThatAJvmPrints) {
    const std::string reply(12, '\0');
    EXPECT_THROW(read_javac_reply("[0.001s][warning]" + reply), std::runtime_error);
    EXPECT_THROW(read_javac_reply(reply + "\n"), std::runtime_error);
    EXPECT_THROW(read_javac_reply("\0\0\0\0\1\0\0\0"s), std::runtime_error);
}

} // namespace
} // namespace usbox::testing
