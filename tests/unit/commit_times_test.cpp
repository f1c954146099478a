// Reading a repository's last commit, whatever the repository holds.

#include "harness/intake/commit_times.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

constexpr std::string_view head = "abababababababababababababababababababab";

std::string deflated(std::string_view text) {
    uLongf size = ::compressBound(text.size());
    std::string bytes(size, '\0');
    ::compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
               text.size());
    bytes.resize(size);
    return bytes;
}

// 1800000000 is 2027-01-15 08:00 UTC.
std::string commit_at(std::string_view offset) {
    return fmt::format("author A <a> 1 +0000\ncommitter A <a> 1800000000 {}\n\ncommitter A <a> 2 +0000\n",
                       offset);
}

Files loose(const std::string& commit) {
    return {{"HEAD", "ref: refs/heads/main\n"},
            {"refs/heads/main", fmt::format("{}\n", head)},
            {fmt::format("objects/ab/{}", head.substr(2)), deflated("commit 0\0"s + commit)}};
}

std::string four_bytes(std::size_t number) {
    return {'\0', '\0', static_cast<char>(number >> 8), static_cast<char>(number)};
}

// A commit, and then the head as a delta of it: its first 21 bytes, and a new committer.
Files packed(std::optional<char> distance = {}) {
    const std::string committer = "committer B <b> 1800000060 +0100\n";
    std::string pack = "PACK\0\0\0\2\0\0\0\2\x10"s + deflated(commit_at("+0000"));
    const std::size_t delta = pack.size();
    pack += {'\x60', distance.value_or(static_cast<char>(delta - 12))};
    pack += deflated("\0\0\x90\x15"s + static_cast<char>(committer.size()) + committer);
    const std::string index = "\xfftOc\0\0\0\2"s + std::string(std::size_t{255} * 4, '\0') + four_bytes(2) +
                              std::string(20, '\x01') + std::string(20, '\xab') + std::string(8, '\0') +
                              four_bytes(12) + four_bytes(delta);
    return {{"HEAD", "ref: refs/heads/main\n"},
            {"packed-refs", fmt::format("# pack-refs\n{} refs/heads/main\n", head)},
            {"objects/pack/p.idx", index},
            {"objects/pack/p.pack", pack}};
}

GitFiles git_files(const Files& files) {
    const auto read = [files](const std::string& path) -> std::optional<os::Contents> {
        EXPECT_TRUE(may_lead_to_head_commit(path)) << path;
        EXPECT_THAT(path, Not(HasSubstr("/../")));
        if (!files.contains(path)) {
            return std::nullopt;
        }
        return os::Contents(files.at(path));
    };
    return {.read = read, .packs = {"p.idx", "p.pack"}};
}

// The time, or why there is none.
std::string reading_of(const GitFiles& files) {
    try {
        return to_string(commit_time(head_commit(files)).clock);
    } catch (const UnreadableRepository& reason) {
        return reason.what();
    }
}

TEST(LastCommit, IsTheCommittersDateOnTheirClock) {
    EXPECT_EQ(reading_of(git_files(loose(commit_at("-0330")))), "2027-01-15 04:30:00");
    EXPECT_EQ(reading_of(git_files(packed())), "2027-01-15 09:01:00");
    EXPECT_EQ(reading_of(git_files(loose("tree x\n\ncommitter A <a> 2 +0000\n"))), "the commit has no date");
}

TEST(LastCommit, IsNotSoughtOutsideTheRepository) {
    EXPECT_THAT(reading_of(git_files({{"HEAD", "ref: refs/heads/../../../x\n"}})), HasSubstr("no branch"));

    const Workspace files;
    for (const auto& [path, bytes] : loose(commit_at("+0000"))) {
        files.write("real/" + path, bytes);
    }
    ASSERT_EQ(reading_of(git_files_in(files / "real")), "2027-01-15 08:00:00");
    std::filesystem::create_symlink("real", files / "link");
    EXPECT_THAT(reading_of(git_files_in(files / "link")), HasSubstr("not a folder"));
    files.write("borrower/HEAD", head);
    std::filesystem::create_symlink("../real/objects", files / "borrower/objects");
    EXPECT_EQ(reading_of(git_files_in(files / "borrower")), "the commit is not in it");
}

