#pragma once

#include "harness/model/local_time.hpp"

#include <optional>
#include <string>

namespace usbox {

// Whose a submission is and when it came, as far as its download tells.
struct Origin {
    std::string id; // Visible text, as is the name.
    std::string name;
    std::optional<LocalTime> time;
    bool marked_late = false;
};

} // namespace usbox
