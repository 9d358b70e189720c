// Types as people write them outside MIR: in rule files and on the command line.
#pragma once

#include "mir/core/target.h"

// Takes MIR's spelling (`s16`, `p1`, `<2 x s16>`), the short one (`v2s16`), and the names of
// machine value types (`f16`, `v2i8`, `nxv4f32`). NO_TYPE for anything else.
Type type_from_spelling(const Target *target, Text spelling);
// The short spelling.
void put_short_type(Buffer *out, Type type);
