/* Wrong when the first two numbers are equal. */
#include <stdio.h>

int main(void) {
    int a = 0;
    int b = 0;
    int c = 0;
    if (scanf("%d %d %d", &a, &b, &c) != 3) {
        return 1;
    }
    if ((b < a && a < c) || (c < a && a < b)) {
        printf("%d\n", a);
    } else if ((a < b && b < c) || (c < b && b < a)) {
        printf("%d\n", b);
    } else {
        printf("%d\n", c);
    }
    return 0;
}
