// -run-pass=localizer: makes the entry block's constants again next to their users.
#pragma once

#include "mir/core/function.h"

void localize_constants(Function *function);
