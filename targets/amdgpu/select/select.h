// AMDGPU's instruction selection.
#pragma once

#include "isel/isel.h"

extern const SelectorTarget amdgpu_selector;
