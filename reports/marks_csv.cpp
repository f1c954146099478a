#include "reports/marks_csv.hpp"

#include "harness/text/strings.hpp"
#include "reports/csv.hpp"

#include <map>

#include <fmt/core.h>

namespace usbox {

BlankMarks blank_marks(const Report& report) {
    if (report.sheets.empty()) {
        return {};
    }
    BlankMarks blank{.csv = fmt::format("{}id,name", byte_order_mark)};
    for (const TestResult& mark : report.sheets.front().marks) {
        const std::string& entry = blank.entries.emplace_back(visible_line(mark.name));
        blank.csv += fmt::format(",{},{}", text_cell(entry), text_cell(entry + " comment"));
    }
    blank.csv += "\r\n";

    std::map<std::string, std::string> names;
    for (const Sheet& sheet : report.sheets) {
        const std::string& id = sheet.group.empty() ? sheet.id : sheet.group;
        const auto [name, is_new] = names.try_emplace(id);
        if (is_new) {
            blank.ids.push_back(id);
        }
        if (sheet.group.empty()) {
            name->second = sheet.name;
        } else {
            name->second += (is_new ? "" : " + ") + (sheet.name.empty() ? sheet.id : sheet.name);
        }
    }
    const std::string empty_cells(2 * blank.entries.size(), ',');
    for (const std::string& id : blank.ids) {
        blank.csv += fmt::format("{},{}{}\r\n", text_cell(id), text_cell(names[id]), empty_cells);
    }
    return blank;
}

} // namespace usbox
