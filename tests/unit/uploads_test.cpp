// Whose each file of a download is. The names are reconstructions of each LMS's.

#include "harness/intake/intake.hpp"
#include "harness/model/lms_time.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

// "ID:FILE,FILE" for each upload, with ! after a late one's id and * after an online entry.
std::string sorted(const std::vector<std::string>& paths, std::optional<Layout> layout = {},
                   const std::string& wanted = "main.sh") {
    Files download;
    for (const std::string& path : paths) {
        download[path] = "";
    }
    std::vector<std::string> uploads;
    for (const Upload& upload : sort_on_paper(download, layout, paper_suite(wanted)).uploads) {
        std::vector<std::string> names;
        names.reserve(upload.files.size());
        for (const UploadedFile& file : upload.files) {
            names.push_back(file.name + (file.is_online_entry ? "*" : ""));
        }
        uploads.push_back(fmt::format("{}{}:{}", upload.origin.id, upload.origin.marked_late ? "!" : "",
                                      fmt::join(names, ",")));
    }
    return fmt::format("{}", fmt::join(uploads, " "));
}

TEST(Layouts, GiveBackTheIdAndTheFileWhateverTheyAreCalled) {
    for_all([] {
        const std::string id = std::to_string(*rc::gen::inRange(1, 1'000'000));
        const std::string file =
            "f" + text_from({"a", "_", "1", "_12_34_", " - ", "\x8e", "_attempt_", ".", "_question_"});
        const std::vector<std::pair<Layout, std::string>> paths{
            {Layout::moodle, fmt::format("A B_{}_assignsubmission_file_{}", id, file)},
            {Layout::blackboard, fmt::format("{}_attempt_2027-01-15-10-00-00_{}", id, file)},
            {Layout::brightspace, fmt::format("{}-9 - A B-C - Jan 5, 2027 905 AM/{}", id, file)},
            {Layout::canvas, fmt::format("de_la_cruz_LATE_{}_99_{}", id, file)},
            {Layout::canvas, fmt::format("ann_{}_99_{}", id, file)},
            {Layout::canvas, fmt::format("de_la_cruz_ann{}_question_7_99_{}", id, file)},
            {Layout::gradescope, fmt::format("submission_{}/{}", id, file)}};
        for (const auto& [layout, path] : paths) {
            const PathParts parts = parse_path(layout, path).value_or(PathParts{});
            RC_ASSERT(parts.id == id);
            RC_ASSERT(parts.file == file);
        }
    });
}

TEST(Layouts, CanvasHasAnonymousCodesAndOnlineEntries) {
    EXPECT_EQ(sorted({"anon_aB3dE_5_main.sh", "LATE_anon_12345_6_main.sh", "anon_zzzzz_link.html"}),
              "12345!:main.sh aB3dE:main.sh zzzzz:link.html*");
    EXPECT_EQ(sorted({"bo_12_text.html", "cy_LATE_13_link.html", "di_14_900_text.html"}),
              "12:text.html* 13!:link.html* 14:text.html");
}

TEST(Layouts, ACanvasGroupsNumberIsNoUsersId) {
    EXPECT_EQ(sorted({"team_1_101_901_main.sh", "team_12_102_902_main.sh", "team_3_LATE_103_903_main.sh",
                      "team_4_104_text.html"}),
              "101:main.sh 102:main.sh 103!:main.sh 104:text.html*");
    EXPECT_EQ(sorted({"ann_11_901_2027_hw.sh", "bo_12_902_main.sh"}), "11:2027_hw.sh 12:main.sh");
    EXPECT_EQ(sorted({"ann_7_901_1_a.sh", "ann_7_902_main.sh"}), "7:1_a.sh,main.sh");
}

TEST(Layouts, ANumberThatBeginsAWantedNameStaysInIt) {
    EXPECT_EQ(sorted({"li_101_50001_2_sum.py", "li_102_50002_2_sum-1.py", "li_102_50003_1_notes.txt"}, {},
                     "2_sum.py"),
              "101:2_sum.py 102:2_sum-1.py,1_notes.txt");
    EXPECT_EQ(sorted({"team_1_101_901_2_sum.py"}, {}, "2_sum.py"), "101:2_sum.py");
}

// The text of each file that is graded, with ! if it is late and ? if it is held.
std::string taken_from(const std::vector<Files>& downloads) {
    std::vector<Listing> listings;
    listings.reserve(downloads.size());
    for (const Files& download : downloads) {
        listings.push_back(listing_of(download));
    }
    const auto read = [&](std::size_t listing, std::span<const std::size_t> items) {
        std::vector<std::string> texts;
        for (const std::size_t item : items) {
            texts.push_back(downloads[listing].at(listings[listing].items[item].path));
        }
        return texts;
    };
    std::string taken;
    for (const Upload& upload : sort_into_uploads(paper_suite(), listings, {.read = read}).uploads) {
        for (const UploadedFile& file : upload.files) {
            taken += read(file.listing, std::array{file.item}).front();
        }
        taken += upload.origin.marked_late ? "!" : "";
        taken += upload.findings.holds_grade() ? "?" : "";
    }
    return taken;
}

