// store put KEY VALUE | get KEY | script FILE | serve PORT
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool put(const char* key, const char* value) {
    FILE* file = fopen("store.txt", "a");
    if (file == NULL) {
        return false;
    }
    fprintf(file, "%s %s\n", key, value);
    return fclose(file) == 0;
}

static bool get(const char* wanted) {
    FILE* file = fopen("store.txt", "r");
    if (file == NULL) {
        return false;
    }
    char found[64] = "";
    for (char key[64], value[64]; fscanf(file, "%63s %63s", key, value) == 2;) {
        if (strcmp(key, wanted) == 0) {
            memcpy(found, value, sizeof found);
            break; // Takes the oldest value, not the newest.
        }
    }
    fclose(file);
    return found[0] != '\0' && puts(found) >= 0;
}

static bool obey(FILE* script) {
    if (script == NULL) {
        return false;
    }
    for (char verb[8], key[64], value[64]; fscanf(script, "%7s", verb) == 1 && strcmp(verb, "quit") != 0;) {
        if (strcmp(verb, "put") == 0 && fscanf(script, "%63s %63s", key, value) == 2) {
            put(key, value);
        } else if (fscanf(script, "%63s", key) == 1 && !get(key)) {
            puts("none");
        }
    }
    return fclose(script) == 0;
}

static bool serve(const char* port) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    if (server == -1 || bind(server, (const struct sockaddr*)&address, sizeof address) != 0 ||
        listen(server, 1) != 0) {
        return false;
    }
    puts("ready");
    fflush(stdout);
    const int client = accept(server, NULL, NULL);
    return client != -1 && dup2(client, STDOUT_FILENO) != -1 && obey(fdopen(client, "r"));
}

int main(int argc, char** argv) {
    const char* verb = argc > 2 ? argv[1] : "";
    const bool done = (strcmp(verb, "put") == 0 && argc == 4 && put(argv[2], argv[3])) ||
                      (strcmp(verb, "get") == 0 && get(argv[2])) ||
                      (strcmp(verb, "script") == 0 && obey(fopen(argv[2], "r"))) ||
                      (strcmp(verb, "serve") == 0 && serve(argv[2]));
    return done ? 0 : 1;
}
