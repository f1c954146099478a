// Reads a count and that many integers, and prints the largest.
#include <limits.h>
#include <stdio.h>

int main(void) {
    int largest = INT_MIN;
    int count = 0;
    scanf("%d", &count);
    for (int value = 0; count-- > 0 && scanf("%d", &value) == 1;) {
        largest = value > largest ? value : largest;
    }
    printf("%d\n", largest);
}
