// Calls, returns, traps and exports: what the outside sees of a function.
#include "targets/amdgpu/meaning/instructions/instructions.h"

enum { MESSAGE_FREE_VGPRS = 3 };

static bool observe(Machine *machine, const Instr *instr)
{
    machine_observe_uses(machine, instr);
    return true;
}

// Frame lowering adds the address to return to, and registers that it has restored.
static bool run_return(Machine *machine, const Instr *instr)
{
    // The caller goes on with the lanes that it had.
    if (machine->world->has_two_frames &&
        !amdgpu_function_info(machine->function)->is_entry_function)
        VEC_PUSH(machine->arena, &machine->returns, amdgpu_exec(machine->function->subtarget));
    if (machine->world->has_two_frames && machine->side == SIDE_CANDIDATE)
        machine_return(machine);
    else
        machine_observe_uses(machine, instr);
    return true;
}

static bool is_argument(const Operand *operand)
{
    return operand_is_use(operand) && operand_is_implicit(operand) &&
           reg_is_physical(operand->reg) && amdgpu_reg_file(operand->reg) != FILE_SPECIAL;
}

// AMDGPUUsage describes these conventions. Of the SGPRs, only those count that no release
// preserves.
static bool is_clobbered(const RegMask *mask, RegFile file, unsigned number)
{
    bool is_graphics = text_contains(text_of(mask->name), "si_gfx");
    if (file == FILE_VGPR)
        return number < 40 || number % 16 < 8;
    return file == FILE_AGPR ? number < 32
           : is_graphics     ? number >= 34 && number < 64
                             : number >= 4 && number < 30;
}

static void clobber_regs(Machine *machine, const Instr *call)
{
    static const RegFile files[] = {FILE_VGPR, FILE_AGPR, FILE_SGPR};
    const RegMask *mask = NULL;
    for (unsigned i = 0; i < call->operand_count; i++)
        mask = call->operands[i].kind == OPERAND_REG_MASK ? call->operands[i].reg_mask : mask;
    Value garbage = exact(machine_undefined(machine, 32));
    for (size_t i = 0; mask && mask->name && i < COUNT_OF(files); i++)
        for (unsigned number = 0; number < 256; number++)
            if (is_clobbered(mask, files[i], number))
                machine_write_reg(machine, amdgpu_regs(files[i], number, 1), garbage,
                                  files[i] == FILE_SGPR ? machine->reached : machine->active);
}

// A call is an event, and so is each argument. It leaves memory as it was. What was written to
// registers before it is no result.
static bool run_call(Machine *machine, const Instr *instr)
{
    Term callee = operand_bits(machine, source_operand(machine, instr, 0), 64);
    Term digest = machine_event(machine, hash_text(TEXT("call")), exact(callee));
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (is_argument(&instr->operands[i]) && !reg_equal(instr_reg(instr, i), amdgpu_sgprs(0, 4)))
            machine_event(machine, instr_reg(instr, i).id, machine_get(machine, instr, i));
    if (machine->side == SIDE_CANDIDATE && !machine->has_virtual_regs &&
        !instr_is(instr, OPCODE_RETURN))
        clobber_regs(machine, instr);
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand) && operand_is_implicit(operand) &&
            reg_is_physical(operand->reg) && amdgpu_reg_file(operand->reg) != FILE_SPECIAL)
            machine_set(machine, instr, i,
                        exact(machine_outcome(digest,
                                              amdgpu_reg_file(operand->reg) << 12 |
                                                  amdgpu_reg_number(operand->reg),
                                              amdgpu_reg_bits(operand->reg))));
    }
    machine->written.count = 0;
    if (instr_is(instr, OPCODE_RETURN))
        machine_return(machine);
    return true;
}

// What a trap handler does is not modelled, so nothing is asked of the inputs that lead to one.
static bool run_trap(Machine *machine, const Instr *instr)
{
    (void)instr;
    if (machine->side == SIDE_ALONE)
        machine_refuse(machine, no_meaning);
    machine_forbid(machine, machine->active,
                   machine->side == SIDE_CANDIDATE ? "it traps" : no_meaning);
    return true;
}

