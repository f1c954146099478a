#pragma once

// Grades a class on paper: through every rule of intake and of the course, with no file and no process.

#include "harness/course/terms.hpp"
#include "harness/intake/uploads.hpp"
#include "harness/model/result.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace usbox::testing {

// Texts by path.
using Files = std::map<std::string, std::string>;

// It is called hw, wants `wanted`, and is out of 10.
Suite paper_suite(const std::string& wanted = "main.sh");

// Each item's source is its path in `download`.
Listing listing_of(const Files& download);
// The course's time zone is not known.
SortedClass sort_on_paper(const Files& download, std::optional<Layout> layout = {},
                          const Suite& suite = paper_suite());

// Stands in for matching and running. The sheet needs no id and no name.
using PaperJudge = std::function<Sheet(RawSubmission raw, const Files& download)>;
// A main.sh earns the points that it holds. With none, it is a build error, or a review if anything else is a
// script.
Sheet judge_by_text(RawSubmission raw, const Files& download);

struct PaperGrades {
    Report report;
    std::string gradebook;
    std::string error; // If the class was refused.

    // "ID=SCORE" for each sheet, with ? for a blank grade. Or else the error.
    [[nodiscard]] std::string scores() const;
    // The report's notes and every sheet's findings.
    [[nodiscard]] std::string said() const;
};

PaperGrades grade_on_paper(const Files& download, const Terms& terms, const PaperJudge& judge = judge_by_text,
                           const Suite& suite = paper_suite());

} // namespace usbox::testing
