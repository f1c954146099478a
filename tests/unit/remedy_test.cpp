#include "harness/box/remedy.hpp"
#include "reports/doctor_text.hpp"

#include <gmock/gmock.h>
#include <linux/capability.h>

namespace usbox::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using enum Isolation;

Capabilities all_but(unsigned capability) {
    return Capabilities{~(std::uint64_t{1} << capability)};
}

HostFacts default_container() {
    return {.is_root = true, .is_container = true, .root_capabilities = all_but(CAP_SYS_ADMIN)};
}

TEST(Remedies, AContainerNeedsOneCapabilityForNamespaces) {
    EXPECT_EQ(isolation_remedy(namespaces, default_container()),
              "for namespaces, start the container with: --cap-add SYS_ADMIN");
}

TEST(Remedies, NamespacesInAContainerNeedRootWhateverTheSysctlsSay) {
    HostFacts host = default_container();
    host.is_root = false;
    host.user_namespace_setting = "kernel.unprivileged_userns_clone=1";
    EXPECT_EQ(isolation_remedy(namespaces, host),
              "for namespaces, start the container with: --user 0 --cap-add SYS_ADMIN");
}

TEST(Remedies, AContainersAppArmorProfileIsLiftedOnlyForNamespaces) {
    HostFacts host = default_container();
    host.has_container_apparmor = true;
    EXPECT_THAT(isolation_remedy(namespaces, host), HasSubstr("--security-opt apparmor=unconfined"));
    EXPECT_THAT(isolation_remedy(landlock, host), Not(HasSubstr("apparmor")));
}

TEST(Remedies, AReadOnlyRootNeedsRunOnlyWhereProgramsGetTheirOwnUserIds) {
    HostFacts host = default_container();
    host.has_temporary_folder = false;
    host.has_writable_run = false;
    EXPECT_EQ(isolation_remedy(landlock, host),
              "for landlock, start the container with: --tmpfs /run --tmpfs /tmp:exec");
    EXPECT_EQ(isolation_remedy(basic, host), "for basic, start the container with: --tmpfs /tmp:exec");
    host.is_root = false;
    EXPECT_EQ(isolation_remedy(landlock, host), "for landlock, start the container with: --tmpfs /tmp:exec");
}

TEST(Remedies, RootThatCannotEndOtherUsersProgramsIsToldToBeAPlainUser) {
    HostFacts host = default_container();
    host.root_capabilities = all_but(CAP_KILL);
    host.has_writable_run = false;
    EXPECT_EQ(isolation_remedy(landlock, host), "for landlock, start the container with: --user 65534");
    EXPECT_EQ(isolation_remedy(namespaces, host),
              "for namespaces, start the container with: --tmpfs /run --cap-add KILL");
    host.is_container = false;
    EXPECT_EQ(isolation_remedy(landlock, host), "for landlock, run as a plain user");
}

TEST(Remedies, TheKernelIsBlamedOnlyIfItLacksLandlock) {
    EXPECT_THAT(isolation_remedy(landlock, {}), Not(HasSubstr("lsm=")));
    EXPECT_THAT(isolation_remedy(landlock, {.has_landlock = false}), HasSubstr("lsm="));
}

TEST(Remedies, EachChangeHasItsOwnLine) {
    EXPECT_THAT(
        isolation_remedy(namespaces, {.has_temporary_folder = false, .user_namespace_setting = "a=1"}),
        ::testing::MatchesRegex("for namespaces, set TMPDIR [^\n]*\nfor namespaces, sudo sysctl a=1"));
}

TEST(Remedies, NoOptionIsOfferedWhereProcIsTooPoorForAnyMode) {
    HostFacts host = default_container();
    host.has_full_proc = false;
    for (const Isolation isolation : {namespaces, landlock, basic}) {
        EXPECT_EQ(isolation_remedy(isolation, host), cgroup_remedy(host));
    }
    EXPECT_THAT(cgroup_remedy(host), HasSubstr("gVisor"));
}

TEST(Remedies, CgroupsAreSoughtWhereThisKindOfHostHasThem) {
    EXPECT_THAT(cgroup_remedy({}), HasSubstr("enable-linger"));
    EXPECT_THAT(cgroup_remedy({.is_root = true}), HasSubstr("systemd-run"));
    EXPECT_THAT(cgroup_remedy({.has_cgroups_v1 = true}), HasSubstr("as root"));
    EXPECT_THAT(cgroup_remedy(default_container()), HasSubstr("proc accounting"));
}

TEST(Doctor, RecommendsBasicIsolationOnlyIfItWorked) {
    EXPECT_THAT(diagnosis_text({.has_basic = true}, {}), HasSubstr("--isolation basic"));
    EXPECT_THAT(diagnosis_text({.has_basic = false}, {}), Not(HasSubstr("basic")));
}

} // namespace
} // namespace usbox::testing
