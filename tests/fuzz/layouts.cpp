#include "harness/intake/layouts.hpp"
#include "harness/model/lms_time.hpp"
#include "tests/fuzz/fuzz.hpp"

void usbox::fuzz(std::string_view input) {
    for (const Layout layout : lms_layouts) {
        std::optional<PathParts> parts = parse_path(layout, input);
        if (!parts) {
            continue;
        }
        reread_canvas_groups(std::array{&*parts});
        require(!parts->id.empty() && parts->id.find('/') == std::string::npos);
        require(input.ends_with(parts->file));
    }
    require(input.starts_with(parse_path(Layout::plain, input).value().id));
    if (const std::optional<LocalTime> time = parse_lms_time(input)) {
        require(parse_lms_time(to_string(*time)) == time);
    }
}