TEST(SeveralDownloads, APlainIdInTwoIsRefused) {
    EXPECT_THROW(taken_from({{{"103/main.sh", "a"}}, {{"103/main.sh", "b"}}}), InputError);
    EXPECT_THROW(taken_from({{{"li_103_9_main.sh", "a"}}, {{"103/main.sh", "b"}}}), InputError);
    EXPECT_EQ(taken_from({{{"ann/main.sh", "a"}}, {{"bo/main.sh", "b"}}}), "ab");
}

TEST(SeveralDownloads, TheLaterUploadCountsInEitherOrderAndACopyIsNoAttempt) {
    for (const auto& [earlier, later] :
         {std::pair("li_LATE_103_99_main.sh", "li_103_100_main.sh"),
          {"anon_aB3dE_99_main.sh", "anon_aB3dE_100_main.sh"},
          {"li103_question_7_99_main.sh", "li103_question_7_100_main.sh"},
          {"HW_li_attempt_2027-01-14-10-00-00_main.sh", "HW_li_attempt_2027-01-15-10-00-00_main.sh"}}) {
        const Files first{{earlier, "old"}};
        const Files second{{later, "new"}};
        EXPECT_EQ(taken_from({first, second}), "new") << later;
        EXPECT_EQ(taken_from({second, first, second}), "new") << later;
    }
}

TEST(SeveralDownloads, UploadsWithNoOrderAreHeldUnlessTheyAreEqual) {
    const std::string path = "Li_7_assignsubmission_file/main.sh";
    EXPECT_EQ(taken_from({{{path, "a"}}, {{path, "a"}}}), "a");
    EXPECT_THAT(taken_from({{{path, "a"}}, {{path, "b"}}}), HasSubstr("?"));
}

TEST(TimeZones, AreFilesOfTheHostsOrRules) {
    const Workspace zones;
    zones.write("America/Los_Angeles", "TZif");
    for (const char* name : {"America/Los_Angeles", ":America/Los_Angeles", "UTC", "",
                             "CST6CDT,M3.2.0,M11.1.0", "<+0530>-5:30"}) {
        EXPECT_TRUE(names_a_zone(name, zones / "")) << name;
    }
    for (const char* name : {"America/Los_Angelos", "America", "PST", "Pacific Time", "-08:00"}) {
        EXPECT_FALSE(names_a_zone(name, zones / "")) << name;
    }
}

TEST(Layouts, NamesThatOnlyResembleCanvassArePlain) {
    EXPECT_EQ(sorted({"hw_1001_2027_a/main.sh", "hw_1002_2027_b/main.sh"}),
              "hw_1001_2027_a:main.sh hw_1002_2027_b:main.sh");
    EXPECT_EQ(sorted({"ann_2027_1_hw/main.sh", "bo_2027_1_hw/main.sh"}),
              "ann_2027_1_hw:main.sh bo_2027_1_hw:main.sh");
    EXPECT_EQ(sorted({"ann_11_901_hw/main.sh", "bo_12_902_hw/main.sh"}), "11:hw/main.sh 12:hw/main.sh");
}

TEST(Layouts, OneThatIsGivenIsNotSecondGuessed) {
    EXPECT_EQ(sorted({"ann_11_901_hw/main.sh"}, Layout::plain), "ann_11_901_hw:main.sh");
    EXPECT_EQ(sorted({"x/ann_11_901_main.sh", "x/a.sh", "x/b.sh"}, Layout::canvas), "11:main.sh");
    EXPECT_EQ(sorted({"ann/main.sh"}, Layout::moodle), "");
}

TEST(Layouts, MoodleHasOnlineTextAndADefaultTeam) {
    EXPECT_EQ(sorted({"A B_7_assignsubmission_onlinetext/onlinetext.html",
                      "Default team_assignsubmission_file/main.sh"}),
              "7:onlinetext.html* Default team:main.sh");
}

