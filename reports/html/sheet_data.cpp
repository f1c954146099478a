#include "reports/html/sheet_data.hpp"

#include "harness/text/fair_size.hpp"
#include "harness/text/strings.hpp"
#include "reports/review_items.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

constexpr std::size_t most_files_listed = 100;
constexpr std::size_t most_marks = 20;
constexpr std::size_t log_size = 4000;

std::string array_of(const auto& items) {
    return fmt::format("[{}]", fmt::join(items, ","));
}

// The size to which the longer sources are cut, so that all fit. Identical ones count once.
std::size_t source_size_for(const Report& report, std::size_t budget) {
    std::unordered_set<std::string_view> seen;
    std::vector<std::size_t> sizes;
    for (const Sheet& sheet : report.sheets) {
        for (const SubmittedFile& file : sheet.files) {
            if (!file.text.empty() && seen.insert(file.text).second) {
                sizes.push_back(stored_size(file.text));
            }
        }
    }
    return fair_size(std::move(sizes), budget);
}

// Whole lines, unless the very first is too long.
std::string_view lines_within(std::string_view text, std::size_t size) {
    const std::string_view start = start_within(text, size);
    const std::size_t last_line_end = start.rfind('\n');
    const bool is_whole = start.size() == text.size();
    return is_whole || last_line_end == std::string_view::npos ? start : start.substr(0, last_line_end + 1);
}

// Places in Sheet::files: those with a text, then the other work, and last the litter.
std::vector<std::size_t> files_to_list(const Sheet& sheet) {
    std::vector<std::size_t> places(sheet.files.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::size_t place) {
        const SubmittedFile& file = sheet.files[place];
        return std::tuple(file.text.empty(), file.fate == SubmittedFile::Fate::litter,
                          file.fate == SubmittedFile::Fate::unused, place);
    });
    places.resize(std::min(places.size(), most_files_listed));
    return places;
}

// What tools said of each line, by the file's place in Sheet::files and then by line.
using Marks = std::map<std::size_t, std::map<std::size_t, std::string_view>>;

Marks marks_of(const Sheet& sheet) {
    Marks marks;
    std::size_t count = 0;
    const auto add = [&](const std::optional<Mistake>& mistake) {
        if (!mistake || !mistake->place || count == most_marks) {
            return;
        }
        const std::optional<std::size_t> file = file_graded_as(sheet.files, mistake->place->file);
        if (file && marks[*file].emplace(mistake->place->line, mistake->text).second) {
            ++count;
        }
    };
    for (const BuildResult& build : sheet.builds) {
        add(build.mistake);
    }
    for (const TestResult& result : sheet.tests) {
        add(result.why().mistake);
    }
    return marks;
}

class SheetWriter {
public:
    SheetWriter(const Report& report, Pool& pool, PageBudgets& budgets)
        : report_(report), pool_(pool), budgets_(budgets),
          source_size_(source_size_for(report, budgets.sources.bytes)) {}

    // [[text, holds the grade], ...]
    Pool::Number findings(const Sheet& sheet) {
        std::vector<std::string> items;
        for (const Finding& finding : sheet.findings.all()) {
            items.push_back(fmt::format("[{},{}]", text(finding.text), finding.holds_grade));
        }
        return record(array_of(items));
    }

    // [[place of a file in question, ...], [[purpose, header, row, needs a new header], ...]]
    Pool::Number review(const Sheet& sheet) {
        if (report_.kind != Report::Kind::grade || sheet.grade.score || awaits_only_marks(sheet)) {
            return Pool::nothing;
        }
        std::vector<std::string> rows;
        for (const OverrideRow& row : override_rows(report_, sheet)) {
            rows.push_back(fmt::format("[{},{},{},{}]", text(row.purpose), text(row.header), text(row.row),
                                       row.needs_new_header));
        }
        const std::vector<std::size_t> files =
            files_in_question(report_.work_of(sheet).files, sheet.findings);
        return record(fmt::format("[{},{}]", array_of(files), array_of(rows)));
    }

    // [status, actual, slowest, limit, [[words, breach, cases that fulfil it], ...]]
    Pool::Number promise(const Sheet& sheet) {
        if (!sheet.promise) {
            return Pool::nothing;
        }
        const PromiseKept& kept = *sheet.promise;
        std::vector<std::string> terms;
        terms.reserve(kept.terms.size());
        for (const PromiseTerm& term : kept.terms) {
            terms.push_back(
                fmt::format("[{},{},{}]", text(term.words), text(term.breach), array_of(term.fulfilled_by)));
        }
        return record(fmt::format("[{},{},{},{},{}]", static_cast<int>(kept.status), text(kept.actual),
                                  kept.slowest ? std::to_string(microseconds(*kept.slowest)) : "null",
                                  microseconds(kept.time_limit), array_of(terms)));
    }

    // [count, [[place, path, fate, name, text, is cut, [[line, text], ...]], ...]]
    Pool::Number files(const Sheet& sheet) {
        Marks marks = marks_of(sheet);
        std::vector<std::string> items;
        for (const std::size_t place : files_to_list(sheet)) {
            const SubmittedFile& file = sheet.files[place];
            const std::string_view shown = lines_within(file.text, source_size_);
            const bool is_cut = shown.size() < file.text.size();
            if (is_cut) {
                budgets_.sources.fell_short = true;
            }
            std::vector<std::string> lines;
            for (const auto& [line, words] : marks[place]) {
                lines.push_back(fmt::format("[{},{}]", line, text(words)));
            }
            items.push_back(fmt::format("[{},{},{},{},{},{},{}]", place, text(file.path),
                                        text(name_of(file.fate)), text(file.name),
                                        pool_.add_text(shown, budgets_.sources), is_cut, array_of(lines)));
        }
        return record(fmt::format("[{},{}]", sheet.files.size(), array_of(items)));
    }

    // [[program, verdict, log], ...]
    Pool::Number builds(const Sheet& sheet) {
        std::vector<std::string> items;
        for (const BuildResult& build : sheet.builds) {
            const std::string log = build.log.empty() ? build.message : shortened(build.log, log_size);
            if (!log.empty()) {
                items.push_back(fmt::format("[{},{},{}]", text(visible_line(build.program)),
                                            text(name_of(build.verdict)), text(log)));
            }
        }
        return record(array_of(items));
    }

private:
    Pool::Number text(std::string_view words) { return pool_.add_text(words, budgets_.sheets); }
    Pool::Number record(std::string json) { return pool_.add_record(std::move(json), budgets_.sheets); }

    const Report& report_;
    Pool& pool_;
    PageBudgets& budgets_;
    std::size_t source_size_;
};

} // namespace

std::vector<SheetRecords> add_sheets(const Report& report, Pool& pool, PageBudgets& budgets) {
    SheetWriter writer(report, pool, budgets);
    std::vector<SheetRecords> records;
    records.reserve(report.sheets.size());
    for (const Sheet& sheet : report.sheets) {
        records.push_back({.findings = writer.findings(sheet),
                           .review = writer.review(sheet),
                           .promise = writer.promise(sheet)});
    }
    for (std::size_t index = 0; index < records.size(); ++index) {
        records[index].files = writer.files(report.sheets[index]);
    }
    for (std::size_t index = 0; index < records.size(); ++index) {
        records[index].builds = writer.builds(report.sheets[index]);
    }
    return records;
}

} // namespace usbox::html
