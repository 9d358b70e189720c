// AMDGPU's own lowerings of integer opcodes.
#pragma once

#include "legalizer/actions/actions.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

Outcome lower_integer_divide(Builder *b, Instr *divide);
Outcome lower_long_multiply(Builder *b, Instr *multiply);
