#include "harness/workflow/marks_file.hpp"

#include "harness/course/identity.hpp"
#include "harness/course/staff_cells.hpp"
#include "harness/course/terms.hpp"
#include "harness/text/strings.hpp"
#include "reports/marks_csv.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

struct Contents {
    bool fits = false; // It has a column for each entry, and a row for each id.
    bool is_typed_in = false;
};

Contents contents_of(const Table& table, const BlankMarks& blank) {
    const std::optional<std::size_t> id_column = table.column("id");
    const std::optional<std::size_t> name_column = table.column("name");
    Contents contents;
    std::set<std::string> keys;
    for (const Row& row : table.rows()) {
        keys.insert(id_key(line_called(table, row, "id").text));
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (column != id_column && column != name_column && !row[column].text.empty()) {
                contents.is_typed_in = true;
            }
        }
    }
    const auto has_column = [&](const std::string& entry) { return table.column(entry).has_value(); };
    const auto has_row = [&](const std::string& id) { return keys.contains(id_key(id)); };
    contents.fits = std::ranges::all_of(blank.entries, has_column) && std::ranges::all_of(blank.ids, has_row);
    return contents;
}

Contents contents_of(const fs::path& file, const BlankMarks& blank) {
    try {
        return contents_of(Table(file, TableFile::read(file).bytes), blank);
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

std::optional<MarksFile> new_marks_file(const fs::path& folder, Report& report) {
    const bool marks_were_given = !report.marks.columns.empty();
    if (marks_were_given || report.partial || report.sheets.empty() || report.sheets.front().marks.empty()) {
        return std::nullopt;
    }
    BlankMarks blank = blank_marks(report);
    fs::path path = folder / "marks.csv";
    for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
        const Contents contents = contents_of(path, blank);
        if (contents.is_typed_in) {
            report.notes.push_back(fmt::format("the marks in {} were not used; add {}",
                                               visible_line(path.native()),
                                               shell_word("--marks=" + path.native())));
        }
        if (contents.fits) {
            return std::nullopt;
        }
        path = folder / fmt::format("marks-{}.csv", number);
    }
    return MarksFile{.path = path, .text = std::move(blank.csv)};
}

} // namespace usbox
