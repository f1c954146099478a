#include "harness/box/view.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"
#include "harness/os/process.hpp"
#include "tests/workspace.hpp"

#include <thread>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

TEST(OwnCgroups, FindsItsFoldersAlsoWhereOnlyASubtreeIsMounted) {
    const os::OwnCgroups cgroups("4:cpu,cpuacct:/docker/a/job\n3:pids:/other\n0::/\n",
                                 "1 0 0:1 /docker/a /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                                 "2 0 0:2 /docker/a /cg/pids rw - cgroup cgroup rw,pids\n"
                                 "3 0 0:3 / /cg/unified rw shared:1 - cgroup2 cgroup2 rw\n");
    EXPECT_EQ(cgroups.version1("cpuacct"), "/cg/cpu/job");
    EXPECT_EQ(cgroups.version1("pids"), std::nullopt);
    EXPECT_EQ(cgroups.version2(), "/cg/unified");
}

TEST(Directory, EmptyingFollowsNoLinkAndMindsNoDepth) {
    const Workspace files;
    files.write("kept/file", "x");
    fs::path deep = files / "emptied";
    for (int level = 0; level < 3 * os::max_depth; ++level) {
        deep /= "d";
    }
    fs::create_directories(deep);
    fs::create_directory_symlink(files / "kept", deep / "link");
    os::empty_directory(os::open(files / "emptied", O_RDONLY));
    EXPECT_TRUE(fs::is_empty(files / "emptied"));
    EXPECT_EQ(files.read("kept/file"), "x");
}

TEST(Lease, ASweepTakesOnlyWhatNobodyHolds) {
    const Workspace files;
    const auto vacate = [](const os::Fd& folder) { os::empty_directory(folder); };
    const os::LeasedDirectory held(files.path(), vacate);
    files.write("usbox-lease-abcdef/left", "");
    files.write("usbox-lease-of-a-person/kept", "");
    os::LeasedDirectory::sweep(files.path(), vacate);
    EXPECT_THAT(os::list_directory(files.path()),
                ::testing::UnorderedElementsAre(held.path().filename(), "usbox-lease-of-a-person"));
}

TEST(View, ShowsAMountButNotItsSecretsByAnyLink) {
    const Workspace files;
    files.write("mount/data/answer", "");
    files.write("mount/data/notes", "");
    fs::create_symlink("data/answer", files / "mount/alias");
    const PathSet secrets{files / "mount/alias"};
    const std::array<fs::path, 1> mounts{files / "mount"};
    const View view = ViewBuilder(secrets).build(mounts);
    EXPECT_TRUE(view.shows(files / "mount/data/notes"));
    EXPECT_TRUE(view.shows("/bin/sh"));
    EXPECT_FALSE(view.shows(files / "mount/data/answer"));
    EXPECT_FALSE(view.shows(files / "mount/alias"));
    EXPECT_FALSE(view.shows("/etc/shadow"));
}

TEST(ViewBuilder, HidesEachOfManySecretsInOneFolderAndTheTargetOfALinkAmongThem) {
    const Workspace files;
    PathSet secrets{files / "mount/data/link"};
    for (int index = 0; index < 100; ++index) {
        files.write("mount/data/" + std::to_string(index), "");
        secrets.add(files / ("mount/data/" + std::to_string(index)));
    }
    files.write("mount/data/open", "");
    files.write("mount/target", "");
    fs::create_symlink("../target", files / "mount/data/link");
    for (const char* mount : {"mount", "mount/data"}) {
        const View view = ViewBuilder(secrets).build(std::array<fs::path, 1>{files / mount});
        EXPECT_TRUE(view.shows(files / "mount/data/open"));
        EXPECT_FALSE(view.shows(files / "mount/data/99"));
        EXPECT_FALSE(view.shows(files / "mount/target"));
    }
}

TEST(CopyFile, GivesAProgramThatRunsWhileAnotherThreadSpawns) {
    const Workspace files;
    const auto run = [](const std::string& program) {
        return os::wait_for(os::spawn({&program, 1}, {}, environ));
    };
    const std::jthread other([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            run("/bin/true");
        }
    });
    for (int round = 0; round < 300; ++round) {
        const std::string copy = files / std::to_string(round);
        os::copy_file(os::open("/bin/true", O_RDONLY), AT_FDCWD, copy);
        // The kernel grants this only if nobody has the file open for writing.
        ASSERT_EQ(::fcntl(os::open(copy, O_RDONLY).get(), F_SETLEASE, F_RDLCK), 0) << round;
    }
}

} // namespace
} // namespace usbox::testing
