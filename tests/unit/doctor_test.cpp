#include "harness/box/host.hpp"
#include "harness/launch/doctor.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace usbox::testing {
namespace {

// The end-to-end tests see each probe stopped. This is their control.
TEST(Doctor, FindsWhatBasicIsolationLetsThrough) {
    Host host({.isolation = Isolation::basic});
    const std::vector<Protection> protections = probe_protections(host);
    const auto detail_of = [&](std::string_view name) {
        return std::ranges::find(protections, name, &Protection::name)->detail;
    };
    EXPECT_EQ(detail_of("network"), "connecting to the host's loopback was not stopped");
    EXPECT_EQ(detail_of("hidden files"), "reading a host file was not stopped");
    EXPECT_EQ(detail_of("wall limit"), "a sleeper was stopped");
}

} // namespace
} // namespace usbox::testing