static bool end_program(Machine *machine, const Instr *instr)
{
    (void)instr;
    machine_return(machine);
    return true;
}

static bool run_message(Machine *machine, const Instr *instr)
{
    return (machine->world->is_allocated && is_since(machine, GENERATION_GFX11) &&
            instr_imm(instr, 0) == MESSAGE_FREE_VGPRS) ||
           run_formulas(machine, instr, formulas_named(stem_of(instr)));
}

static bool run_export(Machine *machine, const Instr *instr)
{
    bool is_intrinsic = instr_intrinsic(instr);
    bool is_packed =
        is_intrinsic ? instr_has_word(instr, "compr") : role_immediate(instr, ROLE_COMPR);
    bool has_row = instr_has_word(instr, "row");
    unsigned count = is_packed ? 2 : 4;
    int64_t enabled =
        is_intrinsic ? source_immediate(machine, instr, 1) : role_immediate(instr, ROLE_EN);
    bool is_done =
        is_intrinsic ? source_immediate(machine, instr, 2 + count) : instr_has_word(instr, "DONE");
    bool is_valid = is_intrinsic ? !has_row && source_immediate(machine, instr, 3 + count)
                                 : role_immediate(instr, ROLE_VM);
    Term words[7] = {
        machine_number(machine, 32, source_immediate(machine, instr, 0)),
        machine_number(machine, 32, enabled << 3 | is_packed << 2 | is_done << 1 | is_valid)};
    for (unsigned i = 0; i < 4; i++)
        words[2 + i] =
            i < count && enabled >> (is_packed ? 2 * i : i) & (is_packed ? 3 : 1)
                ? operand_bits(machine, source_operand(machine, instr, 1 + is_intrinsic + i), 32)
                : machine_number(machine, 32, 0);
    if (has_row)
        words[6] =
            is_intrinsic
                ? term_read_lane(operand_bits(machine, source_operand(machine, instr, 7), 32),
                                 machine_first_lane(machine))
                : machine_read_reg(machine, (Reg){REG_M0}, machine->reached).bits;
    machine_event(machine, hash_text(TEXT("export")), exact(term_concat(words, 6 + has_row)));
    return true;
}

static bool do_nothing(Machine *machine, const Instr *instr)
{
    (void)machine;
    (void)instr;
    return true;
}

const Handler call_handlers[] = {
    {"S_NOP", observe},
    {"S_ENDPGM S_SETPC_B64 SI_RETURN{,_TO_EPILOG}", run_return},
    {"amdgcn.endpgm", end_program},
    {"G_SI_CALL SI_CALL{,_ISEL} SI_TCRETURN{,_GFX} S_SWAPPC_B64", run_call},
    {"G_TRAP S_TRAP", run_trap},
    {"S_SENDMSG", run_message},
    {"EXP{,_ROW}{,_DONE} amdgcn.exp{,.compr,.row}", run_export},
    {"ADJCALLSTACK{UP,DOWN} CFI_INSTRUCTION SI_MASKED_UNREACHABLE amdgcn.unreachable amdgcn.s.nop "
     "V_NOP "
     "S_{CLAUSE,DELAY_ALU,SET_GPR_IDX_OFF,INST_PREFETCH,SET_VGPR_MSB} "
     "S_WAITCNT_{DEPCTR,VSCNT,VMCNT,EXPCNT,LGKMCNT} "
     "S_WAIT_{LOADCNT_DSCNT,STORECNT_DSCNT,XCNT} BUFFER_{GL0_INV,GL1_INV,INVL2,WBL2,INV} "
     "GLOBAL_{INV,WB,WBINV} "
     "S_PREFETCH_{INST,DATA} {FLAT,GLOBAL}_PREFETCH_B8{,_SADDR} "
     "amdgcn.{s.prefetch.data,flat.prefetch,global.prefetch} "
     "{S,G_AMDGPU_S}_BUFFER_PREFETCH{,_DATA} amdgcn.s.buffer.prefetch.data",
     do_nothing},
    {0},
};
