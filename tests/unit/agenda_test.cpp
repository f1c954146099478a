// Which submissions are twins, and the order in which work is started.

#include "harness/runner/job_graph.hpp"
#include "harness/runner/twins.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using Twins = std::vector<std::optional<std::size_t>>;

Suite suite_of_three_tests() {
    Suite suite;
    suite.programs.emplace_back().wanted.required = {"main.py"};
    suite.entries.emplace_back().programs = {0};
    for (const char* name : {"a", "b", "c"}) {
        suite.tests.emplace_back().name = name;
    }
    return suite;
}

std::vector<Submission> class_of(std::size_t size) {
    std::vector<Submission> students(size, {.role = Submission::Role::student});
    for (std::size_t index = 0; index < size; ++index) {
        students[index].origin.id = std::to_string(index);
    }
    return students;
}

// On one thread: "0+" is a build for submission 0, and "0a" its test a.
std::string order_of_work(const Twins& twins, const SlowTests& slow, std::size_t builds_ahead) {
    const Suite suite = suite_of_three_tests();
    Scheduler scheduler;
    const std::vector<Task> tasks = lay_out_tasks(
        suite, make_agenda(suite, class_of(twins.size()), twins, slow), builds_ahead, scheduler);
    std::vector<std::string> order;
    scheduler.run(1, [&](unsigned /*thread*/, Scheduler::Job job) {
        const Task& task = tasks[job];
        if (task.kind == Task::Kind::build) {
            order.push_back(fmt::format("{}+", task.submission));
        } else if (task.kind == Task::Kind::test) {
            order.push_back(fmt::format("{}{}", task.submission, suite.tests[task.index].name));
        }
    });
    return fmt::format("{}", fmt::join(order, " "));
}

TEST(Agenda, WithNothingKnownWorkGoesInTheOrderGiven) {
    EXPECT_EQ(order_of_work(Twins(2), {}, 0), "0+ 0a 0b 0c 1+ 1a 1b 1c");
}

TEST(Agenda, BuildsGoAheadOfTestsByOnlySoManySubmissions) {
    EXPECT_EQ(order_of_work(Twins(3), {}, 1), "0+ 1+ 0a 0b 0c 2+ 1a 1b 1c 2a 2b 2c");
}

TEST(Agenda, WhatWasSlowForASubmissionOrTheReferenceGoesFirst) {
    const SlowTests slow{{"", {{"b", 1s}, {"removed", 9s}}}, {"1", {{"c", 5s}}}, {"absent", {{"a", 9s}}}};
    EXPECT_EQ(order_of_work(Twins(2), slow, 0), "1+ 1c 1b 1a 0+ 0b 0a 0c");
}

TEST(Agenda, ATwinStartsOnceTheFirstIsDone) {
    EXPECT_EQ(order_of_work({std::nullopt, std::nullopt, 0}, {{"2", {{"a", 9s}}}}, 1),
              "0+ 0a 0b 0c 2+ 1+ 2a 2b 2c 1a 1b 1c");
}

TEST(Agenda, EveryTaskIsDoneWhateverTheTwinsAndTimes) {
    for_all([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& students, std::uint8_t ahead) {
        Twins twins;
        SlowTests slow;
        std::map<int, std::size_t> firsts;
        for (const auto& [files, seconds] : students) {
            const std::size_t index = twins.size();
            const auto [first, is_new] = firsts.try_emplace(files % 8, index);
            twins.push_back(is_new ? std::nullopt : std::optional(first->second));
            note_time(slow, std::to_string(index), "b", std::chrono::seconds(seconds % 4));
        }
        RC_ASSERT(std::ranges::count(order_of_work(twins, slow, ahead % 4U), 'c') == std::ssize(students));
    });
}

TEST(Agenda, ATestThatIsNoLongerSlowIsForgotten) {
    SlowTests slow;
    note_time(slow, "ann", "a", 2s);
    EXPECT_EQ(slow, (SlowTests{{"ann", {{"a", 2s}}}}));
    note_time(slow, "ann", "a", 1ms);
    EXPECT_TRUE(slow.empty());
}

TEST(Twins, HaveTheSameNamesAndBytesForTheSamePrograms) {
    const Workspace files;
    std::vector<Submission> students = class_of(7);
    const auto hand_in = [&](std::size_t student, std::size_t program, const char* name, const char* text) {
        files.write(std::to_string(student), text);
        students[student].programs.resize(2);
        students[student].programs[program].files = {
            {.name = name, .source = files.path() / std::to_string(student)}};
    };
    hand_in(0, 0, "main.py", "print(1)");
    hand_in(1, 0, "main.py", "print(2)");
    hand_in(2, 0, "other.py", "print(1)");
    hand_in(3, 1, "main.py", "print(1)");
    hand_in(4, 0, "main.py", "print(1)");
    hand_in(5, 0, "main.py", "print(1)");
    hand_in(6, 0, "main.py", "print(1)");
    std::filesystem::remove(files.path() / "6");
    EXPECT_EQ(find_twins(students), (Twins{{}, {}, {}, {}, 0, 0, {}}));
}

TEST(Twins, ShareOnlyWhatWasJudgedUnderTheSameKey) {
    SharedResults shared("ann", 3);
    shared.keep(0, "key", {{.name = "a", .status = Status::passed}});
    shared.keep(1, "key", {{.name = "b", .status = Status::error}});
    shared.keep(2, "", {{.name = "c", .status = Status::failed}});
    EXPECT_TRUE(shared.find(0, "key").value().front().shared);
    EXPECT_FALSE(shared.find(0, "other"));
    EXPECT_FALSE(shared.find(1, "key"));
    EXPECT_FALSE(shared.find(2, ""));
}

} // namespace
} // namespace usbox::testing
