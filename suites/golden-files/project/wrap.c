// wrap WIDTH: fills lines with the words of stdin.
#include "layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
    const size_t width = argc > 1 ? strtoul(argv[1], NULL, 10) : 80;
    size_t column = 0;
    for (char word[256]; scanf("%255s", word) == 1; column += strlen(word)) {
        if (column > 0) {
            column = fits(column, strlen(word), width) ? column + 1 : 0;
            putchar(column > 0 ? ' ' : '\n');
        }
        fputs(word, stdout);
    }
    putchar('\n');
}
