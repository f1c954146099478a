// test_fork [CHILDREN]: starts children that leave its session, ignore SIGTERM and sleep.
#include "common.h"

#include <signal.h>

int main(int argc, char** argv) {
    for (long child = 0; child < argument(argc, argv, 1, 64); ++child) {
        if (fork() == 0) {
            setsid();
            signal(SIGTERM, SIG_IGN);
            break;
        }
    }
    sleep_ms(10000);
}
