// What the meanings of AMDGPU's families of instructions share. An intrinsic and the instruction
// that it stands for mostly have one meaning, and find their operands through the functions here.
#pragma once

#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/meaning/formula/formula.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/function_info.h"

// A list of these ends in NULL names. `run` gives false if it has no meaning for these operands.
typedef struct {
    const char *names; // as in meanings.isa
    bool (*run)(Machine *machine, const Instr *instr);
} Handler;

extern const Handler control_handlers[];
extern const Handler call_handlers[];
extern const Handler lane_handlers[];
extern const Handler permute_handlers[];
extern const Handler abi_handlers[];
extern const Handler register_handlers[];
extern const Handler access_handlers[];

bool run_formulas(Machine *machine, const Instr *instr, const Formulas *formulas);
bool run_generic_formulas(Machine *machine, const Instr *instr, const Formulas *formulas);
bool run_dual(Machine *machine, const Instr *instr);
bool run_access(Machine *machine, const Instr *instr);
bool run_buffer_access(Machine *machine, const Instr *instr);
bool run_image_access(Machine *machine, const Instr *instr);
bool run_matrix_product(Machine *machine, const Instr *instr);

void restore_lanes_on_entry(Machine *machine, const Block *block);
// Is it the mask of a control-flow intrinsic, on its way to one, or the condition that one gives?
bool holds_saved_lanes(const Function *function, Reg reg);
// Does it compute something for strict whole-wave mode?
bool runs_in_whole_wave(Machine *machine, const Instr *instr);
void keep_calling_convention(Machine *machine);
Term symbol_value(Machine *machine, const Operand *operand);

// An intrinsic's name without "llvm.", or an opcode's without its words in lower case.
Text stem_of(const Instr *instr);
// Words lie between dots or underscores, and case does not count.
bool has_word(Text name, const char *word);
static inline bool instr_has_word(const Instr *instr, const char *word)
{
    return has_word(instr_intrinsic(instr) ? stem_of(instr) : text_of(instr_info(instr)->name),
                    word);
}

static inline bool is_since(const Machine *machine, Generation generation)
{
    return isa_generation(machine->function->subtarget) >= generation;
}

// Sources are the explicit operands but for results, modifiers and an intrinsic's name. If one is
// missing, the machine stops, and these give zeros.
unsigned source_count(const Instr *instr);
const Operand *source_operand(Machine *machine, const Instr *instr, unsigned index);
Value source_value(Machine *machine, const Instr *instr, unsigned index);
int64_t source_immediate(Machine *machine, const Instr *instr, unsigned index);
// Gives true.
bool set_result(Machine *machine, const Instr *instr, unsigned index, Value value);
unsigned result_bits(Machine *machine, const Instr *instr, unsigned index);

// An operand that is no register has the size of its type, or else 32 bits.
Value operand_value(Machine *machine, const Operand *operand);
// Poison counts as undefined bits.
Term settled(Machine *machine, Value value);
// Cut or extended with zeros. A missing operand, which is NULL, gives 0.
Term operand_bits(Machine *machine, const Operand *operand, unsigned bits);
// 0 where the instruction has no such operand.
int64_t role_immediate(const Instr *instr, Role role);
// The lane's own bit of a lane mask or condition.
Term operand_lane(Machine *machine, const Operand *operand);
void set_lanes(Machine *machine, const Operand *result, Term lane);
// What the result register holds now, or what stands in for that in SSA form.
Term old_result(Machine *machine, const Instr *instr, const Operand *result);
// Only where the instruction has a definition of it that is not dead.
void set_implicit(Machine *machine, const Instr *instr, Reg reg, Term value);

// For a DPP instruction: the first source as it arrives, and whether the lane writes its result.
Term dpp_source(Machine *machine, const Operand *source, unsigned bits, Term *writes);

// What a load, store or atomic operation does with the memory at an address.
typedef struct {
    Access access;
    Text name;     // of the opcode or intrinsic
    Value data;    // to store or to combine; a comparand follows it
    Term old;      // the register that a half is loaded into
    unsigned bits; // of the result or the data, where the name does not say
} Transfer;

Value load_for(Machine *machine, const Transfer *transfer);
void store_for(Machine *machine, const Transfer *transfer);
// Without bits if the operation is not known.
Value atomic_for(Machine *machine, const Transfer *transfer);
bool copy_to_local(Machine *machine, Access from, Term local, unsigned bytes);
// The same for an instruction, which has the local address in m0.
bool copy_to_m0(Machine *machine, const Instr *instr, Access from);
