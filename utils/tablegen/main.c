// mirlab-tablegen: compiles table files to constant C tables while mirlab is built.
#include "utils/tablegen/generators.h"

#include <stdio.h>

static const struct {
    const char *name;
    void (*generate)(Arena *arena, Lines lines, const char *stem);
} generators[] = {
    {"list", generate_list},
    {"instructions", generate_instructions},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc >= 4 && i < COUNT_OF(generators); i++) {
        if (strcmp(argv[1], generators[i].name) != 0)
            continue;
        Arena arena = {0};
        Lines lines = read_lines(&arena, argv + 3, (unsigned)argc - 3);
        generators[i].generate(&arena, lines, argv[2]);
        arena_release(&arena);
        return 0;
    }
    fputs("usage: mirlab-tablegen list|instructions OUTPUT_STEM FILE...\n", stderr);
    return 2;
}