TEST(LastCommit, IsRefusedIfItIsEndless) {
    EXPECT_EQ(reading_of(git_files(loose(std::string(std::size_t{9} << 20, 'x')))),
              "the commit is too large");
    EXPECT_EQ(reading_of(git_files(packed('\0'))), "it is damaged");
}

TEST(LastCommit, DamageGivesATimeOrAReason) {
    for_all([] {
        Files files = *rc::gen::element(packed(), loose(commit_at("+0000")));
        std::string& bytes = std::next(files.begin(), *rc::gen::inRange<long>(0, std::ssize(files)))->second;
        const auto from_end = *rc::gen::inRange<std::size_t>(0, std::min<std::size_t>(bytes.size(), 130));
        bytes[bytes.size() - 1 - from_end] = *rc::gen::arbitrary<char>();
        if (*rc::gen::arbitrary<bool>()) {
            bytes.resize(bytes.size() - from_end);
        }
        RC_ASSERT(!reading_of(git_files(files)).empty());
    });
}

std::size_t repositories_in(const Files& download) {
    return find_repositories(sort_on_paper(download).uploads).size();
}

TEST(CommitTimes, AreReadForEveryRepositoryOutsideAnLms) {
    EXPECT_EQ(
        repositories_in({{"a/.git/HEAD", ""}, {"a/main.sh", ""}, {"b/hw/.git/HEAD", ""}, {"c/main.sh", ""}}),
        2);
    EXPECT_EQ(repositories_in({{"a/.git/HEAD", ""}, {"b/main.sh", ""}, {"c/main.sh", ""}}), 1);
    EXPECT_EQ(repositories_in({{"a/lib/.git/HEAD", ""}, {"a/main.sh", ""}}), 0);
    EXPECT_EQ(repositories_in({{"Ann Lee_1_assignsubmission_file/.git/HEAD", ""}}), 0);
    EXPECT_EQ(repositories_in({{"submission_1/.git/HEAD", ""}, {"submission_2/main.sh", ""}}), 0);
}

TEST(CommitTimes, AFewRepositoriesAreTimedAndHoldNobodyElse) {
    const std::vector<Repository> repositories{{.upload = 0}};
    const auto open = [](const Repository&) { return git_files(loose(commit_at("+0000"))); };
    std::vector<Upload> uploads(3);
    time_by_commits(repositories, open, [](std::chrono::sys_seconds) { return 1h; }, uploads);
    EXPECT_EQ(uploads[0].origin.time, parse_local_time("2027-01-15 09:00:00"));
    EXPECT_TRUE(uploads[0].origin.is_timed_by_commit);
    EXPECT_FALSE(uploads[1].origin.is_timed_by_commit);
    EXPECT_EQ(uploads[1].origin.unread_time, "");
}

TEST(CommitTimes, AClockUnlikeTheClasssIsInDoubtUntilTheZoneIsKnown) {
    const std::vector<std::string> offsets{"-0600", "-0600", "+0900"};
    const std::vector<Repository> repositories{{.upload = 0}, {.upload = 1}, {.upload = 2}};
    const auto open = [&](const Repository& own) { return git_files(loose(commit_at(offsets[own.upload]))); };

    std::vector<Upload> uploads(4);
    time_by_commits(repositories, open, [](std::chrono::sys_seconds) { return std::nullopt; }, uploads);
    EXPECT_EQ(uploads[0].origin.time_elsewhere, uploads[0].origin.time);
    EXPECT_EQ(uploads[2].origin.time, parse_local_time("2027-01-15 17:00:00"));
    EXPECT_EQ(uploads[2].origin.time_elsewhere, uploads[0].origin.time);
    EXPECT_THAT(uploads[3].origin.unread_time, HasSubstr("not a Git repository"));

    uploads = std::vector<Upload>(4);
    time_by_commits(repositories, open, [](std::chrono::sys_seconds) { return 1h; }, uploads);
    EXPECT_EQ(uploads[2].origin.time, parse_local_time("2027-01-15 09:00:00"));
    EXPECT_FALSE(uploads[2].origin.time_elsewhere);
}

} // namespace
} // namespace usbox::testing
