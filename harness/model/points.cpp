#include "harness/model/points.hpp"

#include <algorithm>

#include <gmpxx.h>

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

double rounded_sum(std::span<const Points> terms) {
    mpq_class sum;
    for (const Points& term : terms) {
        mpq_class fraction(term.numerator, term.denominator);
        fraction.canonicalize();
        sum += fraction;
    }
    const mpz_class hundredths(sum * 100 + mpq_class(1, 2));
    return hundredths.get_d() / 100;
}

} // namespace usbox
