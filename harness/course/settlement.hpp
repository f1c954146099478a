#pragma once

#include "harness/course/gradebook.hpp"
#include "harness/course/grades.hpp"

namespace usbox {

struct TableFile {
    std::string name;
    std::string bytes;

    // Throws InputError.
    static TableFile read(const std::string& file);
};

// All that turns a class's sheets into its grades. It is plain data, so that shards can carry it to `merge`.
struct Terms {
    std::optional<LocalTime> due;
    std::optional<LatePolicy> late;
    bool holds_if_suspect = false;
    std::optional<TableFile> roster;
    std::optional<TableFile> overrides;
    std::optional<TableFile> gradebook;
    std::optional<std::string> gradebook_column;
    bool gradebook_scale = false;
};

class Settlement {
public:
    // Reads and checks the tables. Throws InputError.
    Settlement(const Terms& terms, std::span<const Origin> submissions, std::string_view suite);

    // Throws InputError if the gradebook's column is out of something else.
    void check_points_possible(double max_score) const;
    // `report` has a sheet for each submission. Returns the text of gradebook.csv, if there is one.
    std::optional<std::string> settle(Report& report) const;

private:
    std::span<const Origin> submissions_;
    bool holds_if_suspect_;
    Rulings rulings_;
    std::optional<Gradebook> gradebook_;
};

} // namespace usbox
