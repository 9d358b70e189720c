// Proves that a register holds no NaN.
#include "mir/analysis/query.h"
#include "mir/core/module.h"

// Each level may ask about two operands twice, so the search is cut off by its total size.
enum { MAX_QUESTIONS = 1024 };

typedef struct {
    const Function *function;
    unsigned questions;
} Search;

static bool is_never_nan(Search *search, Reg reg, bool signaling_only);

static bool all_elements_never_nan(Search *search, const Instr *vector, bool signaling_only)
{
    for (unsigned i = 1; i < vector->operand_count; i++)
        if (!is_never_nan(search, instr_reg(vector, i), signaling_only))
            return false;
    return true;
}

// The IEEE forms of min and max give a NaN for a signaling operand, or for two quiet ones.
static bool ieee_choice_never_nan(Search *search, Reg x, Reg y)
{
    return (is_never_nan(search, x, false) && is_never_nan(search, y, true)) ||
           (is_never_nan(search, x, true) && is_never_nan(search, y, false));
}

// LLVM 23 knows of more operations that they give no signaling NaN.
static bool quiets_since_23(Opcode opcode)
{
    static const Opcode opcodes[] = {G_FMINIMUM,
                                     G_FMAXIMUM,
                                     G_FMINIMUMNUM,
                                     G_FMAXIMUMNUM,
                                     G_STRICT_FADD,
                                     G_STRICT_FSUB,
                                     G_STRICT_FMUL,
                                     G_STRICT_FMA,
                                     G_FSQRT,
                                     G_FEXP,
                                     G_FEXP2,
                                     G_FEXP10,
                                     G_FLOG,
                                     G_FLOG2,
                                     G_FLOG10,
                                     G_FFLOOR,
                                     G_FCEIL,
                                     G_FRINT,
                                     G_FNEARBYINT,
                                     G_INTRINSIC_TRUNC,
                                     G_INTRINSIC_ROUND,
                                     G_INTRINSIC_ROUNDEVEN,
                                     G_SITOFP,
                                     G_UITOFP,
                                     G_FLDEXP,
                                     G_FFREXP};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (opcodes[i] == opcode)
            return true;
    return false;
}

// LLVM 23 follows through these that a value is no NaN at all, but not that it is quiet.
static bool gives_number_since_23(Search *search, const Instr *def)
{
    switch (def->opcode) {
    case G_SITOFP:
    case G_UITOFP:
        return true;
    case G_FNEG:
    case G_FABS:
    case G_FCOPYSIGN:
    case G_FPEXT:
    case G_FPTRUNC:
    case G_FCANONICALIZE:
    case G_FFLOOR:
    case G_FCEIL:
    case G_INTRINSIC_TRUNC:
    case G_INTRINSIC_ROUNDEVEN:
        return is_never_nan(search, instr_reg(def, 1), false);
    case G_SELECT:
        return is_never_nan(search, instr_reg(def, 2), false) &&
               is_never_nan(search, instr_reg(def, 3), false);
    default:
        return false;
    }
}

static bool is_never_nan(Search *search, Reg reg, bool signaling_only)
{
    const Instr *def = reg_def(search->function, reg);
    if (!def || ++search->questions > MAX_QUESTIONS)
        return false;
    if (def->flags & FLAG_NNAN)
        return true;

    Float value;
    if (reg_float_constant(search->function, reg, &value))
        return signaling_only ? !float_is_signaling(value) : !float_is_nan(value);
    if (is_since_23(search->function) && gives_number_since_23(search, def))
        return true;

    switch (def->opcode) {
    case OP_COPY:
        return is_since_23(search->function) &&
               is_never_nan(search, instr_reg(def, 1), signaling_only);
    case G_BUILD_VECTOR:
        return all_elements_never_nan(search, def, signaling_only);
    case G_FMINNUM_IEEE:
    case G_FMAXNUM_IEEE:
        return signaling_only ||
               ieee_choice_never_nan(search, instr_reg(def, 1), instr_reg(def, 2));
    case G_FMINNUM:
    case G_FMAXNUM:
        return (signaling_only && is_since_23(search->function)) ||
               is_never_nan(search, instr_reg(def, 1), signaling_only) ||
               is_never_nan(search, instr_reg(def, 2), signaling_only);
    case G_FADD:
    case G_FSUB:
    case G_FMUL:
    case G_FDIV:
    case G_FREM:
    case G_FMA:
    case G_FMAD:
    case G_FSIN:
    case G_FCOS:
    case G_FTAN:
    case G_FASIN:
    case G_FACOS:
    case G_FATAN:
    case G_FATAN2:
    case G_FSINH:
    case G_FCOSH:
    case G_FTANH:
    case G_FPEXT:
    case G_FPTRUNC:
    case G_FCANONICALIZE:
        return signaling_only;
    default:
        return signaling_only && is_since_23(search->function) && quiets_since_23(def->opcode);
    }
}

bool reg_is_never_nan(const Function *function, Reg reg, bool signaling_only)
{
    Search search = {.function = function};
    return module_options(function->module)->no_nans || is_never_nan(&search, reg, signaling_only);
}
