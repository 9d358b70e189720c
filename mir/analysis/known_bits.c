// Finds exactly the bits that llc finds. Knowing more would drop masks and extensions that llc
// keeps.
#include "mir/analysis/known_bits.h"

#include "mir/analysis/bit_bounds.h"
#include "mir/analysis/query.h"
#include "mir/core/module.h"
#include "mir/support/bits.h"

typedef struct {
    unsigned first;
    unsigned count;
} ElementRange;

// What is asked about one definition.
typedef struct {
    Arena *arena;
    const Instr *def;
    Reg reg;
    unsigned bits;
    ElementRange demanded;
    unsigned depth;
} Question;

static KnownBits known_in_elements(const Function *function, Reg reg, ElementRange demanded,
                                   unsigned depth);

static ElementRange all_elements(Type type)
{
    return (ElementRange){0, type_element_count(type)};
}

static KnownBits nothing(const Question *q)
{
    return known_nothing(q->arena, q->bits);
}

static KnownBits operand_elements(const Question *q, unsigned index, ElementRange demanded)
{
    return known_in_elements(q->def->function, instr_reg(q->def, index), demanded, q->depth + 1);
}

static KnownBits operand(const Question *q, unsigned index)
{
    return operand_elements(
        q, index, type_is_vector(instr_type(q->def, index)) ? q->demanded : (ElementRange){0, 1});
}

// The start for `intersect_with`: each bit counts as known to be both 0 and 1.
static KnownBits no_value_yet(const Question *q)
{
    return (KnownBits){wide_all_ones(q->arena, q->bits), wide_all_ones(q->arena, q->bits)};
}

// Keeps the bits that `other` agrees on. False once no bit is known.
static bool intersect_with(const Question *q, KnownBits *known, KnownBits other)
{
    *known = known_either(q->arena, *known, known_anyext(q->arena, other, q->bits));
    return !known_is_nothing(*known);
}

static KnownBits of_phi(const Question *q)
{
    KnownBits known = no_value_yet(q);
    for (unsigned i = 1; i < q->def->operand_count; i += 2)
        if (q->def->operands[i].sub_reg || !type_is_valid(instr_type(q->def, i)) ||
            !intersect_with(q, &known, operand(q, i)))
            return nothing(q);
    return known;
}

// Of G_BUILD_VECTOR and G_CONCAT_VECTORS.
static KnownBits of_joined_elements(const Question *q)
{
    unsigned size = type_element_count(instr_type(q->def, 1));
    unsigned end = q->demanded.first + q->demanded.count;
    KnownBits known = no_value_yet(q);
    for (unsigned element = q->demanded.first; element < end; element += size - element % size) {
        ElementRange demanded = {element % size, MIN(size - element % size, end - element)};
        if (1 + element / size >= q->def->operand_count ||
            !intersect_with(q, &known, operand_elements(q, 1 + element / size, demanded)))
            return nothing(q);
    }
    return known;
}

static KnownBits of_shuffle(const Question *q)
{
    ShuffleMask mask = q->def->operands[3].mask;
    unsigned size = type_element_count(instr_type(q->def, 1));
    KnownBits known = no_value_yet(q);
    for (unsigned i = q->demanded.first; i < q->demanded.first + q->demanded.count; i++) {
        unsigned element = i < mask.count ? (unsigned)mask.indices[i] : UINT32_MAX;
        if (element >= 2 * size ||
            !intersect_with(
                q, &known,
                operand_elements(q, 1 + element / size, (ElementRange){element % size, 1})))
            return nothing(q);
    }
    return known;
}

static KnownBits of_element(const Question *q)
{
    ElementRange demanded = all_elements(instr_type(q->def, 1));
    WideInt index;
    if (reg_constant(q->def->function, instr_reg(q->def, 2), &index) &&
        wide_limited(index, demanded.count) < demanded.count)
        demanded = (ElementRange){(unsigned)wide_word(index, 0), 1};
    return known_anyext(q->arena, operand_elements(q, 1, demanded), q->bits);
}

static KnownBits of_merge(const Question *q)
{
    KnownBits known = nothing(q);
    unsigned size = type_bits(instr_type(q->def, 1));
    for (unsigned i = 1; i < q->def->operand_count; i++)
        known = known_insert(q->arena, known, operand(q, i), (i - 1) * size);
    return known;
}

