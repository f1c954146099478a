#include "measure.h"

#include <string.h>

long measure(const char* word) {
    return (long)strlen(word);
}
