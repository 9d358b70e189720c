// What unit tests share. `main` returns failed_checks != 0.
#pragma once

#include "mir/support/random.h"

#include <stdio.h>

static unsigned failed_checks;

#define CHECK(condition)                                                            \
    do {                                                                            \
        if (!(condition) && failed_checks++ < 20)                                   \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
    } while (0)
