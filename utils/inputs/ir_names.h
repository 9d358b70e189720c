// Finds names in text that is not parsed: dumps, and the IR that `reduce` edits.
#pragma once

#include "mir/support/text.h"

// Takes what follows a sigil such as '@' off the front: a plain name, or one with its quotes.
Text take_ir_name(Text *rest);
