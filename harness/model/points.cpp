#include "harness/model/exact.hpp"
#include "harness/text/numbers.hpp"

namespace usbox {

std::optional<Points> parse_points(std::string_view text) {
    const auto fraction = parse_fraction(text);
    if (!fraction) {
        return std::nullopt;
    }
    return Points{.numerator = fraction->numerator, .denominator = fraction->denominator};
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
    // Whole points skip GMP: they are the usual case, and a class has very many.
    if (points.denominator == 1) {
        return static_cast<double>(points.numerator);
    }
    return rounded(exact(points));
}

double unrounded(Points points) {
    return static_cast<double>(points.numerator) / static_cast<double>(points.denominator);
}

Exact exact_sum(std::span<const TestResult> results, Points TestResult::* member) {
    Exact sum;
    for (const TestResult& result : results) {
        sum += exact(result.*member);
    }
    return sum;
}

} // namespace usbox
