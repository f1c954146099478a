#pragma once

#include "harness/course/table.hpp"
#include "harness/model/result.hpp"

namespace usbox {

// An LMS's own export, of which one column is to be filled in.
class Gradebook {
public:
    struct IdColumn {
        std::size_t index = 0;
        bool numbered = false; // Each id comes after a word.
    };

    // Finds the column of ids that has the most of `ids`, and the column to fill: `column`, or else the one
    // called `suite`, or else the only one that there could be. Throws InputError where it is not sure.
    Gradebook(Table table, std::span<const std::string> ids, const std::optional<std::string>& column,
              std::string_view suite);

    [[nodiscard]] std::vector<std::string> ids() const;
    // Empty if the export does not say.
    [[nodiscard]] std::optional<Points> points_possible() const { return possible_; }
    // Throws InputError about the column to fill.
    [[noreturn]] void refuse(const std::string& reason) const;

    // The export with each grade in its place. `notes` are told who is missing on either side.
    [[nodiscard]] std::string filled_in(std::span<const Sheet> sheets, std::vector<std::string>& notes) const;

private:
    void find_ids(std::span<const std::string> ids);
    void find_column(const std::optional<std::string>& wanted, std::string_view suite);
    [[nodiscard]] std::vector<std::size_t> assignment_columns() const;
    [[nodiscard]] std::optional<Points> find_points_possible() const;
    [[nodiscard]] bool has_decimal_comma() const;

    Table table_;
    IdColumn id_column_;
    std::size_t column_ = 0;
    std::optional<Points> possible_;
};

} // namespace usbox
