#include "harness/runner/agenda.hpp"

#include <algorithm>
#include <tuple>

namespace usbox {
namespace {

// A shorter test keeps nobody waiting for long, wherever it comes.
constexpr Duration shortest_slow_time = std::chrono::milliseconds(250);

using TestPlaces = std::map<std::string_view, std::size_t>;
using Times = std::map<std::size_t, Duration>;

// A submission's own times take the place of those in `times`.
Times with_times_of(const std::string& submission, const SlowTests& slow, const TestPlaces& places,
                    Times times) {
    if (const auto own = slow.find(submission); own != slow.end()) {
        for (const auto& [test, wall] : own->second) {
            if (const auto place = places.find(test); place != places.end()) {
                times[place->second] = wall;
            }
        }
    }
    return times;
}

std::vector<std::size_t> slowest_first(const Times& times) {
    std::vector<std::size_t> tests;
    tests.reserve(times.size());
    for (const auto& [test, wall] : times) {
        tests.push_back(test);
    }
    std::ranges::sort(tests, {}, [&](std::size_t test) { return std::pair(-times.at(test), test); });
    return tests;
}

} // namespace

std::vector<Appointment> make_agenda(const Suite& suite, std::span<const Submission> submissions,
                                     std::span<const std::optional<std::size_t>> twins,
                                     const SlowTests& slow) {
    TestPlaces places;
    if (!slow.empty()) {
        for (std::size_t test = 0; test < suite.tests.size(); ++test) {
            places.emplace(suite.tests[test].name, test);
        }
    }
    const Times of_reference = with_times_of("", slow, places, {});

    std::vector<Appointment> agenda;
    std::vector<Duration> totals(submissions.size());
    for (std::size_t index = 0; index < submissions.size(); ++index) {
        const Times times = with_times_of(submissions[index].origin.id, slow, places, of_reference);
        for (const auto& [test, wall] : times) {
            totals[index] += wall;
        }
        agenda.push_back({.submission = index, .twin = twins[index], .slow_tests = slowest_first(times)});
    }
    std::ranges::sort(agenda, {}, [&](const Appointment& appointment) {
        const std::size_t first_twin = appointment.twin.value_or(appointment.submission);
        return std::tuple(-totals[first_twin], first_twin, appointment.submission);
    });
    return agenda;
}

void note_time(SlowTests& slow, const std::string& submission, const std::string& test, Duration wall) {
    if (wall >= shortest_slow_time) {
        slow[submission][test] = wall;
    } else if (const auto own = slow.find(submission); own != slow.end()) {
        own->second.erase(test);
        if (own->second.empty()) {
            slow.erase(own);
        }
    }
}

} // namespace usbox
