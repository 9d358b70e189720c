// Which values are never poison or undefined, as far as llc can tell, and moving G_FREEZE up.
#include "targets/amdgpu/combine/algorithms.h"

enum {
    SEARCH_DEPTH = 6, // llc's
    POISON_FLAGS = FLAG_NUW | FLAG_NSW | FLAG_NUSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG |
                   FLAG_NNAN | FLAG_NINF | FLAG_SAMESIGN | FLAG_INBOUNDS
};

// These give poison only for poison, or by their flags.
static const Opcode total_opcodes[] = {G_BUILD_VECTOR,
                                       G_CONSTANT_FOLD_BARRIER,
                                       G_FNEG,
                                       G_PHI,
                                       G_SELECT,
                                       G_UREM,
                                       G_SREM,
                                       G_FREEZE,
                                       G_ICMP,
                                       G_FCMP,
                                       G_FADD,
                                       G_FSUB,
                                       G_FMUL,
                                       G_FDIV,
                                       G_FREM,
                                       G_PTR_ADD,
                                       G_ADDRSPACE_CAST,
                                       G_FPEXT,
                                       G_FPTOSI_SAT,
                                       G_FPTOUI_SAT,
                                       G_FPTRUNC,
                                       G_INTTOPTR,
                                       G_PTRTOINT,
                                       G_SEXT,
                                       G_SITOFP,
                                       G_TRUNC,
                                       G_TRUNC_SSAT_S,
                                       G_TRUNC_SSAT_U,
                                       G_TRUNC_USAT_U,
                                       G_UITOFP,
                                       G_ZEXT,
                                       G_ANYEXT,
                                       G_ADD,
                                       G_SUB,
                                       G_MUL,
                                       G_SDIV,
                                       G_UDIV,
                                       G_SMIN,
                                       G_SMAX,
                                       G_UMIN,
                                       G_UMAX,
                                       G_FMINNUM,
                                       G_FMAXNUM,
                                       G_FMINNUM_IEEE,
                                       G_FMAXNUM_IEEE,
                                       G_FMINIMUM,
                                       G_FMAXIMUM,
                                       G_FPOW,
                                       G_AND,
                                       G_OR,
                                       G_XOR,
                                       G_UADDSAT,
                                       G_USUBSAT,
                                       G_SADDSAT,
                                       G_SSUBSAT,
                                       G_SCMP,
                                       G_UCMP,
                                       G_ABS,
                                       G_BSWAP,
                                       G_BITREVERSE,
                                       G_CTPOP,
                                       G_CTLZ,
                                       G_CTTZ,
                                       G_SBFX,
                                       G_UBFX,
                                       G_FSHL,
                                       G_FSHR,
                                       G_UADDO,
                                       G_SADDO,
                                       G_USUBO,
                                       G_SSUBO,
                                       G_UMULO,
                                       G_SMULO,
                                       G_PTRMASK};

static bool is_below(const Function *function, Reg reg, unsigned limit)
{
    WideIntList values = reg_constant_elements(function, reg);
    for (unsigned i = 0; i < values.count; i++)
        if (wide_limited(values.items[i], limit) == limit)
            return false;
    return values.count > 0;
}

static bool picks_undefined(ShuffleMask mask)
{
    for (unsigned i = 0; i < mask.count; i++)
        if (mask.indices[i] < 0)
            return true;
    return false;
}

// Can it give poison for sources that are not, whatever its flags?
static bool may_create_poison(const Instr *instr)
{
    switch (instr->opcode) {
    case G_SHL:
    case G_LSHR:
    case G_ASHR:
        return !is_below(instr->function, instr_reg(instr, 2),
                         type_element_bits(instr_type(instr, 2)));
    case G_INSERT_VECTOR_ELT:
    case G_EXTRACT_VECTOR_ELT:
        return !is_below(instr->function, instr_last_reg(instr),
                         type_element_count(instr_type(instr, 1)));
    case G_SHUFFLE_VECTOR:
        return picks_undefined(instr->operands[3].mask);
    default:
        for (unsigned i = 0; i < COUNT_OF(total_opcodes); i++)
            if (instr->opcode == total_opcodes[i])
                return false;
        return true;
    }
}

static bool is_never_poison(const Function *function, Reg reg, bool allows_undef, unsigned depth)
{
    const Instr *def = reg_def(function, reg);
    if (!def || depth >= SEARCH_DEPTH)
        return false;
    if (def->opcode == G_FREEZE || def->opcode == G_CONSTANT || def->opcode == G_FCONSTANT)
        return true;
    if (def->opcode == G_IMPLICIT_DEF)
        return allows_undef;
    if ((def->flags & POISON_FLAGS) || may_create_poison(def))
        return false;
    for (unsigned i = 1; i < def->operand_count; i++)
        if (operand_is_use(&def->operands[i]) &&
            !is_never_poison(function, instr_reg(def, i), allows_undef, depth + 1))
            return false;
    return true;
}

RULE_FUNCTION(never_undefined, number, is_never_poison(match->function, given[0].reg, false, 0))
RULE_FUNCTION(never_poison, number, is_never_poison(match->function, given[0].reg, true, 0))

const RuleFunction poison_functions[] = {
    {"well_defined", "c=r", never_undefined},
    {"never_poison", "c=r", never_poison},
    {0},
};

// If only one source of the frozen operation is in doubt, that source is frozen instead.
static Outcome push_freeze(Combiner *c, Instr *root)
{
    Function *function = root->function;
    Instr *def = reg_def(function, instr_reg(root, 1));
    if (!def || def->opcode == G_PHI || may_create_poison(def))
        return OUTCOME_UNABLE;
    unsigned doubtful = 0;
    for (unsigned i = instr_result_count(def); i < def->operand_count; i++) {
        if (!operand_is_reg(&def->operands[i]))
            return OUTCOME_UNABLE;
        if (is_never_poison(function, instr_reg(def, i), false, 0))
            continue;
        if (doubtful)
            return OUTCOME_UNABLE;
        doubtful = i;
    }
    instr_set_flags(def, def->flags & ~(InstrFlags)POISON_FLAGS);
    if (!doubtful) {
        build_copy(&c->builder, instr_result(root), instr_reg(root, 1));
        return OUTCOME_REPLACED;
    }
    builder_move(&c->builder, def->block, def);
    instr_set_reg(def, doubtful,
                  build_freeze(&c->builder, instr_type(def, doubtful), instr_reg(def, doubtful)));
    return replace_result(c, instr_reg(root, 1));
}

const RuleProcedure poison_procedures[] = {
    COMBINE_PROCEDURE(push_freeze, "G_FREEZE"),
    {0},
};
