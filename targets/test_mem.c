// test_mem [MIB] [PAUSE_MS]: grows by 4 MiB at a time.
#include "common.h"

int main(int argc, char** argv) {
    for (long held = 0; held < argument(argc, argv, 1, 256); held += 4) {
        hold_mib(4);
        sleep_ms(argument(argc, argv, 2, 30));
    }
}
