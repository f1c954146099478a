/* gen SEED SIZE prints three integers from -SIZE to SIZE. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
    if (count != 3) {
        return 2;
    }
    const int size = atoi(words[2]);
    srand((unsigned)atoi(words[1]));
    for (int index = 0; index < 3; ++index) {
        printf("%d%c", rand() % (2 * size + 1) - size, index < 2 ? ' ' : '\n');
    }
    return 0;
}