TEST(Layouts, ABlackboardAttemptWithOnlyAReceiptIsAnOnlineEntry) {
    const Files download{
        {"TP_1_s_a_tentative_2027-01-15-10-00-00.txt", "Nom : Ann Lee (s_a)\r\nExercice : TP_1\r\n"},
        {"TP_1_s_a_tentative_2027-01-14-10-00-00_main.sh", ""},
        {"TP_1_s_a_tentative_2027-01-13-10-00-00_old.sh", ""}};
    const Upload upload = sort_on_paper(download).uploads.at(0);
    EXPECT_EQ(upload.origin.id, "s_a");
    EXPECT_EQ(upload.origin.name, "Ann Lee");
    EXPECT_TRUE(upload.files.at(0).is_online_entry);
    EXPECT_EQ(upload.superseded.at(0).name, "main.sh");
    EXPECT_EQ(upload.superseded.at(1).name, "old.sh");
}

TEST(Layouts, AnOnlyFolderIsOneStudentUnlessItHoldsAClass) {
    EXPECT_EQ(sorted({"bo/main.py", "bo/util.py"}, {}, "*.py"), "bo:main.py,util.py");
    EXPECT_EQ(sorted({"bo/src/a.py", "bo/tests/b.py"}, {}, "**/*.py"), "bo:src/a.py,tests/b.py");
    EXPECT_EQ(sorted({"submissions/ann.py", "submissions/bo.py"}, {}, "*.py"), "ann:ann.py bo:bo.py");
    EXPECT_EQ(sorted({"hw1/ann/main.sh", "hw1/bo/main.sh"}), "ann:main.sh bo:main.sh");
    EXPECT_EQ(sorted({"a/b/ann_11_901_main.sh"}), "11:main.sh");
}

TEST(Layouts, OneIdUnderTwoNamesIsRefused) {
    EXPECT_THROW(sorted({"Ann_2_assignsubmission_file/main.sh", "Red_2_assignsubmission_file/main.sh"}),
                 InputError);
}

TEST(SinglePaths, TakeAsManyFoldersAsTellThemApart) {
    const std::vector<std::filesystem::path> paths{"/c/ann/x/hw", "/c/bo/x/hw", "/c/cy"};
    EXPECT_THAT(ids_for_single_paths(paths), ElementsAre("ann/x/hw", "bo/x/hw", "cy"));
}

TEST(GradescopeMetadata, TimesMoveToTheCoursesZoneWhereThatIsKnown) {
    const auto read = [](const std::string& time, std::optional<std::chrono::seconds> offset) {
        const auto zone = [&](std::chrono::sys_seconds) { return offset; };
        return read_gradescope_metadata("m.yml", "submission_1:\n  :created_at: " + time + "\n", zone)
            .at("1");
    };
    EXPECT_EQ(read("2027-01-16 05:00:00.5 Z", -6h).time, parse_local_time("2027-01-15 23:00:00"));
    EXPECT_EQ(read("2027-01-15 21:00:00 -08:00", -6h).time, parse_local_time("2027-01-15 23:00:00"));
    EXPECT_EQ(read("2027-01-15 21:00:00 -08:00", {}).time, parse_local_time("2027-01-15 21:00:00"));
    EXPECT_TRUE(read("2027-01-16 05:00:00 Z", {}).time_is_utc);
    EXPECT_EQ(read("soon", {}).unread_time, "soon");
}

TEST(GradescopeMetadata, MayHoldWhatRubyWrites) {
    const std::string text = R"(---
submission_7:
  :submitters:
  - &1
    :name: Ann Lee
    :sid:
    :email: ann@example.invalid
  :created_at: &2 2027-01-15 10:00:00.000000000 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: !binary |-
      /w==
  :history:
  - :submitters:
    - *1
    :created_at: *2
)";
    const Origin origin = read_gradescope_metadata("m.yml", text, host_time_zone).at("7");
    EXPECT_EQ(origin.id, "ann@example.invalid");
    EXPECT_THAT(origin.other_ids, ElementsAre("7"));
}

TEST(LmsTimes, AreReadInManyLanguagesAndNeverGuessed) {
    for (const char* text :
         {"Friday, 15 January 2027, 9:05 PM", "Freitag, 15. Januar 2027, 21:05", "15 janv. 2027 2105",
          "viernes, 15 de enero de 2027, 21:05", "15 ene 2027 905 p. m.", "2027年1月15日 21:05",
          "15.01.2027 21:05", "1/15/2027 9:05 PM", "15-01-2027 2105",
          "Friday, January 15, 2027, 9:05\u202fPM", "2027-01-15 21:05"}) {
        EXPECT_EQ(parse_lms_time(text), parse_local_time("2027-01-15 21:05")) << text;
    }
    for (const char* text :
         {"01/02/2027 9:05", "2027年1月15日 下午 9:05", "15 jui 2027 21:05", "31 februari 2027 2105", ""}) {
        EXPECT_EQ(parse_lms_time(text), std::nullopt) << text;
    }
}

} // namespace
} // namespace usbox::testing
