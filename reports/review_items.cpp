#include "reports/review_items.hpp"

#include "harness/text/pattern.hpp"

#include <algorithm>

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

using Fate = SubmittedFile::Fate;

bool was_graded(const SubmittedFile& file) {
    return file.fate == Fate::used || file.fate == Fate::renamed;
}

bool is_unused(const SubmittedFile& file) {
    return file.fate == Fate::unused;
}

// A doubt may yet hold the grade.
bool questions_the_files(const Finding& finding) {
    return finding.is_doubt() || (finding.holds_grade && finding.kind == Finding::Kind::files);
}

std::string_view last_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

bool any_names(std::span<const std::string> texts, const SubmittedFile& file) {
    return std::ranges::any_of(texts, [&](const std::string& text) { return names_path(text, file.path); });
}

void add_places(std::span<const SubmittedFile> files, const auto& is_wanted,
                std::vector<std::size_t>& places) {
    for (std::size_t index = 0; index < files.size() && places.size() < most_files_to_read; ++index) {
        if (is_wanted(files[index]) && std::ranges::count(places, index) == 0) {
            places.push_back(index);
        }
    }
}

std::string csv_cell(std::string_view text, char separator) {
    if (text.find(separator) == std::string_view::npos && text.find('"') == std::string_view::npos) {
        return std::string(text);
    }
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(::csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

// One cell of the overrides.
struct Setting {
    std::string_view id;
    std::string_view column;
    std::string_view value;
};

OverrideRow row_for(CsvLayout layout, std::string purpose, const Setting& setting) {
    OverrideRow row{.purpose = std::move(purpose), .needs_new_header = layout.columns.empty()};
    if (layout.columns.empty()) {
        layout.columns = {"id", "score", "extension", "files", "note"};
    }
    if (std::ranges::count(layout.columns, setting.column) == 0) {
        layout.columns.emplace_back(setting.column);
        row.needs_new_header = true;
    }
    std::vector<std::string> cells;
    for (const std::string& column : layout.columns) {
        std::string& cell = cells.emplace_back();
        if (column == "id") {
            cell = csv_cell(setting.id, layout.separator);
        } else if (column == setting.column) {
            cell = csv_cell(setting.value, layout.separator);
        }
    }
    const std::string_view separator(&layout.separator, 1);
    row.header = fmt::format("{}", fmt::join(layout.columns, separator));
    row.row = fmt::format("{}", fmt::join(cells, separator));
    return row;
}

bool is_held_for(const Sheet& sheet, Finding::Kind kind) {
    return std::ranges::any_of(sheet.findings.all(), [&](const Finding& finding) {
        return finding.holds_grade && finding.kind == kind;
    });
}

} // namespace

bool names_path(std::string_view text, std::string_view path) {
    constexpr std::string_view before_a_path = " \"";
    constexpr std::string_view after_a_path = " \",;:";
    for (auto start = text.find(path); start < text.size(); start = text.find(path, start + 1)) {
        const std::size_t end = start + path.size();
        const bool starts_there = start == 0 || before_a_path.find(text[start - 1]) != std::string_view::npos;
        const bool ends_there = end == text.size() || after_a_path.find(text[end]) != std::string_view::npos;
        if (starts_there && ends_there) {
            return true;
        }
    }
    return false;
}

std::vector<std::size_t> files_worth_reading(std::span<const SubmittedFile> files, const Findings& findings) {
    const std::vector<std::string> texts = findings.texts();
    const auto is_named = [&](const SubmittedFile& file) {
        return is_unused(file) && any_names(texts, file);
    };
    std::vector<std::size_t> places;
    add_places(files, was_graded, places);
    add_places(files, is_named, places);
    if (std::ranges::any_of(findings.all(), questions_the_files)) {
        add_places(files, is_unused, places);
    }
    return places;
}

std::vector<std::size_t> files_in_question(std::span<const SubmittedFile> files, const Findings& findings) {
    const std::vector<std::string> reasons = findings.reviews();
    std::vector<std::size_t> places;
    add_places(files, [&](const SubmittedFile& file) { return any_names(reasons, file); }, places);
    if (places.empty()) {
        return files_worth_reading(files, findings);
    }
    // A reason names one file, and only counts the others like it.
    add_places(files, is_unused, places);
    return places;
}

std::optional<std::size_t> file_graded_as(std::span<const SubmittedFile> files, std::string_view name) {
    // A file keeps the end of its path in the working folder, so the shortest path that ends so is the one.
    const std::string ending = fmt::format("/{}", name);
    std::optional<std::size_t> shortest;
    std::vector<std::size_t> namesakes;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const SubmittedFile& file = files[index];
        const std::string& graded_as = file.name.empty() ? file.path : file.name;
        if (!was_graded(file) || last_name(graded_as) != last_name(name)) {
            continue;
        }
        if (graded_as == name) {
            return index;
        }
        namesakes.push_back(index);
        if (graded_as.ends_with(ending) && (!shortest || file.path.size() < files[*shortest].path.size())) {
            shortest = index;
        }
    }
    if (!shortest && namesakes.size() == 1) {
        return namesakes.front();
    }
    return shortest;
}

bool awaits_only_marks(const Sheet& sheet) {
    return !sheet.grade.score && is_held_for(sheet, Finding::Kind::marks) &&
           sheet.findings.reviews().size() == 1;
}

std::vector<OverrideRow> override_rows(const Report& report, const Sheet& sheet) {
    // The words of ruling_or_score, in intake/next_steps.cpp.
    static const Pattern suggested = Pattern::deferred(R"re(write "(take .+)" in the files column)re");
    std::vector<OverrideRow> rows;
    if (is_held_for(sheet, Finding::Kind::identity)) {
        return rows;
    }
    // Files and a time are facts about the upload, whoever shares its grade.
    const std::string& uploader = report.work_of(sheet).id;
    for (const std::string& reason : sheet.findings.reviews()) {
        if (const std::optional<std::string> ruling = suggested.capture(reason)) {
            rows.push_back(row_for(report.overrides, "To " + *ruling,
                                   {.id = uploader, .column = "files", .value = *ruling}));
        }
    }
    if (is_held_for(sheet, Finding::Kind::lateness)) {
        rows.push_back(row_for(report.overrides, "To say when it came",
                               {.id = uploader, .column = "submitted", .value = "YYYY-MM-DD HH:MM"}));
    }
    rows.push_back(row_for(report.overrides, fmt::format("To give a score, out of {}", sheet.grade.max_score),
                           {.id = sheet.id, .column = "score", .value = "SCORE"}));
    return rows;
}

} // namespace usbox
