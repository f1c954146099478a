// Works a little, rests a little, and ends.
#include "common.h"

int main(void) {
    char* memory = hold_mib(4);
    burn_ms(50);
    sleep_ms(200);
    free(memory);
    puts("done");
}
