#include "harness/compare/traceback.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <charconv>

namespace usbox {

std::optional<SourceLine> innermost_own_line(std::string_view errors, const TracebackForm& form,
                                             std::span<const ProgramFile> files) {
    std::vector<std::string_view> lines = os::split(errors, '\n');
    if (form.innermost == Innermost::last) {
        std::ranges::reverse(lines);
    }
    for (const std::string_view line : lines) {
        const std::vector<std::string_view> groups = form.frame.groups(line);
        if (groups.size() < 2) {
            continue;
        }
        std::size_t number = 0;
        std::from_chars(groups[1].data(), groups[1].data() + groups[1].size(), number);
        const ProgramFile* file = find_own_file(files, groups[0]);
        if (file != nullptr && number > 0) {
            return SourceLine{.file = visible_line(file->name), .line = number};
        }
    }
    return std::nullopt;
}

} // namespace usbox
