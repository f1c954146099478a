#include "harness/suite/choose_reading.hpp"

#include <optional>

namespace usbox {

std::size_t choose_reading(std::size_t count, const std::function<ReadingTrial(std::size_t)>& try_reading) {
    std::optional<std::size_t> first_failure;
    for (std::size_t index = 0; index < count; ++index) {
        const ReadingTrial trial = try_reading(index);
        if (trial == ReadingTrial::starts || trial == ReadingTrial::unjudged) {
            return index;
        }
        if (trial == ReadingTrial::fails && !first_failure) {
            first_failure = index;
        }
    }
    return first_failure.value_or(0);
}

} // namespace usbox
