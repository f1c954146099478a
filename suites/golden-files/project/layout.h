#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a space and a word still fit on a line.
bool fits(size_t column, size_t word, size_t width);
