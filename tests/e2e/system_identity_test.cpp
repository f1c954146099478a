// A stored result is not used again once something that the run could read has changed.

#include "tests/e2e/harness.hpp"

#include <unistd.h>

namespace usbox::testing {
namespace {

class SystemIdentity : public HarnessTest {
protected:
    // Builds a program of what `file` holds, before and after `change`, with a /usr/local of the test's own.
    void expect_rebuild(const std::string& file, const std::string& mounts, const std::string& change) {
        if (::geteuid() != 0 || start({"unshare", "-m", "true"}).wait().code != 0) {
            GTEST_SKIP() << "needs root, and a mount namespace";
        }
        files.write("input", "");
        files.write("suite.yaml", "programs: {p: {files: [input], mounts: [" + mounts + "], build: cp " +
                                      file +
                                      " made, run: [cat, made]}}\n"
                                      "tests: [{name: t, program: p, expect: {stdout: new}}]");
        const std::string script = "umask 022; mount -t tmpfs -o mode=755 none /usr/local; file=" + file +
                                   "; mkdir -p ${file%/*}; echo old >$file\n"
                                   "run() { bin/usbox-harness suite.yaml --out out; }; run && exit 9\n" +
                                   change + "; run";
        EXPECT_TRUE(exits(start({"unshare", "-m", "sh", "-ec", script}).wait(), 0));
    }
};

TEST_F(SystemIdentity, FollowsAMountBeneathUsr) {
    expect_rebuild("/usr/local/course/data/file", "/usr/local/course", "echo new >$file");
}

TEST_F(SystemIdentity, FollowsWhatPipInstalls) {
    expect_rebuild("/usr/local/lib/python3.11/dist-packages/a/a.py", "",
                   "echo new >$file; mkdir ${file%/*}-2.dist-info");
}

} // namespace
} // namespace usbox::testing
