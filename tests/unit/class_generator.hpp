#pragma once

// Makes up a class from a seed: its download in any layout, its tables, and what each student should get. The
// names are reconstructions of each LMS's, and the people are invented.

#include "harness/intake/layouts.hpp"
#include "tests/unit/paper_class.hpp"

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace usbox::testing {

// What one attempt holds.
struct GeneratedWork {
    Files files;
    double points = 0;        // That it deserves, out of 10.
    std::string ruling;       // The overrides' `files` cell without which it does not get them, if any.
    bool is_misnamed = false; // The suite asks for one name, and the program has a wholly different one.
};
// With `is_flat`, the layout has no room for folders.
using WorkMaker = std::function<GeneratedWork(std::mt19937& random, bool is_flat)>;

// A main.sh that holds its points, as `judge_by_text` reads it. Some are misnamed, and have a ruling.
GeneratedWork make_plain_work(std::mt19937& random, bool is_flat);

struct GeneratedStudent {
    std::string name;
    std::string gradebook_id;
    std::string download_id;
    std::string group;
    std::string cell;            // That the gradebook has for them at first.
    std::optional<double> grade; // Empty if they have none.
    bool is_misnamed = false;    // As their work is.
};

struct GeneratedClass {
    Layout layout = Layout::plain;
    Files download;
    Terms terms;
    std::vector<GeneratedStudent> students;  // In the order of the gradebook's rows.
    std::size_t grade_column = 0;            // Of the gradebook.
    std::optional<std::size_t> bad_override; // The line, from 1, that contradicts the rest.
};

GeneratedClass generate_class(unsigned seed, const WorkMaker& make_work = make_plain_work);

} // namespace usbox::testing
