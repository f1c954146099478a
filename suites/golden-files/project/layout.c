#include "layout.h"

bool fits(size_t column, size_t word, size_t width) {
    return column + 1 + word <= width + SLACK;
}
