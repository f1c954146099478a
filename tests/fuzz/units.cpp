#include "harness/load/limit_text.hpp"
#include "harness/model/local_time.hpp"
#include "harness/model/points.hpp"
#include "tests/fuzz/fuzz.hpp"

#include <stdexcept>

void usbox::fuzz(std::string_view input) {
    require(parse_points(input).value_or(Points{}).denominator > 0);
    require(parse_period(input).value_or(std::chrono::seconds(0)).count() >= 0);
    if (const auto time = parse_local_time(input)) {
        require(parse_local_time(to_string(*time)) == time);
    }
    for (const std::string_view name : limit_names) {
        Limits limits;
        try {
            set_limit(limits, name, input);
        } catch (const std::invalid_argument&) {
            require(limits == Limits{});
        }
        require(limits.memory != Bytes{} && limits.wall.value_or(Duration(1)).count() > 0);
    }
}
