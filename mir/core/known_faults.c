#include "mir/core/known_faults.h"

bool fault_is_fixed(const CodegenOptions *options, const char *name)
{
    for (Text rest = text_of(options->fixes ? options->fixes : ""); rest.size > 0;) {
        Text fix = text_split(&rest, ',');
        if (text_is(fix, name) || text_is(fix, "all"))
            return true;
    }
    return false;
}

void function_note_fault(Function *function, const Instr *instr, const char *name)
{
    for (unsigned i = 0; i < function->faults.count; i++)
        if (strcmp(function->faults.items[i].name, name) == 0)
            return;
    VEC_PUSH(function->arena, &function->faults, (FaultMet){name, instr->source_offset});
}

bool reproduces_fault(const Instr *instr, const char *name)
{
    if (fault_is_fixed(module_options(instr->function->module), name))
        return false;
    function_note_fault(instr->function, instr, name);
    return true;
}
