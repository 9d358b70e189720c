// Branches, and the masks of structured control flow.
#include "targets/amdgpu/meaning/instructions/instructions.h"

enum { MAX_MASK_DEPTH = 6 };

typedef enum {
    NO_CONTROL,
    CONTROL_IF,
    CONTROL_ELSE,
    CONTROL_BREAK,
    CONTROL_LOOP,
    CONTROL_END
} Control;

static Control control_of(const Instr *instr)
{
    static const struct {
        Opcode opcode;
        IntrinsicId intrinsic;
    } forms[] = {[CONTROL_IF] = {OP_SI_IF, INTRINSIC_AMDGCN_IF},
                 {OP_SI_ELSE, INTRINSIC_AMDGCN_ELSE},
                 {OP_SI_IF_BREAK, INTRINSIC_AMDGCN_IF_BREAK},
                 {OP_SI_LOOP, INTRINSIC_AMDGCN_LOOP},
                 {OP_SI_END_CF, INTRINSIC_AMDGCN_END_CF}};
    for (Control control = CONTROL_IF; control <= CONTROL_END; control++)
        if (instr->opcode == forms[control].opcode ||
            instr_intrinsic(instr) == forms[control].intrinsic)
            return control;
    return NO_CONTROL;
}

static bool leads_to_control(const Function *function, Reg reg, unsigned depth)
{
    FOR_EACH_USE(use, function, reg) {
        const Instr *user = use->parent;
        if (control_of(user) ||
            (depth > 0 && (instr_is(user, OPCODE_PHI) || user->opcode == OP_COPY) &&
             reg_is_virtual(instr_result(user)) &&
             leads_to_control(function, instr_result(user), depth - 1)))
            return true;
    }
    return false;
}

bool holds_saved_lanes(const Function *function, Reg reg)
{
    if (type_bits(reg_type(function, reg)) >= 32)
        return leads_to_control(function, reg, MAX_MASK_DEPTH);
    const Instr *def = reg_def(function, reg);
    if (def && def->opcode == G_XOR)
        def = reg_def(function, instr_reg(def, 1));
    return def && control_of(def);
}

static Term any_of(Term lane)
{
    return term_any(term_ballot(lane));
}

// A saved mask has bits for inactive lanes too.
static Term saved_lanes(Machine *machine, const Instr *instr, unsigned index)
{
    return term_plain(operand_lane(machine, source_operand(machine, instr, index)));
}

static Term branch_condition(Machine *machine, const Instr *instr)
{
    const Operand *operand = source_operand(machine, instr, 0);
    Value value = operand_value(machine, operand);
    if (value.bits->bits > 1)
        value = exact(operand_lane(machine, operand));
    return machine_require(machine, value, "a branch depends on an undefined value");
}

static void save_lanes(Machine *machine, const Instr *instr, Term lanes)
{
    if (instr_result_count(instr) == 0)
        machine_refuse(machine, no_meaning);
    else
        set_lanes(machine, &instr->operands[instr_result_count(instr) - 1], lanes);
}

// The intrinsics give the branch that follows them its condition, and the pseudos branch
// themselves.
static bool go_on_with(Machine *machine, const Instr *instr, Term lanes)
{
    bool loops = control_of(instr) == CONTROL_LOOP;
    Term has_lanes = any_of(lanes);
    machine_begin_exit(machine);
    if (instr_intrinsic(instr) && instr_result_count(instr) > 0)
        machine_set_raw(machine, instr->operands, exact(loops ? term_not(has_lanes) : has_lanes),
                        machine->reached);
    machine_set_exec(machine, lanes);
    if (!instr_intrinsic(instr))
        machine_branch(machine, loops ? has_lanes : term_not(has_lanes),
                       source_operand(machine, instr, 1));
    return true;
}

static bool run_if(Machine *machine, const Instr *instr)
{
    Term condition = branch_condition(machine, instr);
    save_lanes(machine, instr, term_and(machine->exec, term_not(condition)));
    return go_on_with(machine, instr, term_and(machine->exec, condition));
}

// The lanes of both sides have been active since the start of the block.
static bool run_else(Machine *machine, const Instr *instr)
{
    Term waiting = saved_lanes(machine, instr, 0);
    save_lanes(machine, instr, term_and(machine->exec, term_not(waiting)));
    return go_on_with(machine, instr, waiting);
}

static bool run_break(Machine *machine, const Instr *instr)
{
    Term leaves = term_and(machine->exec, branch_condition(machine, instr));
    save_lanes(machine, instr, term_or(leaves, saved_lanes(machine, instr, 1)));
    return true;
}

