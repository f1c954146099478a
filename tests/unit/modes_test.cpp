#include "harness/box/packaged_settings.hpp"
#include "harness/box/stand_in_paths.hpp"
#include "harness/launch/hidden_settings.hpp"
#include "harness/launch/system_folders.hpp"

#include <gmock/gmock.h>

namespace usbox {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const std::vector<std::string> box{"/tmp/lease/one"};

TEST(StandInPaths, TmpAndSharedMemoryHaveNamesApart) {
    EXPECT_EQ(stand_in_for("/tmp/", box), (StandIn{".", "", false}));
    EXPECT_EQ(stand_in_for("//tmp/./a/b/../c/", box), (StandIn{"a", "c", false}));
    EXPECT_EQ(stand_in_for("/tmp/leas", box), (StandIn{"leas", "", false}));
    EXPECT_EQ(stand_in_for("/dev/shm/a", box), (StandIn{".shm.a", "", true}));
}

TEST(StandInPaths, OtherPathsMeanWhatTheySay) {
    for (const char* path : {"/", "/tmpx/a", "/tmp/..", "/tmp/a/../../etc", "/dev/shm", "/tmp/lease",
                             "/tmp/lease/two/box", "/tmp/hsperfdata_box/1"}) {
        EXPECT_EQ(stand_in_for(path, box), std::nullopt) << path;
    }
}

TEST(StandInPaths, WhatLeadsToAGrantIsTheHosts) {
    const std::vector<std::string> granted{"/usr", "/tmp/data/in", "/dev/shm", "/tmp/."};
    for (const char* path : {"/tmp/data", "/tmp/data/in/a", "/dev/shm/a"}) {
        EXPECT_EQ(stand_in_for(path, granted), std::nullopt) << path;
    }
    EXPECT_EQ(stand_in_for("/tmp/dat/in", granted), (StandIn{"dat", "in", false}));
}

TEST(SystemFolders, ACoursesOwnFolderInUsrIsNotOne) {
    for (const char* path :
         {"/usr", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/include", "/usr/share"}) {
        EXPECT_TRUE(is_a_system_folder(path)) << path;
    }
    for (const char* path : {"/", "/usr/local", "/usr/course", "/usr/src", "/usr/share/course", "/opt/lib"}) {
        EXPECT_FALSE(is_a_system_folder(path)) << path;
    }
}

TEST(PackagedSettings, AnEditedFileIsNotTheOneThatWasShipped) {
    const std::string_view status = "Conffiles:\n /etc/a 900150983cd24fb0d6963f7d28e17f72\n";
    EXPECT_TRUE(was_shipped(status, "/etc/a", "abc"));
    EXPECT_FALSE(was_shipped(status, "/etc/a", "abc password"));
    EXPECT_FALSE(was_shipped(status, "/etc/b", "abc"));
}

TEST(HiddenSettings, OnlyAComplaintOfASystemPathCounts) {
    EXPECT_THAT(files_complained_of("cannot open '/etc/a.cfg'.\n/var/lib/b/c: Permission denied\n"),
                ElementsAre("/etc/a.cfg", "/var/lib/b/c"));
    EXPECT_THAT(files_complained_of("read /etc/hosts\nmy/etc/a: No such file\n"), IsEmpty());
}

} // namespace
} // namespace usbox
