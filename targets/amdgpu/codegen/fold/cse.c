// Machine CSE: removes an instruction whose result an equal one has computed on every path to it.
#include "mir/analysis/dominators.h"
#include "targets/amdgpu/codegen/fold/fold.h"

typedef struct {
    Instr *instr;
    unsigned epoch;
} Earlier;

typedef struct {
    Dominators dominators;
    Map earlier;    // the latest instruction with each hash
    unsigned epoch; // counts the changes of exec and of the mode
    bool changes_state;
} Cse;

// Structured control flow gives a block no lanes that its dominators lack.
static bool changes_state(const Instr *instr)
{
    bool is_structured = isa_operand(instr, ROLE_TARGET) || instr->opcode == OP_SI_END_CF;
    return instr_is(instr, OPCODE_CALL) || instr_writes(instr, (Reg){REG_MODE}) ||
           (!is_structured && instr_writes(instr, (Reg){REG_EXEC}));
}

static bool is_pure_operand(const Operand *operand)
{
    if (!operand_is_reg(operand))
        return operand->kind == OPERAND_IMM || operand->kind == OPERAND_GLOBAL;
    if (reg_is_virtual(operand->reg))
        return !(operand->reg_flags & REG_UNDEF);
    if (operand_is_def(operand))
        return operand->reg_flags & REG_DEAD;
    return operand_is_implicit(operand) &&
           (operand->reg.id == REG_EXEC || operand->reg.id == REG_MODE);
}

static bool is_pure(const Instr *instr)
{
    bool computes = isa_is(instr->opcode, TRAIT_VALU | TRAIT_SALU) || instr->opcode == OP_COPY;
    if (!computes || instr_result_count(instr) == 0 || !reg_is_virtual(instr_result(instr)) ||
        instr_is(instr, OPCODE_LOADS | OPCODE_STORES | OPCODE_SIDE_EFFECTS | OPCODE_CONVERGENT))
        return false;
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (!is_pure_operand(&instr->operands[i]))
            return false;
    return true;
}

// For a result, its class.
static uint64_t operand_key(const Operand *operand)
{
    if (operand->kind == OPERAND_IMM)
        return (uint64_t)operand->imm;
    if (operand->kind == OPERAND_GLOBAL)
        return (uint64_t)operand->offset << 8 | operand->target_flags;
    if (operand_is_def(operand) && reg_is_virtual(operand->reg))
        return (uint64_t)operand_file(operand) << 16 | reg_operand_bits(operand);
    return (uint64_t)operand->reg.id << 16 | operand->sub_reg;
}

static uint64_t hash_instr(const Instr *instr)
{
    uint64_t hash = instr->opcode;
    for (unsigned i = 0; i < instr->operand_count; i++)
        hash = hash_mix(hash, operand_key(&instr->operands[i]));
    return hash;
}

static bool are_equal(const Instr *a, const Instr *b)
{
    if (a->opcode != b->opcode || a->operand_count != b->operand_count)
        return false;
    for (unsigned i = 0; i < a->operand_count; i++) {
        const Operand *x = &a->operands[i];
        const Operand *y = &b->operands[i];
        if (x->kind != y->kind || operand_key(x) != operand_key(y) ||
            (x->kind == OPERAND_GLOBAL && x->global != y->global))
            return false;
    }
    return true;
}

// A lane mask has zeros for the lanes that did not run, so it holds only where the same ones do.
static bool still_holds(const Cse *cse, const Earlier *earlier, const Instr *instr)
{
    bool is_vector =
        isa_is(instr->opcode, TRAIT_VALU) || operand_file(&instr->operands[0]) != FILE_SGPR;
    if (earlier->instr->block == instr->block)
        return !is_vector || earlier->epoch == cse->epoch;
    const Operand *mask = isa_operand(instr, ROLE_SDST);
    bool makes_mask = is_vector && mask && reg_is_used(instr->function, mask->reg);
    return block_dominates(&cse->dominators, earlier->instr->block, instr->block) && !makes_mask &&
           !(is_vector && cse->changes_state);
}

// The copies go when their users are folded.
static void reuse(Instr *earlier, Instr *instr)
{
    Selector s = selector_at(instr);
    for (unsigned i = 0; i < instr_result_count(instr); i++) {
        instr_set_operand(
            earlier, i,
            flagged_reg_operand(instr_reg(earlier, i), earlier->operands[i].reg_flags & ~REG_DEAD));
        if (reg_is_used(instr->function, instr_reg(instr, i)))
            build_loose(&s, OP_COPY, def(instr_reg(instr, i)), use(instr_reg(earlier, i)));
    }
    instr->flags &= earlier->flags;
    instr_set_flags(earlier, instr->flags);
    instr_erase(instr);
}

static void visit(Cse *cse, Instr *instr)
{
    Arena *arena = instr->function->arena;
    cse->epoch += changes_state(instr) || instr->opcode == OP_SI_END_CF;
    if (!is_pure(instr) || (instr->opcode == OP_COPY &&
                            operand_file(&instr->operands[0]) == operand_file(&instr->operands[1])))
        return;
    uint64_t hash = hash_instr(instr);
    const Earlier *earlier = map_get_number(&cse->earlier, hash);
    if (earlier && are_equal(earlier->instr, instr) && still_holds(cse, earlier, instr))
        reuse(earlier->instr, instr);
    else
        map_put_number(arena, &cse->earlier, hash,
                       arena_copy(arena, &(Earlier){instr, cse->epoch}, sizeof(Earlier)));
}

void eliminate_common_subexpressions(Function *function)
{
    Cse cse = {find_dominators(function)};
    FOR_EACH_OLD_INSTR(instr, function)
        cse.changes_state |= changes_state(instr);
    BlockList order = function_reverse_post_order(function);
    for (uint32_t i = 0; i < order.count; i++) {
        for (Instr *instr = order.items[i]->first, *next; instr; instr = next) {
            next = instr->next;
            visit(&cse, instr);
        }
    }
}
