#include "harness/workflow/platform_times.hpp"

#include "harness/intake/time_zone.hpp"
#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

#include <filesystem>

#include <fmt/core.h>

namespace usbox {

PlatformTimes times_on_gradescope(const GradeRequest& request, const Suite& suite) {
    if (!request.gradescope_metadata || !suite.due) {
        return {};
    }
    const std::string& file = *request.gradescope_metadata;
    if (!std::filesystem::is_regular_file(file)) {
        throw UsageError(fmt::format("--gradescope-metadata: {} is not a file", quote(file)));
    }
    try {
        return {.times =
                    read_gradescope_times(file, os::Contents::of(file).bytes(), *suite.due, host_time_zone)};
    } catch (const InputError& error) {
        return {.problem = headline(error.what())};
    }
}

std::vector<Origin> origins_with(std::vector<Origin> origins, const std::optional<GradescopeTimes>& times) {
    if (times) {
        origins.front().time = times->submitted;
        origins.front().time_is_utc = times->is_utc;
    }
    return origins;
}

void note_due_date(const PlatformTimes& platform, Findings& findings) {
    if (!platform.problem.empty()) {
        findings.tell(Finding::Kind::lateness,
                      "lateness could not be read from Gradescope's metadata, so no penalty was applied");
        // It may quote the metadata, which holds earlier submissions' results.
        findings.note(Finding::Kind::lateness, platform.problem);
    }
    if (!platform.times) {
        return;
    }
    const GradescopeTimes& times = *platform.times;
    if (times.is_extended) {
        findings.tell(Finding::Kind::lateness, "the due date was extended to " + to_string(times.due));
    } else if (times.platform_due) {
        findings.tell(Finding::Kind::lateness,
                      fmt::format("lateness counts from {}, though Gradescope's due date is {}",
                                  to_string(times.due), to_string(*times.platform_due)));
    }
}

} // namespace usbox
