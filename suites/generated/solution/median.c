/* Prints the median of three integers. */
#include <stdio.h>

int main(void) {
    int a = 0;
    int b = 0;
    int c = 0;
    if (scanf("%d %d %d", &a, &b, &c) != 3) {
        return 1;
    }
    const int low = a < b ? a : b;
    const int high = a < b ? b : a;
    const int at_least_low = c < low ? low : c;
    printf("%d\n", at_least_low > high ? high : at_least_low);
    return 0;
}
