// Prints the sum of two integers from stdin.
#include <stdio.h>

int main(void) {
    long left = 0;
    long right = 0;
    if (scanf("%ld %ld", &left, &right) != 2) {
        fputs("expected two integers\n", stderr);
        return 1;
    }
    printf("%ld\n", left + right);
}
