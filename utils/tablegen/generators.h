// The kinds of table. Each turns the lines of its files into STEM.h and STEM.inc.
#pragma once

#include "utils/tablegen/reader.h"

void generate_list(Arena *arena, Lines lines, const char *stem);
void generate_instructions(Arena *arena, Lines lines, const char *stem);
