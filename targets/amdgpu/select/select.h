// AMDGPU's instruction selection.
#pragma once

#include "isel/select/isel.h"

extern const SelectorTarget amdgpu_selector;