static KnownBits of_unmerge(const Question *q)
{
    unsigned source = q->def->operand_count - 1;
    unsigned index = operand_index(reg_first_operand(q->def->function, q->reg));
    Type whole = instr_type(q->def, source);
    Type piece = instr_type(q->def, 0);
    if (!type_is_vector(whole))
        return known_extract(q->arena, operand_elements(q, source, all_elements(whole)),
                             index * q->bits, q->bits);
    if (!type_equal(type_element(whole), type_element(piece)))
        return nothing(q);
    return operand_elements(
        q, source,
        (ElementRange){index * type_element_count(piece) + q->demanded.first, q->demanded.count});
}

static KnownBits of_reversal(const Question *q, unsigned unit)
{
    KnownBits x = operand(q, 1);
    KnownBits known = nothing(q);
    for (unsigned low = 0; low + unit <= q->bits; low += unit)
        known = known_insert(q->arena, known, known_extract(q->arena, x, low, unit),
                             q->bits - unit - low);
    return known;
}

static KnownBits at_most(const Question *q, unsigned greatest)
{
    unsigned needed = log2_ceil((uint64_t)greatest + 1);
    return known_high_zeros(q->arena, q->bits, q->bits - MIN(needed, q->bits));
}

static KnownBits of_bit_field(const Question *q)
{
    Arena *arena = q->arena;
    KnownBits width = known_zext(arena, operand(q, 3), q->bits);
    KnownBits mask = {
        wide_mask(arena, q->bits, (unsigned)known_greatest(arena, width, q->bits), q->bits),
        wide_mask(arena, q->bits, 0, (unsigned)known_least(width, q->bits))};
    KnownBits field = known_and(arena, known_lshr(arena, operand(q, 1), operand(q, 2)), mask);
    if (q->def->opcode == G_UBFX)
        return field;
    KnownBits spare =
        known_sub(arena, known_constant(arena, wide_unsigned(arena, q->bits, q->bits)), width);
    return known_ashr(arena, known_shl(arena, field, spare), spare);
}

static KnownBits of_extension_in_place(const Question *q)
{
    uint64_t kept = MIN((uint64_t)instr_imm(q->def, 2), q->bits);
    if (kept == 0)
        return nothing(q);
    KnownBits low = known_anyext(q->arena, operand(q, 1), (unsigned)kept);
    return (q->def->opcode == G_ASSERT_ZEXT ? known_zext : known_sext)(q->arena, low, q->bits);
}

static KnownBits of_alignment(const Question *q)
{
    unsigned zeros = MIN(log2_floor((uint64_t)instr_imm(q->def, 2)), q->bits);
    return (KnownBits){wide_mask(q->arena, q->bits, 0, zeros), nothing(q).ones};
}

static KnownBits of_load(const Question *q)
{
    if (q->def->memory_count != 1 || type_is_vector(instr_type(q->def, 0)))
        return nothing(q);
    const MemoryOperand *memory = q->def->memory[0];
    unsigned bits = type_element_bits(memory->type);
    if (bits == 0)
        return nothing(q);

    // Only a !range of one interval, which does not wrap, is used.
    KnownBits known = known_nothing(q->arena, bits);
    WideInt low;
    WideInt end;
    WideInt more;
    if (memory->range && metadata_integer(memory->range, 0, &low) && low.bits == bits &&
        metadata_integer(memory->range, 1, &end) && end.bits == bits &&
        !metadata_integer(memory->range, 2, &more) && wide_compare_unsigned(low, end) < 0) {
        WideInt high = wide_sub(q->arena, end, wide_unsigned(q->arena, bits, 1));
        known = known_between(q->arena, low, high);
    }
    if (q->def->opcode == G_LOAD)
        return known_anyext(q->arena, known, q->bits);
    return (q->def->opcode == G_ZEXTLOAD ? known_zext : known_sext)(q->arena, known, q->bits);
}

static KnownBits of_boolean(const Question *q)
{
    return type_is_vector(instr_type(q->def, 0)) ? nothing(q) : at_most(q, 1);
}

static KnownBits of_carrying(const Question *q)
{
    Opcode opcode = q->def->opcode;
    if (!reg_equal(q->reg, instr_result(q->def)))
        return at_most(q, 1);
    if (opcode == G_UADDO || opcode == G_SADDO)
        return known_add(q->arena, operand(q, 2), operand(q, 3));
    if (opcode == G_UADDE || opcode == G_SADDE)
        return known_add_with_carry(q->arena, operand(q, 2), operand(q, 3),
                                    known_anyext(q->arena, operand(q, 4), 1));
    return nothing(q);
}

