// What both bank selectors need to do a scalar buffer load in the vector unit.
#pragma once

#include "targets/amdgpu/regbank/banks.h"

// A buffer's address is the sum of all three.
typedef struct {
    Reg vector;
    Reg scalar;
    uint32_t immediate;
    uint32_t known; // the whole offset, where it is constant
} BufferAddress;

BufferAddress build_buffer_address(Builder *b, Reg offset, uint32_t align);
// The vector unit's form of `load`, for the 16 bytes with the number `piece`.
Instr *build_buffer_piece(Builder *b, Reg result, const Instr *load, const BufferAddress *address,
                          Reg index, unsigned piece);
