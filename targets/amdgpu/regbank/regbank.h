// AMDGPU's two ways to select register banks. docs/rule-language.md compares them.
#pragma once

#include "regbank/regbank.h"

extern const Vocabulary amdgpu_bank_vocabulary;
extern const Vocabulary amdgpu_uniform_bank_vocabulary;

// -run-pass=amdgpu-global-isel-divergence-lowering, which comes before either.
void amdgpu_lower_divergence(Function *function);

// For select_banks: -run-pass=regbankselect.
extern const BankTarget amdgpu_banks;

// -run-pass=amdgpu-regbankselect: a value's bank follows from whether it is uniform.
void amdgpu_assign_uniform_banks(Function *function);
// -run-pass=amdgpu-regbanklegalize: rewrites instructions until they can work on those banks. Gives
// the one that has no rule, or NULL. `listener` may be NULL.
Instr *amdgpu_legalize_banks(Function *function, Rulebook *rules, RuleListener *listener);
// Why it gave up on this instruction, in llc's words.
const char *amdgpu_bank_failure(const Instr *instr);
