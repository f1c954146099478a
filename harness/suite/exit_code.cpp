#include "harness/suite/exit_code.hpp"

#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

namespace usbox {

std::optional<int> parse_exit_code(std::string_view bytes) {
    if (bytes.starts_with(byte_order_mark)) {
        bytes.remove_prefix(byte_order_mark.size());
    }
    const std::optional<int> code = parse_decimal<int>(trim(bytes));
    if (!code || *code < 0 || *code > greatest_exit_code) {
        return std::nullopt;
    }
    return code;
}

} // namespace usbox
