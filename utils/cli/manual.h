// The manual page and the shell completion, written from the commands' own tables of options.
#pragma once

#include "utils/cli/call.h"

// In the format of man(7).
void put_manual(Buffer *out, const Command *const *commands, size_t count);
void put_bash_completion(Buffer *out, const Command *const *commands, size_t count);
