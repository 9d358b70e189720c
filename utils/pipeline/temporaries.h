// The files that are being written under another name. A signal that ends us removes them.
#pragma once

#include <stdbool.h>

// Gives a descriptor for writing, or -1 with errno set. `path` must last until it is removed.
int temporary_create(const char *path);
// Forgets it, and removes the file unless that has been renamed.
void temporary_remove(const char *path);
void remove_temporaries_on_signals(void);
// From now on the first Ctrl-C only asks the work to stop. A second one ends it.
void catch_interrupts(void);
bool is_interrupted(void);
