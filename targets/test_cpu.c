// test_cpu [MILLISECONDS]: spins, and ignores SIGTERM.
#include "common.h"

#include <signal.h>

int main(int argc, char** argv) {
    signal(SIGTERM, SIG_IGN);
    burn_ms(argument(argc, argv, 1, 20000));
}
