// --shard and merge.

#include "tests/e2e/grading.hpp"

#include <re2/re2.h>

namespace usbox::testing {
namespace {

class Shards : public Grading {
protected:
    Shards() {
        for (int id = 1; id <= 7; ++id) {
            files.write(fmt::format("class/{}/main.sh", id),
                        fmt::format("{} # {}", id % 3 != 0 ? right : half, id));
        }
    }

    void run_shard(const Words& command, int index, const std::string& out) const {
        const Finished finished =
            harness(command + Words{"--shard", fmt::format("{}/3", index), "--out", out});
        ASSERT_LE(finished.code, 1) << finished.err;
    }
    void run_shards(const Words& command) const {
        for (const int index : {1, 2, 3}) {
            run_shard(command, index, fmt::format("s{}", index));
        }
    }
    [[nodiscard]] Finished merge(const Words& folders) const {
        return harness(Words{"merge", "--out", "out"} + folders);
    }
    void expect_as_one_run(const Words& command, const Words& reports) const {
        const Finished single = harness(command + Words{"--out", "one"});
        run_shards(command);
        EXPECT_TRUE(exits(merge({"s3", "s1", "s2"}), single.code));
        for (const std::string& report : reports) {
            EXPECT_THAT(files.read("out/" + report), Not(IsEmpty())) << report;
            EXPECT_EQ(unmeasured("out/" + report), unmeasured("one/" + report));
        }
    }

private:
    [[nodiscard]] std::string unmeasured(const std::string& report) const {
        std::string text = files.read(report);
        RE2::GlobalReplace(
            &text, R"re(,"(\w+_s|memory_bytes|started)":[^,}]+| --out=\w+| (time|timestamp)="[^"]*")re", "");
        return text;
    }
};

TEST_F(Shards, OfAClassMergeIntoTheReportsOfOneRun) {
    files.write("overrides.csv", "id,score,note\n3,9,appeal\n");
    files.write("roster.csv", "id,group\n1,g\n8,g\n");
    expect_as_one_run({"grade", "hw.yaml", "class", "--overrides", "overrides.csv", "--roster", "roster.csv"},
                      {"grades.csv", "results.json", "junit.xml", "feedback/3.txt"});
}

TEST_F(Shards, KeepATestWithWhatItNeeds) {
    files.write("suite.yaml", R"(defaults: {binary: bin/act, points: 1}
tests:
- {name: a, args: [exit, 1]}
- {name: b}
- {name: c, needs: [a]}
- {name: d}
- {name: e, needs: [b]}
- {name: f})");
    expect_as_one_run({"suite.yaml"}, {"results.json", "junit.xml"});
}

TEST_F(Shards, ThatRanDifferentBinariesAreRefused) {
    files.write("suite.yaml", "tests: [{name: t, binary: ./p}]");
    files.write("p", "#!/bin/sh\n", 0755);
    run_shards({"suite.yaml"});
    files.write("p", "#!/bin/sh\nfalse", 0755);
    run_shard({"suite.yaml"}, 1, "s1");
    EXPECT_TRUE(exits(merge({"s1", "s2", "s3"}), 2));
}

TEST_F(Shards, ThatAreMissingRepeatedOrMismatchedAreRefused) {
    const Words command{"grade", "hw.yaml", "class"};
    run_shards(command);
    run_shard(command, 2, "again");
    files.write("class/1/main.sh", half);
    run_shard(command, 3, "changed");
    for (const auto& [folders, reason] :
         {std::pair(Words{"s1", "s3"}, "these are missing: 2"),
          {{"s1", "s2", "s3", "again"}, "it is shard 2, and so is s2"},
          {{"s1", "s2", "changed"}, "are not those of s1"},
          {{"s1", "s2", "class"}, "not the output folder of a run with --shard"}}) {
        const Finished finished = merge(folders);
        EXPECT_TRUE(exits(finished, 2));
        EXPECT_THAT(finished.err, HasSubstr(reason));
        EXPECT_FALSE(files.has("out/grades.csv"));
    }
}

} // namespace
} // namespace usbox::testing
