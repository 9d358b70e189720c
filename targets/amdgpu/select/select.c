// The patterns, and what the selector needs besides.
#include "targets/amdgpu/select/select.h"

#include "targets/amdgpu/select/conditions.h"
#include "targets/amdgpu/select/custom/custom.h"
#include "targets/amdgpu/select/matchers/matchers.h"
#include "targets/amdgpu/select/reserved.h"
#include "targets/amdgpu/tables/patterns.h"

// Numbers that patterns name.
enum { HARDWARE_CYCLES = HARDWARE_FIELD(29, 0, 20), MESSAGE_GET_TIME = 131 };

#include "targets/amdgpu/tables/patterns.inc"

const SelectorTarget amdgpu_selector = {
    .patterns = &selection_patterns,
    .bank_of = amdgpu_bank_of,
    .natural_class = natural_class,
    .allocatable_class = amdgpu_allocatable_class,
    .complete_function = settle_registers,
};
