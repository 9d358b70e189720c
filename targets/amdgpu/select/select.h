// AMDGPU's instruction selection.
#pragma once

#include "isel/select/isel.h"

extern const Vocabulary amdgpu_selection_vocabulary;
extern const SelectorTarget amdgpu_selector;
