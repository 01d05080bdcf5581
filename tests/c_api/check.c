#include "check.h"

#include <stdio.h>
#include <stdlib.h>

static long checks;

void check(int holds, const char* text, const char* file, int line) {
    ++checks;
    if (!holds) {
        printf("%s:%d: FAILED: %s\nThe last error: %s\n", file, line, text, bromide_last_error());
        fflush(stdout);
        exit(1);
    }
}

int passed(void) {
    printf("%ld checks passed\n", checks);
    return checks > 0 ? 0 : 1;
}

int skipped(const char* why) {
    printf("skipped: %s\n", why);
    return 77;
}
