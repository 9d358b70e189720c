// AMDGPU's combiners: the C that their rules call by name.
#pragma once

#include "legalizer/combiner/combiner.h"

extern const CombineRow amdgpu_combine_rows[];
extern const Vocabulary amdgpu_combine_vocabulary;
