#include "harness/model/exact.hpp"

#include <algorithm>

namespace usbox {

std::optional<Points> parse_points(std::string_view text) {
    constexpr std::size_t max_digits = 9;
    const std::string_view whole = text.substr(0, text.find('.'));
    const std::string_view fraction = text.substr(std::min(whole.size() + 1, text.size()));
    if (whole.size() > max_digits || fraction.size() > max_digits || (whole.empty() && fraction.empty())) {
        return std::nullopt;
    }
    Points points;
    for (const std::string_view digits : {whole, fraction}) {
        for (const char digit : digits) {
            if (digit < '0' || digit > '9') {
                return std::nullopt;
            }
            points.numerator = points.numerator * 10 + static_cast<std::uint64_t>(digit - '0');
        }
    }
    for (std::size_t place = 0; place < fraction.size(); ++place) {
        points.denominator *= 10;
    }
    return points;
}

Exact exact(Points points) {
    Exact fraction(points.numerator, points.denominator);
    fraction.canonicalize();
    return fraction;
}

Points to_points(const Exact& value) {
    if (value.get_num().fits_ulong_p() && value.get_den().fits_ulong_p()) {
        return {value.get_num().get_ui(), value.get_den().get_ui()};
    }
    constexpr std::uint64_t billion = 1'000'000'000;
    return {mpz_class(value * billion + Exact(1, 2)).get_ui(), billion};
}

double rounded(const Exact& value) {
    return mpz_class(value * 100 + Exact(1, 2)).get_d() / 100;
}

double rounded(Points points) {
    // Most are whole, and a class has very many.
    return points.denominator == 1 ? static_cast<double>(points.numerator) : rounded(exact(points));
}

Exact exact_sum(std::span<const TestResult> results, Points TestResult::* member) {
    Exact sum;
    for (const TestResult& result : results) {
        sum += exact(result.*member);
    }
    return sum;
}

} // namespace usbox
