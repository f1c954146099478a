#include <stdio.h>

long long add(long long first, long long second) {
    return first + second;
}

int main(void) {
    long long first = 0;
    long long second = 0;
    if (scanf("%lld %lld", &first, &second) != 2) {
        fputs("expected two numbers\n", stderr);
        return 1;
    }
    printf("%lld\n", add(first, second));
}
