// AMDGPU's legality rules, and the C functions that they name.
#pragma once

#include "legalizer/rules/rules.h"

extern const LegalizerTarget amdgpu_legalizer;
