// Fewer and more elements for operations that treat each element by itself.
#include "legalizer/actions/vector/vector.h"

#include "mir/support/bits.h"

enum { MAX_ELEMENTWISE_OPERANDS = 5 };

void build_from_element_pieces(Builder *b, Reg vector, RegList pieces)
{
    if (type_equal(type_of(b, pieces.items[0]), type_of(b, VEC_LAST(&pieces))))
        build_merge(b, vector, pieces);
    else
        build_from_sub_vectors(b, vector, pieces);
}

static bool is_vector_operand(const Instr *instr, unsigned index)
{
    return operand_is_reg(&instr->operands[index]) && type_is_vector(instr_type(instr, index));
}

// The results are vectors, and every vector operand has as many elements as they.
static bool has_matching_elements(const Instr *instr)
{
    for (unsigned i = 0; i < instr_explicit_count(instr); i++) {
        if (!is_vector_operand(instr, i)) {
            if (i < instr_result_count(instr))
                return false;
        } else if (type_element_count(instr_type(instr, i)) !=
                   type_element_count(instr_type(instr, 0))) {
            return false;
        }
    }
    return instr_explicit_count(instr) <= MAX_ELEMENTWISE_OPERANDS;
}

// The operation on piece `index`, of that size. `pieces` has a list for each operand: those of
// vector sources are read, and those of results grow.
static void build_piece(Builder *b, const Instr *instr, RegList *pieces, unsigned index,
                        unsigned elements)
{
    Dest dests[MAX_ELEMENTWISE_OPERANDS];
    Operand sources[MAX_ELEMENTWISE_OPERANDS];
    InstrRequest request = {instr->opcode, instr->flags, dests, 0, sources, 0};
    for (unsigned i = 0; i < instr_explicit_count(instr); i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand))
            dests[request.dest_count++] = type_dest(vector_type(elements, instr_type(instr, i)));
        else if (!operand_is_reg(operand))
            sources[request.source_count++] = *operand;
        else
            sources[request.source_count++] =
                use_operand(pieces[i].count ? pieces[i].items[index] : operand->reg);
    }

    Instr *piece = build_request(b, &request);
    for (unsigned i = 0; i < request.dest_count; i++)
        VEC_PUSH(b->arena, &pieces[i], instr_reg(piece, i));
}

static Outcome fewer_elementwise(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned elements = type_element_count(type);
    unsigned total = type_element_count(instr_type(instr, 0));
    if (!has_matching_elements(instr) || elements >= total)
        return OUTCOME_UNABLE;

    RegList pieces[MAX_ELEMENTWISE_OPERANDS] = {0};
    unsigned result_count = instr_result_count(instr);
    for (unsigned i = result_count; i < instr_explicit_count(instr); i++)
        if (is_vector_operand(instr, i))
            pieces[i] = build_sub_vectors(b, instr_reg(instr, i), elements);
    for (unsigned first = 0; first < total; first += elements)
        build_piece(b, instr, pieces, first / elements, MIN(elements, total - first));
    for (unsigned i = 0; i < result_count; i++)
        build_from_element_pieces(b, instr_reg(instr, i), pieces[i]);
    return OUTCOME_REPLACED;
}

static Outcome more_elementwise(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    if (!has_matching_elements(instr))
        return OUTCOME_UNABLE;

    unsigned elements = type_element_count(type);
    for (unsigned i = 1; i < instr_explicit_count(instr); i++)
        if (is_vector_operand(instr, i))
            pad_source(b, instr, i, vector_type(elements, instr_type(instr, i)));
    pad_result(b, instr, 0, vector_type(elements, instr_type(instr, 0)));
    return OUTCOME_CHANGED;
}

static Outcome more_select(Builder *b, Instr *select, unsigned type_index, Type type)
{
    if (type_index != 0 || is_vector_operand(select, 1))
        return OUTCOME_UNABLE;
    return more_elementwise(b, select, type_index, type);
}

// The opcodes that are left out, such as G_PTRMASK, are those that llc cannot split either.
const ActionRow elementwise_actions[] = {
    {{G_IMPLICIT_DEF, G_FREEZE, G_ANYEXT, G_SEXT, G_ZEXT, G_TRUNC, G_SEXT_INREG, G_ICMP, G_FCMP,
      G_FPEXT, G_FPTRUNC, G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT, G_SITOFP, G_UITOFP},
     .fewer = fewer_elementwise,
     .more = more_elementwise},
    {{G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_UADDSAT,
      G_SADDSAT, G_USUBSAT, G_SSUBSAT},
     .fewer = fewer_elementwise,
     .more = more_elementwise},
    {{G_SHL, G_LSHR, G_ASHR, G_FSHL, G_FSHR, G_BSWAP, G_BITREVERSE, G_CTLZ, G_CTPOP},
     .fewer = fewer_elementwise,
     .more = more_elementwise},
    {{G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FCOPYSIGN, G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE,
      G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM, G_FMAXIMUMNUM, G_STRICT_FADD,
      G_STRICT_FSUB, G_STRICT_FMUL, G_STRICT_FMA},
     .fewer = fewer_elementwise,
     .more = more_elementwise},
    {{G_FNEG, G_FABS, G_FCANONICALIZE, G_FSQRT, G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT,
      G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND, G_INTRINSIC_ROUNDEVEN},
     .fewer = fewer_elementwise,
     .more = more_elementwise},
    {{G_SELECT}, .fewer = fewer_elementwise, .more = more_select},

    {{G_UMULH, G_SMULH, G_SDIV, G_UDIV, G_SREM, G_UREM, G_SDIVREM, G_UDIVREM, G_UADDO, G_SADDO,
      G_USUBO, G_SSUBO, G_UMULO, G_SMULO, G_UADDE, G_SADDE, G_USUBE, G_SSUBE},
     .fewer = fewer_elementwise},
    {{G_ROTL, G_ROTR, G_USHLSAT, G_SSHLSAT, G_CTLS, G_CTLZ_ZERO_UNDEF, G_CTTZ, G_CTTZ_ZERO_UNDEF,
      G_PTR_ADD, G_PTRTOINT, G_INTTOPTR, G_ADDRSPACE_CAST, G_TRUNC_SSAT_S, G_TRUNC_SSAT_U,
      G_TRUNC_USAT_U},
     .fewer = fewer_elementwise},
    {{G_FREM, G_FMAD, G_FPOW, G_FPOWI, G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2, G_FLOG10,
      G_FLDEXP, G_STRICT_FLDEXP, G_FFREXP, G_IS_FPCLASS, G_INTRINSIC_FPTRUNC_ROUND},
     .fewer = fewer_elementwise},
    {{G_FSIN, G_FCOS, G_FTAN, G_FASIN, G_FACOS, G_FATAN, G_FATAN2, G_FSINH, G_FCOSH, G_FTANH,
      G_LROUND, G_LLROUND, G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT},
     .fewer = fewer_elementwise},
    {{NO_OPCODE}},
};
