// Constant folding in the builder.
#pragma once

#include "mir/build/builder.h"

// Emits the constant that the request comes to and gives its register, or else gives NO_REG.
Reg build_folded(Builder *b, const InstrRequest *request);
