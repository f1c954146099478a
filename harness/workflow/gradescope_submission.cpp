#include "harness/workflow/gradescope_submission.hpp"

#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using std::chrono::seconds;

// Throws std::invalid_argument for a time that is there but cannot be read.
std::optional<Timestamp> time_at(const Json& object, const char* path) {
    const Json::json_pointer pointer(path);
    if (!object.contains(pointer) || object.at(pointer).is_null()) {
        return std::nullopt;
    }
    const Json& value = object.at(pointer);
    const std::string text = value.is_string() ? value.get<std::string>() : value.type_name();
    const std::optional<Timestamp> time = parse_timestamp(text);
    if (!time || !time->offset) {
        throw std::invalid_argument(fmt::format(
            "expected a time such as 2027-01-15T23:59:00-08:00 at {}, but found {}", path, quote(text)));
    }
    return time;
}

LocalTime on_clock(const Timestamp& time, seconds offset) {
    return LocalTime(time.moment().time_since_epoch() + offset);
}

// Nothing if no clock on Earth shows `suite_due` at the platform's due date.
std::optional<seconds> offset_that_agrees(const Timestamp& platform_due, LocalTime suite_due) {
    using Quarters = std::chrono::duration<long, std::ratio<15L * 60>>;
    const seconds gap = suite_due - on_clock(platform_due, 0s);
    const seconds offset = std::chrono::round<Quarters>(gap);
    // One may end at 23:59 and the other at midnight.
    const bool is_whole = std::chrono::abs(gap - offset) <= 1min;
    if (!is_whole || offset < -12h || offset > 14h) {
        return std::nullopt;
    }
    return offset;
}

std::optional<Timestamp> latest_own_due(const Json& metadata, const std::optional<Timestamp>& platform_due) {
    std::optional<Timestamp> latest;
    if (!metadata.contains("users")) {
        return latest;
    }
    for (const Json& user : metadata.at("users")) {
        const std::optional<Timestamp> own = time_at(user, "/assignment/due_date");
        const bool is_own = own && (!platform_due || own->moment() != platform_due->moment());
        if (is_own && (!latest || own->moment() > latest->moment())) {
            latest = own;
        }
    }
    return latest;
}

GradescopeTimes times_in(const Json& metadata, LocalTime suite_due, const TimeZone& zone) {
    const std::optional<Timestamp> created = time_at(metadata, "/created_at");
    if (!created) {
        throw std::invalid_argument("it has no created_at, so the submission's time is not known");
    }
    const std::optional<Timestamp> platform_due = time_at(metadata, "/assignment/due_date");
    const Timestamp model = platform_due.value_or(*created);
    const std::optional<seconds> agreed = platform_due ? offset_that_agrees(model, suite_due) : std::nullopt;
    const std::optional<seconds> known = agreed ? agreed : zone(model.moment());
    const seconds offset = known.value_or(model.offset.value());

    GradescopeTimes times{
        .submitted = on_clock(*created, offset), .due = suite_due, .is_utc = !known && offset == 0s};
    if (platform_due && !agreed) {
        times.platform_due = on_clock(*platform_due, offset);
    }
    if (const std::optional<Timestamp> own = latest_own_due(metadata, platform_due)) {
        // It lasts to the end of its minute, as a suite's does.
        const LocalTime own_due = std::chrono::floor<std::chrono::minutes>(on_clock(*own, offset)) + 59s;
        times.is_extended = own_due > suite_due;
        times.due = std::max(own_due, suite_due);
    }
    // Both ends of an extension's delay are the platform's, so no offset changes it.
    times.is_utc = times.is_utc && !times.is_extended;
    return times;
}

} // namespace

GradescopeTimes read_gradescope_times(const std::string& file, std::string_view text, LocalTime suite_due,
                                      const TimeZone& zone) {
    const auto refusal = [&](const std::exception& reason) {
        return InputError(fmt::format("{}: error: {}", visible_line(file), headline(reason.what())));
    };
    try {
        return times_in(Json::parse(text), suite_due, zone);
    } catch (const Json::exception& reason) {
        throw refusal(reason);
    } catch (const std::invalid_argument& reason) {
        throw refusal(reason);
    }
}

} // namespace usbox
