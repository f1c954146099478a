#pragma once

#include <numeric>
#include <string>

struct Fraction {
    long top;
    long bottom;
};

inline Fraction reduced(long top, long bottom) {
    const long divisor = std::gcd(top, bottom) * (bottom < 0 ? -1 : 1);
    return {top / divisor, bottom / divisor};
}

inline Fraction operator+(Fraction left, Fraction right) {
    return reduced(left.top * right.bottom + right.top * left.bottom, left.bottom * right.bottom);
}

inline std::string to_string(Fraction value) {
    return std::to_string(value.top) + "/" + std::to_string(value.bottom);
}
