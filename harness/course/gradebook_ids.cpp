#include "harness/course/gradebook_ids.hpp"

#include "harness/course/identity.hpp"
#include "harness/model/names.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

namespace usbox {
namespace {

// Where several columns hold the same ids, the first of these is taken.
constexpr auto id_headers =
    name_list("id", "identifier", "username", "orgdefinedid", "studentid", "studentnumber", "studentno",
              "sid", "sisuserid", "sisloginid", "idnumber", "userid", "login", "email", "emailaddress");

// Moodle writes "Participant 123", in the site's language.
const BytePattern& participant() {
    static const BytePattern pattern(R"((?P<word>[^\d]{3,})(?P<number>\d+))");
    return pattern;
}

// Whether the cells that are a word and a number are most of the column, and all have the same word.
bool is_numbered(const Table& table, std::size_t column) {
    std::set<std::string> words;
    std::size_t count = 0;
    for (const Row& row : table.rows()) {
        if (auto parts = participant().match(row[column].text)) {
            words.insert(parts->at("word"));
            ++count;
        }
    }
    return words.size() == 1 && 2 * count > table.rows().size();
}

// A column, and where it would put the class.
struct Candidate {
    IdColumn column;
    std::map<std::string, std::size_t> rows; // By id key.
    bool has_repeats = false;
};

Candidate try_column(const Table& table, IdColumn column, const ExpectedIds& expected) {
    Candidate candidate{.column = column};
    for (std::size_t row = 0; row < table.rows().size(); ++row) {
        const std::string key = id_key(id_in(table.rows()[row], column));
        if (expected.all.contains(key) && !candidate.rows.emplace(key, row).second) {
            candidate.has_repeats = true;
        }
    }
    return candidate;
}

// Whether to choose `chosen` would move or lose anyone whom `rival` places.
bool displaces(const Candidate& chosen, const Candidate& rival, const ExpectedIds& expected) {
    return std::ranges::any_of(rival.rows, [&](const auto& placed) {
        const auto found = chosen.rows.find(placed.first);
        if (found == chosen.rows.end()) {
            return !expected.in_any_column.contains(placed.first);
        }
        return found->second != placed.second;
    });
}

[[noreturn]] void refuse_both(const Table& table, IdColumn one, IdColumn other) {
    const Cell& header = table.header()[one.index];
    table.diagnostics().fail(
        header.mark, fmt::format("the students' ids could be in the column {} or in {}, which give different "
                                 "rows; call the right one id, and the other something else",
                                 quote(header.text), quote(table.header()[other.index].text)));
}

bool any_has_naming(std::span<const Origin> submissions, Origin::Naming naming) {
    return std::ranges::count(submissions, naming, &Origin::naming) > 0;
}

std::optional<IdColumn> numbered_column(const Table& table) {
    const std::size_t index = table.column("identifier").value_or(0);
    if (!is_numbered(table, index)) {
        return std::nullopt;
    }
    return IdColumn{.index = index, .is_numbered = true};
}

std::optional<IdColumn> lms_own_column(const Table& table, const ExpectedIds& expected,
                                       std::span<const Origin> submissions) {
    const std::optional<std::size_t> id = table.column("id");
    const bool has_canvas_headers =
        table.column("student") || table.column("sis user id") || table.column("sis login id");
    if (id && has_canvas_headers && any_has_naming(submissions, Origin::Naming::id_only)) {
        return IdColumn{.index = *id};
    }
    const std::optional<IdColumn> numbered = numbered_column(table);
    if (!numbered || !any_has_naming(submissions, Origin::Naming::person_or_team)) {
        return std::nullopt;
    }
    // A translated worksheet is told from a list of logins such as user12 by the ids that it has.
    const bool is_a_worksheet =
        table.column("maximum grade") || !try_column(table, *numbered, expected).rows.empty();
    return is_a_worksheet ? numbered : std::nullopt;
}

// Nothing if no column has a known header.
std::optional<Candidate> best_known_column(const Table& table, const ExpectedIds& expected) {
    std::vector<Candidate> candidates;
    if (const std::optional<IdColumn> numbered = numbered_column(table)) {
        candidates.push_back(try_column(table, *numbered, expected));
    }
    for (const std::size_t index : known_id_columns(table)) {
        candidates.push_back(try_column(table, {.index = index}, expected));
    }
    if (candidates.empty()) {
        return std::nullopt;
    }
    const Candidate& best =
        *std::ranges::max_element(candidates, {}, [](const Candidate& one) { return one.rows.size(); });
    for (const Candidate& rival : candidates) {
        if (rival.rows.size() == best.rows.size() && displaces(best, rival, expected)) {
            refuse_both(table, best.column, rival.column);
        }
    }
    return best;
}

bool first_column_counts_rows(const Table& table) {
    std::size_t number = 0;
    for (const Row& row : table.rows()) {
        if (id_key(row.front().text) != std::to_string(++number)) {
            return false;
        }
    }
    return true;
}

// Row numbers match any small ids, so however many they match, they do not outweigh another column's.
void check_has_no_rival(const Table& table, const Candidate& first, const ExpectedIds& expected) {
    const std::size_t enough = first_column_counts_rows(table) ? 1 : first.rows.size();
    for (std::size_t index = 1; index < table.header().size(); ++index) {
        const Candidate rival = try_column(table, {.index = index}, expected);
        const auto is_whole = [&](const Row& row) { return !row[index].text.empty(); };
        const bool could_be_ids = !rival.has_repeats && std::ranges::all_of(table.rows(), is_whole);
        if (could_be_ids && rival.rows.size() >= enough && displaces(first, rival, expected)) {
            refuse_both(table, first.column, rival.column);
        }
    }
}

} // namespace

std::string id_in(const Row& row, IdColumn column) {
    const std::string& text = row[column.index].text;
    auto parts = column.is_numbered ? participant().match(text) : std::nullopt;
    return visible_line(parts ? parts->at("number") : text);
}

std::vector<std::size_t> known_id_columns(const Table& table) {
    std::vector<std::size_t> columns;
    for (const std::string_view header : id_headers) {
        if (const std::optional<std::size_t> column = table.column(header)) {
            columns.push_back(*column);
        }
    }
    return columns;
}

IdColumn find_id_column(const Table& table, const ExpectedIds& expected,
                        std::span<const Origin> submissions) {
    if (const std::optional<IdColumn> own = lms_own_column(table, expected, submissions)) {
        return *own;
    }
    const std::optional<Candidate> known = best_known_column(table, expected);
    const Candidate first = try_column(table, {.index = 0}, expected);
    if (known && (!known->rows.empty() || first.rows.empty())) {
        return known->column;
    }
    if (first.rows.empty()) {
        return first.column;
    }
    const bool has_other_ids =
        known && !squeezed(table.header()[known->column.index].text).starts_with("email");
    if (has_other_ids && first_column_counts_rows(table)) {
        refuse_both(table, first.column, known->column);
    }
    check_has_no_rival(table, first, expected);
    return first.column;
}

} // namespace usbox
