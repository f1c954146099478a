// Reads "+N" to push and "-" to pop.
#include "stack.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    struct Stack stack = {NULL};
    int value = 0;
    for (char word[16]; scanf("%15s", word) == 1;) {
        if (word[0] == '+') {
            stack_push(&stack, (int)strtol(word, NULL, 10));
        } else if (stack_pop(&stack, &value)) {
            printf("%d\n", value);
        } else {
            puts("empty");
        }
    }
    stack_clear(&stack);
}
