// What the operations between lanes share.
#pragma once

#include "targets/amdgpu/meaning/instructions/instructions.h"

static inline Term lane_id(const Machine *machine)
{
    return term_lane_id(machine->pool);
}

static inline Term is_active(Machine *machine, Term lane)
{
    return term_read_lane(machine->exec, lane);
}

Term source_word(Machine *machine, const Instr *instr, unsigned index);
// As the first active lane has it.
Term uniform_word(Machine *machine, const Instr *instr, unsigned index);
// These two read inactive lanes too.
Term whole_operand(Machine *machine, const Operand *operand);
Term whole_source(Machine *machine, const Instr *instr, unsigned index);
// In SSA form, the reference knows nothing of a lane that is inactive.
Term other_lane(Machine *machine, Term x, Term lane);
