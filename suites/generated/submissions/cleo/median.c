/* Wrong when all three numbers are negative. */
#include <stdio.h>

int main(void) {
    int a = 0;
    int b = 0;
    int c = 0;
    if (scanf("%d %d %d", &a, &b, &c) != 3) {
        return 1;
    }
    int low = a;
    int high = 0;
    const int numbers[] = {a, b, c};
    for (int index = 0; index < 3; ++index) {
        low = numbers[index] < low ? numbers[index] : low;
        high = numbers[index] > high ? numbers[index] : high;
    }
    printf("%d\n", a + b + c - low - high);
    return 0;
}