static KnownBits of_address(const Question *q)
{
    Type type = instr_type(q->def, 0);
    if (type_is_vector(type) || q->def->function->target->is_non_integral(type_address_space(type)))
        return nothing(q);
    return known_add(q->arena, operand(q, 1), known_sext(q->arena, operand(q, 2), q->bits));
}

static KnownBits of_target_operation(const Question *q)
{
    const Target *target = q->def->function->target;
    KnownBits known;
    bool is_known = target->known_bits && target->known_bits(q->def, q->reg, q->depth, &known);
    return is_known ? known_anyext(q->arena, known, q->bits) : nothing(q);
}

static KnownBits of_cast(const Question *q)
{
    Opcode opcode = q->def->opcode;
    if ((opcode == G_INTTOPTR || opcode == G_PTRTOINT) && type_is_vector(instr_type(q->def, 0)))
        return nothing(q);
    if (opcode == G_ANYEXT)
        return known_anyext(q->arena, operand(q, 1), q->bits);
    return (opcode == G_SEXT ? known_sext : known_zext)(q->arena, operand(q, 1), q->bits);
}

static KnownBits of_constant(const Question *q)
{
    WideInt value;
    if (!reg_constant(q->def->function, q->reg, &value))
        return nothing(q);
    return known_constant(q->arena, wide_zext(q->arena, value, q->bits));
}

static KnownBits of_select(const Question *q)
{
    KnownBits known = operand(q, 3);
    return known_is_nothing(known) ? known : known_either(q->arena, operand(q, 2), known);
}

static KnownBits of_abs(const Question *q)
{
    unsigned spare =
        reg_sign_bits_at_depth(q->def->function, instr_reg(q->def, 1), q->depth + 1) - 1;
    KnownBits known = known_abs(q->arena, operand(q, 1));
    known.zeros = wide_or(q->arena, known.zeros, known_high_zeros(q->arena, q->bits, spare).zeros);
    return known;
}

static KnownBits of_byte_swap(const Question *q)
{
    return of_reversal(q, 8);
}

static KnownBits of_bit_reversal(const Question *q)
{
    return of_reversal(q, 1);
}

static KnownBits of_bit_count(const Question *q)
{
    KnownBits x = operand(q, 1);
    return at_most(q, q->def->opcode == G_CTPOP ? x.zeros.bits - wide_count_ones(x.zeros)
                                                : wide_leading_zeros(x.ones));
}

static KnownBits of_trailing_zeros(const Question *q)
{
    return at_most(q, wide_trailing_zeros(operand(q, 1).ones));
}

static KnownBits of_sign_count(const Question *q)
{
    return at_most(q, type_element_bits(instr_type(q->def, 1)) - 1);
}

// Of funnel shifts and rotations.
static KnownBits of_funnel(const Question *q)
{
    Opcode opcode = q->def->opcode;
    unsigned last = q->def->operand_count - 1;
    KnownBits amount = operand(q, last);
    if (!known_is_constant(amount))
        return nothing(q);
    unsigned by = (unsigned)(wide_word(amount.ones, 0) % q->bits);
    KnownBits both =
        known_insert(q->arena, known_anyext(q->arena, operand(q, last - 1), 2 * q->bits),
                     operand(q, 1), q->bits);
    return known_extract(q->arena, both, opcode == G_FSHL || opcode == G_ROTL ? q->bits - by : by,
                         q->bits);
}

static KnownBits (*const of_other_since_23[FIRST_TARGET_OPCODE])(const Question *) = {
    [G_CTTZ] = of_trailing_zeros, [G_CTTZ_ZERO_UNDEF] = of_trailing_zeros,
    [G_CTLS] = of_sign_count,     [G_FSHL] = of_funnel,
    [G_FSHR] = of_funnel,         [G_ROTL] = of_funnel,
    [G_ROTR] = of_funnel,
};

static KnownBits (*const of_binary[FIRST_TARGET_OPCODE])(Arena *, KnownBits, KnownBits) = {
    [G_ADD] = known_add,   [G_SUB] = known_sub,     [G_MUL] = known_mul,     [G_AND] = known_and,
    [G_OR] = known_or,     [G_XOR] = known_xor,     [G_SHL] = known_shl,     [G_LSHR] = known_lshr,
    [G_ASHR] = known_ashr, [G_SMIN] = known_smin,   [G_SMAX] = known_smax,   [G_UMIN] = known_umin,
    [G_UMAX] = known_umax, [G_UMULH] = known_umulh, [G_SMULH] = known_smulh,
};

