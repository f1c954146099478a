// test_sleep [MILLISECONDS]: uses time but no CPU.
#include "common.h"

int main(int argc, char** argv) {
    sleep_ms(argument(argc, argv, 1, 20000));
}
