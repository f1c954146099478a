#include "tests/unit/paper_class.hpp"

#include "harness/course/settlement.hpp"
#include "harness/workflow/class_intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {

Suite paper_suite(const std::string& wanted) {
    Suite suite{.name = "hw"};
    suite.programs.push_back({.name = "student", .wanted = {.required = {wanted}}});
    return suite;
}

Listing listing_of(const Files& download) {
    Listing listing{.name = "download"};
    for (const auto& [path, text] : download) {
        listing.items.push_back({.path = path, .source = path});
    }
    return listing;
}

SortedClass sort_on_paper(const Files& download, std::optional<Layout> layout, const Suite& suite) {
    const Listing listing = listing_of(download);
    const auto read = [&](std::size_t /*listing*/, std::span<const std::size_t> items) {
        std::vector<std::string> texts;
        for (const std::size_t item : items) {
            texts.push_back(download.at(listing.items[item].path));
        }
        return texts;
    };
    const auto unknown_zone = [](std::chrono::sys_seconds) { return std::nullopt; };
    return sort_into_uploads(suite, {&listing, 1}, {.layout = layout, .read = read, .zone = unknown_zone});
}

Sheet judge_by_text(RawSubmission raw, const Files& download) {
    Sheet sheet{.findings = std::move(raw.submission.findings)};
    TestResult result{
        {.name = "t", .status = Status::failed, .verdict = Verdict::build_error}, {}, {.numerator = 10}};
    bool has_other_scripts = false;
    for (const Item& item : raw.items) {
        std::string name = item.path;
        for (const Rename& rename : raw.renames) {
            if (rename.path == item.path) {
                name = rename.name;
            }
        }
        const bool is_script = name.ends_with(".sh");
        sheet.files.push_back(
            {.path = name, .fate = is_script ? SubmittedFile::Fate::used : SubmittedFile::Fate::unused});
        if (name != "main.sh") {
            has_other_scripts = has_other_scripts || is_script;
            continue;
        }
        result.points = parse_points(download.at(item.source)).value();
        const bool is_right = result.points == result.max_points;
        result.status = is_right ? Status::passed : Status::failed;
        result.verdict = is_right ? Verdict::ok : Verdict::wrong_answer;
    }
    if (result.verdict == Verdict::build_error && has_other_scripts) {
        sheet.findings.hold(Finding::Kind::files, "it has no main.sh");
    }
    sheet.tests.push_back(std::move(result));
    return sheet;
}

std::string PaperGrades::scores() const {
    std::vector<std::string> pairs;
    pairs.reserve(report.sheets.size());
    for (const Sheet& sheet : report.sheets) {
        pairs.push_back(sheet.id + "=" + (sheet.grade.score ? fmt::format("{}", *sheet.grade.score) : "?"));
    }
    return fmt::format("{}{}", fmt::join(pairs, " "), error);
}

std::string PaperGrades::said() const {
    std::string text = fmt::format("{}\n", fmt::join(report.notes, "\n"));
    for (const Sheet& sheet : report.sheets) {
        text += fmt::format("{}: {}\n", sheet.id, fmt::join(sheet.findings.texts(), " | "));
    }
    return text;
}

PaperGrades grade_on_paper(const Files& download, const Terms& terms, const PaperJudge& judge,
                           const Suite& suite) {
    try {
        const Listing listing = listing_of(download);
        const SortedClass sorted = sort_on_paper(download, {}, suite);
        const Settlement settlement(terms, origins_of(sorted.uploads), suite.name);
        settlement.check_column(suite.name);
        settlement.check_maximum({.tests = {TestResult{{}, {}, {.numerator = 10}}}});
        PaperGrades grades{.report = {.suite = suite.name, .entries = {"t"}}};
        for (std::size_t index = 0; index < sorted.uploads.size(); ++index) {
            const Handin& handin = settlement.enrolment().handins[index];
            RawSubmission raw = raw_submission_of(sorted.uploads[index], {&listing, 1});
            raw.renames = renames_for(handin);
            Sheet sheet = judge(std::move(raw), download);
            sheet.id = handin.origin.id;
            sheet.name = handin.origin.name;
            grades.report.sheets.push_back(std::move(sheet));
        }
        grades.gradebook = settlement.settle(grades.report).value_or("");
        return grades;
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

} // namespace usbox::testing
