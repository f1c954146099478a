#include "fraction.hpp"

#include <gtest/gtest.h>

TEST(Fraction, IsReduced) {
    EXPECT_EQ(to_string(reduced(6, 8)), "3/4");
}

TEST(Fraction, KeepsItsSignOnTop) {
    EXPECT_EQ(to_string(reduced(1, -2)), "-1/2");
}

TEST(Fraction, Adds) {
    EXPECT_EQ(to_string(reduced(1, 6) + reduced(1, 3)), "1/2");
}
