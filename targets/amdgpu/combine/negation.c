// Moves a negation up into the operation that it negates, where source modifiers make it free.
#include "targets/amdgpu/combine/algorithms.h"

// Users that may grow to the 64-bit encoding to take a modifier.
enum { MAX_GROWING_USERS = 4 };

// How an operation's result is negated. In `sources`, '-' stands for one that is negated, and '*'
// for two factors, of which one is.
typedef struct {
    Opcode opcode;
    IntrinsicId intrinsic;
    const char *sources;
    bool changes_zero; // the sign of a zero result may come out differently
    Opcode opposite;
} Negation;

static const Negation negations[] = {
    {G_FADD, 0, "--", true},
    {G_FSUB, 0, "--", true},
    {G_FMUL, 0, "*"},
    {G_FMA, 0, "*-", true},
    {G_FMAD, 0, "*-", true},
    {G_FMINNUM, 0, "--", false, G_FMAXNUM},
    {G_FMAXNUM, 0, "--", false, G_FMINNUM},
    {G_FMINNUM_IEEE, 0, "--", false, G_FMAXNUM_IEEE},
    {G_FMAXNUM_IEEE, 0, "--", false, G_FMINNUM_IEEE},
    {G_FMINIMUM, 0, "--", false, G_FMAXIMUM},
    {G_FMAXIMUM, 0, "--", false, G_FMINIMUM},
    {G_AMDGPU_FMIN_LEGACY, 0, "--", false, G_AMDGPU_FMAX_LEGACY},
    {G_AMDGPU_FMAX_LEGACY, 0, "--", false, G_AMDGPU_FMIN_LEGACY},
    {G_FPEXT, 0, "-"},
    {G_FPTRUNC, 0, "-"},
    {G_INTRINSIC_TRUNC, 0, "-"},
    {G_INTRINSIC_ROUND, 0, "-"},
    {G_INTRINSIC_ROUNDEVEN, 0, "-"},
    {G_FRINT, 0, "-"},
    {G_FNEARBYINT, 0, "-"},
    {G_FSIN, 0, "-"},
    {G_FCANONICALIZE, 0, "-"},
    {G_AMDGPU_RCP_IFLAG, 0, "-"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_RCP, "-"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_RCP_LEGACY, "-"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_SIN, "-"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_FMUL_LEGACY, "*"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_FMED3, "---"},
    {G_INTRINSIC, INTRINSIC_AMDGCN_FMA_LEGACY, "*-", true},
};

static const Negation *negation_of(const Instr *instr)
{
    for (unsigned i = 0; i < COUNT_OF(negations); i++)
        if (negations[i].opcode == instr->opcode &&
            negations[i].intrinsic == instr_intrinsic(instr))
            return &negations[i];
    return NULL;
}

static bool takes_modifiers(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_COPY:
    case OP_INLINEASM:
    case OP_INLINEASM_BR:
    case G_SELECT:
    case G_FDIV:
    case G_FREM:
    case G_INTRINSIC_W_SIDE_EFFECTS:
    case G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS:
    case G_BITCAST:
    case G_ANYEXT:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_PHI:
        return false;
    default:
        break;
    }
    switch (instr_intrinsic(instr)) {
    case INTRINSIC_AMDGCN_INTERP_P1:
    case INTRINSIC_AMDGCN_INTERP_P2:
    case INTRINSIC_AMDGCN_INTERP_MOV:
    case INTRINSIC_AMDGCN_INTERP_P1_F16:
    case INTRINSIC_AMDGCN_INTERP_P2_F16:
    case INTRINSIC_AMDGCN_DIV_SCALE:
        return false;
    default:
        return instr->memory_count == 0;
    }
}

static bool is_long_anyway(const Operand *use)
{
    const Instr *user = use->parent;
    Reg first = operand_is_reg(user->operands) ? instr_result(user) : use->reg;
    return user->operand_count > 3U + opcode_is_intrinsic(user->opcode) ||
           type_element_bits(reg_type(user->function, first)) == 64;
}

static bool users_take_modifiers(const Instr *def, unsigned may_grow)
{
    const Operand *first = reg_first_use(def->function, instr_result(def));
    for (const Operand *use = next_user(first, NULL); use; use = next_user(use, use->parent))
        if (!takes_modifiers(use->parent) || (!is_long_anyway(use) && may_grow-- == 0))
            return false;
    return true;
}

// Zero and 1/(2 pi) are inline constants, and their negations are not.
static bool is_cheaper_as_it_is(const Function *function, Reg reg)
{
    Float value;
    return reg_float_splat(function, reg, true, &value) &&
           (value.bits == 0 || (value.bits > 64 && !float_is_nan(value) &&
                                is_inline_float(function->subtarget, value) &&
                                !is_inline_float(function->subtarget, float_negate(value))));
}

static bool is_worth_moving(const Instr *root, const Instr *def, const Negation *negation)
{
    if (is_used_once(def) && users_take_modifiers(root, 0))
        return false;
    if (!is_used_once(def) && (users_take_modifiers(root, MAX_GROWING_USERS) ||
                               !users_take_modifiers(def, MAX_GROWING_USERS)))
        return false;
    if (negation->intrinsic == INTRINSIC_AMDGCN_FMED3)
        return (def->flags & FLAG_NNAN) || reproduces_fault(root, "negated_median_of_a_nan");
    if (negation->opposite)
        return !is_cheaper_as_it_is(def->function, instr_reg(def, 2));
    return !negation->changes_zero || (def->flags & FLAG_NSZ) ||
           module_options(def->function->module)->no_signed_zeros;
}

static void negate_source(Builder *b, Instr *instr, unsigned index)
{
    const Instr *negation = source_def(instr, index, G_FNEG);
    instr_set_reg(instr, index,
                  negation
                      ? instr_reg(negation, 1)
                      : build_fneg(b, instr_type(instr, index), instr_reg(instr, index), NO_FLAGS));
}

static void negate_sources(Builder *b, Instr *def, const Negation *negation)
{
    unsigned index = 1 + opcode_is_intrinsic(def->opcode);
    for (const char *letter = negation->sources; *letter; letter++, index++) {
        if (*letter == '*') {
            negate_source(b, def, source_def(def, index, G_FNEG) ? index : index + 1);
            index++;
        } else {
            negate_source(b, def, index);
        }
    }
    if (negation->opposite)
        instr_set_opcode(def, negation->opposite);
}

// Other users of the operation get its negation back.
static Outcome fold_negation(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Instr *def = reg_def(b->function, instr_reg(root, 1));
    const Negation *negation = def ? negation_of(def) : NULL;
    if (!negation || !is_worth_moving(root, def, negation))
        return OUTCOME_UNABLE;
    builder_at(b, def);
    negate_sources(b, def, negation);
    Reg value = instr_result(def);
    if (is_used_once(def))
        return replace_result(c, value);
    Reg negated = new_reg(b, type_of(b, value));
    instr_set_reg(def, 0, negated);
    replace_result(c, negated);
    builder_at(b, def->next);
    build_fneg(b, value, negated, root->flags);
    return OUTCOME_REPLACED;
}

const RuleProcedure negation_procedures[] = {
    COMBINE_PROCEDURE(fold_negation, "G_FNEG"),
    {0},
};
