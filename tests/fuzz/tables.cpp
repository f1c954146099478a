#include "harness/course/table.hpp"
#include "tests/fuzz/fuzz.hpp"

void usbox::fuzz(std::string_view input) {
    try {
        const Table table("fuzz.csv", input);
        require(table.with_cells(0, {}) == input);
        if (!table.rows().empty()) {
            require(table.with_cells(table.header().size() - 1, {{0, "1,5"}}).size() >= 3);
        }
    } catch (const InputError& error) {
        require(std::string_view(error.what()).starts_with("fuzz.csv:"));
    }
}
