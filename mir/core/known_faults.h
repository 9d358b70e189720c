// LLVM's known miscompiles. A pass reproduces each unless --fix names it. The `fault` definitions
// of the rule files describe them.
#pragma once

#include "mir/core/module.h"

bool fault_is_fixed(const CodegenOptions *options, const char *name);
void function_note_fault(Function *function, const Instr *instr, const char *name);
// What `fault(NAME)` is in a rule. Ask only where the answer changes the code.
bool reproduces_fault(const Instr *instr, const char *name);