static bool run_loop(Machine *machine, const Instr *instr)
{
    return go_on_with(machine, instr,
                      term_and(machine->exec, term_not(saved_lanes(machine, instr, 0))));
}

static bool run_end(Machine *machine, const Instr *instr)
{
    machine_set_exec(machine, term_or(machine->exec, saved_lanes(machine, instr, 0)));
    return true;
}

// llc restores the lanes at the top of the block, if their mask is there by then.
void restore_lanes_on_entry(Machine *machine, const Block *block)
{
    FOR_EACH_INSTR(instr, block) {
        if ((control_of(instr) != CONTROL_END && control_of(instr) != CONTROL_ELSE) ||
            source_count(instr) == 0)
            continue;
        const Operand *mask = source_operand(machine, instr, 0);
        const Instr *def = operand_is_reg(mask) ? reg_def(block->function, mask->reg) : NULL;
        while (def && def->block == block && def->opcode == OP_COPY)
            def = reg_def(block->function, (mask = &def->operands[1])->reg);
        if (def && (def->block != block || instr_is(def, OPCODE_PHI)))
            machine_set_exec(machine,
                             term_or(machine->exec, term_plain(operand_lane(machine, mask))));
    }
}

static bool ends_whole_wave_mode(const Instr *instr)
{
    return instr->opcode == OP_STRICT_WWM || instr_intrinsic(instr) == INTRINSIC_AMDGCN_WWM ||
           instr_intrinsic(instr) == INTRINSIC_AMDGCN_STRICT_WWM;
}

static void mark_sources(Machine *machine, const Instr *user, bool *marks)
{
    InstrList waiting = {0};
    for (; user; user = waiting.count ? VEC_POP(&waiting) : NULL) {
        for (unsigned i = 0; i < user->operand_count; i++) {
            Instr *def = operand_is_use(&user->operands[i])
                             ? reg_def(user->function, instr_reg(user, i))
                             : NULL;
            if (!def || marks[def->id] || instr_has_word(def, "inactive") ||
                def->memory_count > 0 ||
                instr_is(def, OPCODE_SIDE_EFFECTS | OPCODE_PHI | OPCODE_TERMINATOR))
                continue;
            marks[def->id] = true;
            VEC_PUSH(machine->arena, &waiting, def);
        }
    }
}

// Until llc changes exec around them, these are known only by what their results lead to.
bool runs_in_whole_wave(Machine *machine, const Instr *instr)
{
    const Function *function = machine->function;
    bool *marks = machine->target_state;
    if (marks)
        return marks[instr->id];
    marks = machine->target_state = ARENA_ARRAY(machine->arena, bool, function->instr_id_count);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(user, block) {
            if (ends_whole_wave_mode(user))
                mark_sources(machine, user, marks);
        }
    }
    return marks[instr->id];
}

static bool run_branch(Machine *machine, const Instr *instr)
{
    Opcode opcode = instr->opcode;
    Reg reg = opcode == OP_S_CBRANCH_SCC0 || opcode == OP_S_CBRANCH_SCC1 ? (Reg){REG_SCC}
              : opcode == OP_S_CBRANCH_VCCZ || opcode == OP_S_CBRANCH_VCCNZ
                  ? amdgpu_vcc(machine->function->subtarget)
                  : amdgpu_exec(machine->function->subtarget);
    Term is_set = machine_number(machine, 1, 1);
    if (opcode != OP_S_BRANCH) {
        Value value = machine_read_reg(machine, reg, machine->reached);
        is_set = machine_require(machine, exact(term_any(settled(machine, value))),
                                 "a branch depends on an undefined value");
    }
    bool wants_zero =
        opcode == OP_S_CBRANCH_SCC0 || opcode == OP_S_CBRANCH_VCCZ || opcode == OP_S_CBRANCH_EXECZ;
    machine_branch(machine, wants_zero ? term_not(is_set) : is_set, instr->operands);
    return true;
}

const Handler control_handlers[] = {
    {"SI_IF amdgcn.if", run_if},
    {"SI_ELSE amdgcn.else", run_else},
    {"SI_IF_BREAK amdgcn.if.break", run_break},
    {"SI_LOOP amdgcn.loop", run_loop},
    {"SI_END_CF amdgcn.end.cf", run_end},
    {"S_BRANCH S_CBRANCH_{SCC0,SCC1,VCCZ,VCCNZ,EXECZ,EXECNZ} SI_WATERFALL_LOOP", run_branch},
    {0},
};
