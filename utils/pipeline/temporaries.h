// The files that are being written under another name. A signal that ends us removes them.
#pragma once

// Gives a descriptor for writing, or -1 with errno set. `path` must last until it is removed.
int temporary_create(const char *path);
// Forgets it, and removes the file unless that has been renamed.
void temporary_remove(const char *path);
void remove_temporaries_on_signals(void);
