/* gen SEED SIZE prints three integers from -SIZE to SIZE. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
    if (count != 3) {
        return 2;
    }
    const long size = atol(words[2]);
    srandom((unsigned)atol(words[1]));
    for (int index = 0; index < 3; ++index) {
        printf("%ld%c", random() % (2 * size + 1) - size, index < 2 ? ' ' : '\n');
    }
    return 0;
}
