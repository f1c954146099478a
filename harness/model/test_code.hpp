#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// The source code that hidden tests use. An open test may run it too, and a runtime may then quote it.
struct TestCode {
    std::vector<std::string> files; // Their last names.
    std::vector<std::string> lines; // Sorted, and without the white space around them.

    [[nodiscard]] bool has_file(std::string_view path) const;
    // Visible text without the lines of this code that it quotes, as a traceback or a failed assertion does.
    // What the code prints on purpose stays.
    [[nodiscard]] std::string withheld_from(std::string_view text) const;
};

} // namespace usbox