static KnownBits (*const of_other[FIRST_TARGET_OPCODE])(const Question *) = {
    [OP_PHI] = of_phi,
    [G_PHI] = of_phi,
    [G_CONSTANT] = of_constant,
    [G_SELECT] = of_select,
    [G_BUILD_VECTOR] = of_joined_elements,
    [G_CONCAT_VECTORS] = of_joined_elements,
    [G_SHUFFLE_VECTOR] = of_shuffle,
    [G_EXTRACT_VECTOR_ELT] = of_element,
    [G_MERGE_VALUES] = of_merge,
    [G_UNMERGE_VALUES] = of_unmerge,
    [G_ANYEXT] = of_cast,
    [G_SEXT] = of_cast,
    [G_ZEXT] = of_cast,
    [G_TRUNC] = of_cast,
    [G_INTTOPTR] = of_cast,
    [G_PTRTOINT] = of_cast,
    [G_SEXT_INREG] = of_extension_in_place,
    [G_ASSERT_SEXT] = of_extension_in_place,
    [G_ASSERT_ZEXT] = of_extension_in_place,
    [G_ASSERT_ALIGN] = of_alignment,
    [G_PTR_ADD] = of_address,
    [G_ICMP] = of_boolean,
    [G_FCMP] = of_boolean,
    [G_LOAD] = of_load,
    [G_SEXTLOAD] = of_load,
    [G_ZEXTLOAD] = of_load,
    [G_ABS] = of_abs,
    [G_BSWAP] = of_byte_swap,
    [G_BITREVERSE] = of_bit_reversal,
    [G_CTPOP] = of_bit_count,
    [G_CTLZ] = of_bit_count,
    [G_CTLZ_ZERO_UNDEF] = of_bit_count,
    [G_UBFX] = of_bit_field,
    [G_SBFX] = of_bit_field,
    [G_UADDO] = of_carrying,
    [G_UADDE] = of_carrying,
    [G_SADDO] = of_carrying,
    [G_SADDE] = of_carrying,
    [G_USUBO] = of_carrying,
    [G_USUBE] = of_carrying,
    [G_SSUBO] = of_carrying,
    [G_SSUBE] = of_carrying,
    [G_UMULO] = of_carrying,
    [G_SMULO] = of_carrying,
};

unsigned known_bits_depth_limit(const Function *function)
{
    return module_options(function->module)->opt_level == 0 ? 2 : 6;
}

// Copies cost no depth.
static Reg skip_copies(const Function *function, Reg reg)
{
    for (unsigned steps = function->regs.count; steps > 0; steps--) {
        const Instr *def = reg_def(function, reg);
        if (!def || def->opcode != OP_COPY || def->operands[1].sub_reg ||
            !type_is_valid(instr_type(def, 1)) ||
            type_element_bits(instr_type(def, 1)) != type_element_bits(instr_type(def, 0)))
            break;
        reg = instr_reg(def, 1);
    }
    return reg;
}

static KnownBits known_in_elements(const Function *function, Reg reg, ElementRange demanded,
                                   unsigned depth)
{
    reg = skip_copies(function, reg);
    unsigned bits = MAX(type_element_bits(reg_type(function, reg)), 1);
    Question q = {function->arena, reg_def(function, reg), reg, bits, demanded, depth};
    if (!q.def || !type_is_valid(reg_type(function, reg)) ||
        depth >= known_bits_depth_limit(function))
        return nothing(&q);

    Opcode opcode = q.def->opcode;
    if (is_since_23(function) && has_bounds(opcode))
        return known_by_bounds(q.arena, q.def, operand(&q, 1), operand(&q, 2));
    if (is_since_23(function) && opcode < FIRST_TARGET_OPCODE && of_other_since_23[opcode])
        return of_other_since_23[opcode](&q);
    if (opcode < FIRST_TARGET_OPCODE && of_binary[opcode]) {
        KnownBits right = operand(&q, 2);
        bool hides_left =
            (opcode == G_ADD || opcode == G_SUB || opcode == G_XOR) && known_is_nothing(right);
        return hides_left ? right : of_binary[opcode](q.arena, operand(&q, 1), right);
    }
    if (opcode < FIRST_TARGET_OPCODE && of_other[opcode])
        return of_other[opcode](&q);
    return of_target_operation(&q);
}

KnownBits reg_known_bits_at_depth(const Function *function, Reg reg, unsigned depth)
{
    return known_in_elements(function, reg, all_elements(reg_type(function, reg)), depth);
}

KnownBits reg_known_bits(const Function *function, Reg reg)
{
    return reg_known_bits_at_depth(function, reg, 0);
}
