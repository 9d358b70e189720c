// AMDGPU's rule files, and all that they may name in C.
#pragma once

#include "mir/rules/rules.h"

extern const RuleLanguage amdgpu_language;
// The build embeds them. The list ends in a NULL name.
extern const Source amdgpu_rule_files[];
