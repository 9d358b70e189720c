// The conditions that patterns name after `if`.
#pragma once

#include "targets/amdgpu/select/classes.h"

extern const RuleFunction selection_conditions[];
