// Waivers, retries, changes against a baseline, and the merging of coverage counts.

#include "harness/judge/gcda.hpp"
#include "harness/runner/gating.hpp"
#include "harness/suite/gates.hpp"
#include "harness/workflow/changes.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <csignal>
#include <string>
#include <vector>

namespace usbox::testing {
namespace {

using Role = Submission::Role;
using enum Status;

Entry entry_with(Gates gates) {
    Entry entry{.name = "e"};
    entry.gates = std::make_shared<const Gates>(std::move(gates));
    return entry;
}

TEST(Waivers, OnlyAFailureOfTheSuitesOwnProgramIsKnown) {
    Gates gates;
    gates.known_failures.add("a*", "why");
    const Entry entry = entry_with(gates);
    const auto status_of = [&](const char* name, Status status, Role role = Role::reference) {
        TestEvidence result{.name = name, .status = status};
        apply_waivers(entry, role, {&result, 1});
        return result.status;
    };
    EXPECT_EQ(status_of("e/a1", failed), passed);
    EXPECT_EQ(status_of("e/a1", passed), failed);
    EXPECT_EQ(status_of("e/a1", error), error);
    EXPECT_EQ(status_of("e/a1", skipped), skipped);
    EXPECT_EQ(status_of("e/b", failed), failed);
    EXPECT_EQ(status_of("e/a1", failed, Role::student), failed);
    EXPECT_EQ(status_of("e/a1", passed, Role::student), passed);
}

// Each try gives the statuses of the cases a and b. The result ends with the number of tries that were made.
std::string after_tries(unsigned retries, const std::vector<std::pair<Status, Status>>& tries) {
    std::size_t made = 0;
    const auto run = [&]() -> std::vector<TestEvidence> {
        const auto [first, second] = tries.at(made++);
        return {{.name = "e/a", .status = first}, {.name = "e/b", .status = second}};
    };
    std::string text;
    for (const TestEvidence& result :
         run_with_retries(entry_with({.retries = retries}), Role::student, run)) {
        text.append(result.flaky ? "flaky" : name_of(result.status)).append(" ");
    }
    return text + std::to_string(made);
}

TEST(Retries, EachResultIsThatOfItsFirstTryThatDidNotFail) {
    EXPECT_EQ(after_tries(2, {{passed, passed}}), "passed passed 1");
    EXPECT_EQ(after_tries(2, {{failed, passed}, {passed, failed}}), "flaky passed 2");
    EXPECT_EQ(after_tries(1, {{failed, failed}, {failed, passed}}), "failed flaky 2");
    EXPECT_EQ(after_tries(2, {{failed, passed}, {error, error}}), "error passed 2");
    EXPECT_EQ(after_tries(2, {{error, passed}}), "error passed 1");
}

TEST(Changes, AFailureIsWorseOnlyIfItIsGraver) {
    const auto change = [](Verdict before, Verdict now, std::optional<Exit> exit = {}) {
        const EarlierRun::Result earlier{.status = failed, .verdict = before};
        return change_of({{.status = failed, .verdict = now, .exit = exit}}, &earlier, true).change;
    };
    using enum Verdict;
    EXPECT_EQ(change(wrong_answer, wrong_answer), Change::same);
    EXPECT_EQ(change(wrong_answer, runtime_error), Change::worse);
    EXPECT_EQ(change(wrong_answer, wall_limit), Change::worse);
    EXPECT_EQ(change(runtime_error, runtime_error, Signalled{SIGSEGV}), Change::worse);
    EXPECT_EQ(change(cpu_limit, wall_limit), Change::same);
    EXPECT_EQ(change(wall_limit, wrong_answer), Change::same);
}

TEST(Changes, AKnownFailureIsWatchedLikeAnyOther) {
    const auto change = [](EarlierRun::Result before, Status status, Verdict verdict) {
        return change_of({{.status = status, .verdict = verdict, .waiver = Waiver::known_failure}}, &before,
                         true)
            .change;
    };
    const EarlierRun::Result known{
        .status = passed, .verdict = Verdict::wrong_answer, .is_known_failure = true};
    EXPECT_EQ(change(known, passed, Verdict::wrong_answer), Change::same);
    EXPECT_EQ(change(known, passed, Verdict::wall_limit), Change::worse);
    EXPECT_EQ(change(known, failed, Verdict::ok), Change::worse);
    EXPECT_EQ(change({.status = passed}, passed, Verdict::wrong_answer), Change::worse);
    EXPECT_EQ(change_of({{.status = passed}}, &known, true).change, Change::fixed);
}

// As GCC 12 writes it, with one function.
Gcda counts_of(std::vector<std::uint64_t> arcs, std::uint32_t stamp = 7) {
    return {.header = {0x67636461, 0x4232322a, stamp, 0},
            .summary_tag = 0xa1000000,
            .summary = {1, 5},
            .is_summary_first = true,
            .functions = {{.identity = {1, 2, 3},
                           .counters = {{.tag = 0x01a10000, .size = 2, .values = std::move(arcs)}}}}};
}

TEST(Counts, ThoseOfOneCompilationAddUp) {
    Gcda total = parse_gcda(to_bytes(counts_of({}))).value();
    EXPECT_TRUE(add_counts(total, counts_of({1, 0xffffffff})));
    EXPECT_TRUE(add_counts(total, counts_of({2, 1})));
    EXPECT_FALSE(add_counts(total, counts_of({2, 1}, 8)));
    total = parse_gcda(to_bytes(total)).value();
    EXPECT_THAT(total.functions.at(0).counters.at(0).values, ElementsAre(3, 0x100000000));
    EXPECT_THAT(total.summary, ElementsAre(3, 15));
}

TEST(Counts, AFileThatIsCutShortIsRefused) {
    const std::string bytes = to_bytes(counts_of({1, 2}));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_FALSE(parse_gcda(bytes.substr(0, size))) << size;
    }
}

TEST(Counts, ADamagedFileIsRefusedOrWrittenBackNoLarger) {
    for_all([] {
        std::string bytes = to_bytes(counts_of({1, 2}));
        bytes[*rc::gen::inRange<std::size_t>(0, bytes.size())] = *rc::gen::arbitrary<char>();
        if (std::optional<Gcda> counts = parse_gcda(bytes)) {
            add_counts(*counts, counts_of({1, 2}));
            RC_ASSERT(to_bytes(*counts).size() <= bytes.size() + 4);
        }
    });
}

} // namespace
} // namespace usbox::testing
