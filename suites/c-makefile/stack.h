#pragma once

#include <stdbool.h>

struct Node;
struct Stack {
    struct Node* top;
};

void stack_push(struct Stack* stack, int value);
// False if the stack is empty.
bool stack_pop(struct Stack* stack, int* value);
void stack_clear(struct Stack* stack);
