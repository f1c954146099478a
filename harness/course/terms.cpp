#include "harness/course/terms.hpp"

#include "harness/course/table.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/text/strings.hpp"

#include <utility>

#include <fmt/core.h>

namespace usbox {

TableFile TableFile::read(const std::string& file) {
    const os::Fd fd = os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK);
    if (!fd) {
        throw InputError(fmt::format("{}: error: {}", visible_line(file), os::error_text(errno)));
    }
    const struct stat status = os::status_of(fd.get());
    if (!S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, Table::max_size.count)) {
        throw InputError(fmt::format("{}: error: expected a CSV file of at most {}", visible_line(file),
                                     to_string(Table::max_size)));
    }
    return {.name = file, .bytes = os::read_all(fd)};
}

} // namespace usbox
