// Sizes past which input is refused, so that no input can exhaust time or memory.
#pragma once

enum {
    MAX_SCALAR_BITS = 65535,
    MAX_VECTOR_ELEMENTS = 65535,
    MAX_TYPE_BITS = 1 << 19,
    MAX_ADDRESS_SPACE = (1 << 24) - 1,
    MAX_REGISTER_NUMBER = (1 << 30) - 1,
    MAX_NESTING = 256,
    // Instructions that legalizing one instruction of the input may create.
    MAX_EXPANSION = 1 << 19,
    // A whole function may have as many, and this many more for each instruction of the input.
    MAX_MEAN_EXPANSION = 1000,
};
