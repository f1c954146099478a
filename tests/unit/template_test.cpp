// A template's conversation with the harness. Stopping the template fixes the order in which it hears things.

#include "harness/box/host.hpp"
#include "harness/box/warm_start.hpp"
#include "harness/os/file.hpp"

#include <csignal>
#include <thread>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

namespace usbox {
namespace {

constexpr const char* python = "/usr/bin/python3";

class TemplateTest : public ::testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(python)) {
            GTEST_SKIP() << "needs " << python;
        }
        try {
            host_.emplace(ModeChoice{.isolation = Isolation::namespaces});
        } catch (const Unavailable& lack) {
            GTEST_SKIP() << lack.what();
        }
        box_ = host_->make_box();
        for (int run = 0; run < 3; ++run) {
            start("pass");
            box_->finish();
        }
        if (!box_->head_start()) {
            GTEST_SKIP() << "this Python has no templates";
        }
    }

    void start(const std::string& code) {
        const Command command{.program = python,
                              .arguments = {"python3", "-IS", "-c", code},
                              .warm =
                                  std::make_shared<WarmStart>(WarmStart{.interpreter = {"python3", "-IS"}})};
        const Limits limits{.wall = std::chrono::seconds(60), .cpu = std::chrono::seconds(60)};
        box_->prepare(view_, {}, limits);
        box_->start(command, limits, {input_.get(), output_.write.get(), output_.write.get()}, {});
    }

    void stop_template() const {
        ASSERT_EQ(::kill(box_->helper(), SIGSTOP), 0);
        const std::string path = fmt::format("/proc/{}/stat", box_->helper());
        while (os::read_all(os::open(path, O_RDONLY)).find(") T ") == std::string::npos) {
            std::this_thread::yield();
        }
    }

    std::shared_ptr<const View> view_ = std::make_shared<View>(ViewBuilder().build());
    os::Fd input_ = os::sealed_copy({});
    os::Pipe output_ = os::make_pipe();
    std::optional<Host> host_;
    std::unique_ptr<Box> box_;
};

TEST_F(TemplateTest, ASignalThatComesWithTheStartEndsThatRunOnceItHasBegun) {
    stop_template();
    start("import time; time.sleep(10)");
    box_->signal(SIGKILL);
    ::kill(box_->helper(), SIGCONT);
    const protocol::Ended killed = box_->finish();
    EXPECT_EQ(killed.exec_error, 0);
    EXPECT_EQ(killed.wait_status, W_EXITCODE(0, SIGKILL));

    start("raise SystemExit(7)");
    EXPECT_EQ(box_->finish().wait_status, W_EXITCODE(7, 0));
    EXPECT_TRUE(box_->head_start());
}

TEST_F(TemplateTest, ASignalForARunThatHasEndedSparesTheNext) {
    stop_template();
    box_->signal(SIGKILL);
    start("raise SystemExit(7)");
    ::kill(box_->helper(), SIGCONT);
    EXPECT_EQ(box_->finish().wait_status, W_EXITCODE(7, 0));
}

TEST_F(TemplateTest, ALostTemplateCostsTheBoxAndAsksForAColdRun) {
    stop_template();
    start("pass");
    ::kill(box_->helper(), SIGKILL);
    EXPECT_THROW(box_->finish(), BoxFailure);
    EXPECT_FALSE(box_->reusable());
    EXPECT_TRUE(box_->needs_cold_run({.cause = Fault{.kind = Fault::Kind::passing}}));
}

TEST_F(TemplateTest, WhatARunLeavesInTheIpcNamespaceCostsTheBox) {
    start("import ctypes; ctypes.CDLL(None).shmget(0, 4096, 0o600)");
    EXPECT_EQ(box_->finish().wait_status, 0);
    EXPECT_FALSE(box_->reusable());
    EXPECT_TRUE(box_->needs_cold_run({.exit = Exited{0}}));
}

} // namespace
} // namespace usbox
