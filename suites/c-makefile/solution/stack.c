#include "stack.h"

#include <stdlib.h>

struct Node {
    int value;
    struct Node* below;
};

void stack_push(struct Stack* stack, int value) {
    struct Node* node = malloc(sizeof *node);
    if (node == NULL) {
        abort();
    }
    *node = (struct Node){value, stack->top};
    stack->top = node;
}

bool stack_pop(struct Stack* stack, int* value) {
    struct Node* node = stack->top;
    if (node == NULL) {
        return false;
    }
    *value = node->value;
    stack->top = node->below;
    free(node);
    return true;
}

void stack_clear(struct Stack* stack) {
    for (int value = 0; stack_pop(stack, &value);) {
    }
}
