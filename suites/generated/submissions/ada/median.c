/* Right. */
#include <stdio.h>

int main(void) {
    int a = 0;
    int b = 0;
    int c = 0;
    if (scanf("%d %d %d", &a, &b, &c) != 3) {
        return 1;
    }
    if ((a - b) * (a - c) <= 0) {
        printf("%d\n", a);
    } else {
        printf("%d\n", (b - a) * (b - c) <= 0 ? b : c);
    }
    return 0;
}
