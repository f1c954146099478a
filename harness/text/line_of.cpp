#include "harness/text/line_of.hpp"

#include "harness/os/split.hpp"

namespace usbox {

std::string_view line_of(std::string_view text, std::size_t number) {
    for (std::size_t line = 1; !text.empty(); ++line) {
        const std::string_view words = os::take_field(text, '\n');
        if (line == number) {
            return words.substr(0, words.find('\r'));
        }
    }
    return {};
}

} // namespace usbox
