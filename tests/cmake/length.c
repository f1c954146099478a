// length WORD LENGTH: succeeds if the word has that length.

#include "measure.h"

#include <stdlib.h>

int main(int count, char** words) {
    return count == 3 && measure(words[1]) == strtol(words[2], NULL, 10) ? EXIT_SUCCESS : EXIT_FAILURE;
}
