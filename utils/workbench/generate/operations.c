// A valid instruction of each opcode, with random types.
#include "mir/core/type_spelling.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/generate/generator.h"
#include "utils/workbench/generate/operands.h"
#include "utils/workbench/samples/intrinsics.h"

static bool is_small_integer(Type type)
{
    return is_integer_type(type) && type_element_count(type) <= 4;
}

static bool can_grow(Type type)
{
    return is_integer_type(type) && type_element_bits(type) < 128;
}

static void add_source(Generator *g, Draft *d, Type type, unsigned constant_share)
{
    bool is_float = opcode_is(d->operation.opcode, OPCODE_FLOAT) && type_equal(type, d->type) &&
                    is_float_type(type);
    add_value(d, is_float ? float_value_of(g, type) : value_of(g, type, constant_share));
}

// Every operand of type index 0 has the drawn type, and every other has `other`.
static void add_by_signature(Generator *g, Draft *d, Type other)
{
    const OpcodeInfo *info = &shared_opcodes[d->operation.opcode];
    for (unsigned i = 0; i < opcode_operand_count(info); i++) {
        Type type = opcode_operand_letter(info, i) == '0' ? d->type : other;
        if (i < opcode_result_count(info))
            add_result(d, type);
        else
            add_source(g, d, type, i > opcode_result_count(info) ? 20 : 8);
    }
}

static void make_plain(Generator *g, Draft *d)
{
    add_by_signature(g, d, type_with_element(d->type, S1));
}

static void make_with_exponent(Generator *g, Draft *d)
{
    bool is_short = d->operation.opcode != G_FPOWI && chance(g, 30);
    add_by_signature(g, d, type_with_element(d->type, is_short ? S16 : S32));
}

static void make_copy_sign(Generator *g, Draft *d)
{
    unsigned bits = chance(g, 70) ? type_element_bits(d->type) : ONE_OF(g, unsigned, 16, 32, 64);
    add_by_signature(g, d, type_with_element_bits(d->type, bits));
}

static void make_shift(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    bool takes_word = (opcode == G_SHL || opcode == G_LSHR || opcode == G_ASHR) && chance(g, 50);
    Type amount = takes_word ? type_with_element(d->type, S32) : d->type;
    add_result(d, d->type);
    for (unsigned i = opcode == G_FSHL || opcode == G_FSHR ? 2 : 1; i > 0; i--)
        add_source(g, d, d->type, 8);
    if (chance(g, 40))
        add_value(d, constant_of(g, amount, below(g, type_element_bits(d->type))));
    else
        add_source(g, d, amount, 8);
}

static void make_bit_field(Generator *g, Draft *d)
{
    Type position = chance(g, 30) ? d->type : S32;
    add_result(d, d->type);
    add_source(g, d, d->type, 8);
    for (unsigned i = 0; i < 2; i++)
        add_value(d, chance(g, 50) ? constant_of(g, position, below(g, type_bits(d->type) / 2 + 2))
                                   : value_of(g, position, 8));
}

static void make_sext_inreg(Generator *g, Draft *d)
{
    add_result(d, d->type);
    add_source(g, d, d->type, 8);
    add_operand(d, "%u", 1 + below(g, type_element_bits(d->type) - 1));
}

static unsigned converted_width(Generator *g, Opcode opcode, unsigned own)
{
    bool shrinks = opcode == G_TRUNC || opcode == G_FPTRUNC;
    bool resizes = shrinks || opcode == G_FPEXT || opcode_is_extension(opcode);
    bool gives_float =
        opcode == G_FPEXT || opcode == G_FPTRUNC || opcode == G_SITOFP || opcode == G_UITOFP;
    if (opcode_is(opcode, OPCODE_INTEGER))
        return opcode == G_SCMP || opcode == G_UCMP ? ONE_OF(g, unsigned, 2, 8, 32)
                                                    : ONE_OF(g, unsigned, own, 32);
    for (;;) {
        unsigned bits = gives_float ? ONE_OF(g, unsigned, 16, 32, 64) : random_width(g);
        if (!resizes || (bits != own && (bits < own) == shrinks))
            return bits;
    }
}

// The drawn type is that of the sources.
static void make_conversion(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    if (type_element_bits(d->type) == (opcode == G_FPEXT ? 64 : opcode == G_FPTRUNC ? 16 : 0))
        d->type = type_with_element(d->type, S32);
    add_result(
        d, type_with_element_bits(d->type, converted_width(g, opcode, type_element_bits(d->type))));
    for (unsigned i = 1; i < opcode_operand_count(&shared_opcodes[opcode]); i++)
        add_source(g, d, d->type, 8);
}

static void make_test(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    add_result(d, type_with_element(d->type, S1));
    if (opcode != G_IS_FPCLASS)
        add_operand(d, "%spred(%s)", opcode == G_ICMP ? "int" : "float",
                    random_predicate(g, opcode));
    add_source(g, d, d->type, 8);
    if (opcode == G_IS_FPCLASS)
        add_operand(d, "%u", below(g, 1024));
    else
        add_source(g, d, d->type, 30);
}

static void make_select(Generator *g, Draft *d)
{
    add_by_signature(g, d, chance(g, 50) ? S1 : type_with_element(d->type, S1));
}

static void make_reduction(Generator *g, Draft *d)
{
    add_result(d, type_element(d->type));
    add_source(g, d, d->type, 8);
}

static void make_intrinsic(Generator *g, Draft *d, IntrinsicId intrinsic)
{
    const IntrinsicShape *shape = intrinsic_shape(intrinsic);
    Sample sample = sample_of_intrinsic(intrinsic);
    sample.types[0] = type_from_spelling(&amdgpu_target, random_word_of(g, shape->types));
    d->operation.opcode = sample.opcode;
    add_operand(d, "intrinsic(@%s)", amdgpu_target.intrinsics[intrinsic].name);
    Text arguments = text_of(shape->operands);
    for (Text results = text_split(&arguments, '='); results.size > 0;)
        add_result(d, shape_type(&sample, text_split(&results, ',')));
    while (arguments.size > 0) {
        Text word = text_split(&arguments, ',');
        if (type_is_valid(shape_type(&sample, word)))
            add_source(g, d, shape_type(&sample, word), 10);
        else
            add_operand(d, "%.*s", TEXT_ARG(word));
    }
}

static const Maker arithmetic_makers[] = {
    {{{G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SMIN, G_SMAX, G_UMIN, G_UMAX}},
     is_integer_type,
     make_plain},
    {{{G_UMULH, G_SMULH, G_UADDSAT, G_USUBSAT, G_SADDSAT, G_SSUBSAT, G_ABS, G_BITREVERSE,
       G_FREEZE}},
     is_integer_type,
     make_plain},
    {{{G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UMULO, G_SMULO, G_UADDE, G_USUBE, G_SADDE, G_SSUBE}},
     is_integer_type,
     make_plain},
    {{{G_SDIV, G_UDIV, G_SREM, G_UREM, G_SDIVREM, G_UDIVREM}}, is_small_integer, make_plain},
    {{{G_BSWAP}}, has_byte_pairs, make_plain},
    {{{G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR, G_FSHL, G_FSHR, G_SSHLSAT, G_USHLSAT}},
     is_integer_type,
     make_shift},
    {{{G_SBFX, G_UBFX}}, type_is_scalar, make_bit_field},
    {{{G_SEXT_INREG}}, has_several_bits, make_sext_inreg},
    {{{G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF, G_CTPOP, G_SCMP, G_UCMP, G_SITOFP,
       G_UITOFP}},
     is_integer_type,
     make_conversion},
    {{{G_ANYEXT, G_SEXT, G_ZEXT}}, can_grow, make_conversion},
    {{{G_TRUNC}}, has_several_bits, make_conversion},
    {{{G_ICMP}}, NULL, make_test},
    {{{G_SELECT}}, NULL, make_select},
    {{{G_FNEG, G_FABS, G_FCANONICALIZE, G_FSQRT, G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2,
       G_FLOG10}},
     is_float_type,
     make_plain},
    {{{G_FSIN, G_FCOS, G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT, G_INTRINSIC_TRUNC,
       G_INTRINSIC_ROUND, G_INTRINSIC_ROUNDEVEN}},
     is_float_type,
     make_plain},
    {{{G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FPOW, G_FMA, G_FMAD}}, is_float_type, make_plain},
    {{{G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM,
       G_FMAXIMUMNUM}},
     is_float_type,
     make_plain},
    {{{G_STRICT_FADD, G_STRICT_FSUB, G_STRICT_FMUL, G_STRICT_FMA}}, is_float_type, make_plain},
    {{{G_FCOPYSIGN}}, is_float_type, make_copy_sign},
    {{{G_FLDEXP, G_FFREXP}}, is_float_type, make_with_exponent},
    {{{G_FPOWI}}, is_float_scalar, make_with_exponent},
    {{{G_FCMP, G_IS_FPCLASS}}, is_float_type, make_test},
    {{{G_FPEXT, G_FPTRUNC, G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT, G_LROUND,
       G_INTRINSIC_LRINT}},
     is_float_type,
     make_conversion},
    {{{G_VECREDUCE_ADD, G_VECREDUCE_AND, G_VECREDUCE_SMAX, G_VECREDUCE_FMIN}},
     is_float_vector,
     make_reduction},
    {{{0}}},
};

static const Maker *maker_of(Opcode opcode)
{
    const Maker *const tables[] = {arithmetic_makers, piece_makers, memory_makers};
    for (size_t i = 0; i < COUNT_OF(tables) && opcode < FIRST_TARGET_OPCODE; i++)
        for (const Maker *maker = tables[i]; maker->make; maker++)
            if (opcode_set_has(&maker->opcodes, opcode))
                return maker;
    return NULL;
}

bool generator_has_operation(Opcode opcode, IntrinsicId intrinsic)
{
    return intrinsic ? intrinsic_shape(intrinsic) != NULL : opcode == G_PHI || maker_of(opcode);
}

void add_operation(Generator *g, Opcode opcode, IntrinsicId intrinsic)
{
    if (opcode == G_PHI) {
        add_control_flow(g);
        return;
    }
    Draft d = {{opcode}};
    if (intrinsic) {
        make_intrinsic(g, &d, intrinsic);
    } else {
        d.type = random_type(g, maker_of(opcode)->filter);
        maker_of(opcode)->make(g, &d);
    }
    finish_draft(g, &d);
}

// An earlier operation again, now and then with another value for one operand.
static void repeat_operation(Generator *g)
{
    unsigned count = g->scope.history.count;
    Operation operation = g->scope.history.items[count - 1 - below(g, MIN(count, 3))];
    Text rest = operation.text;
    Text before = text_split(&rest, '%');
    uint64_t number;
    if (chance(g, 50) && text_to_unsigned(text_take_digits(&rest), &number))
        operation.text =
            text_format(g->arena, "%.*s%s%.*s", TEXT_ARG(before),
                        value_of(g, g->values.items[number].type, 8).name, TEXT_ARG(rest));
    emit_operation(g, operation);
}

// Accesses and PHIs are common, as they are in programs.
static Opcode random_opcode(Generator *g)
{
    if (chance(g, 14))
        return ONE_OF(g, Opcode, G_LOAD, G_STORE, G_PHI);
    Opcode opcode = NO_OPCODE;
    while (!maker_of(opcode))
        opcode = (Opcode)below(g, FIRST_TARGET_OPCODE);
    return opcode;
}

void add_operations(Generator *g, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        Opcode last = g->scope.history.count > 0 ? VEC_LAST(&g->scope.history).opcode : NO_OPCODE;
        if (last && chance(g, g->sharing * 3 / 10))
            repeat_operation(g);
        else if (maker_of(last) && chance(g, g->sharing * 4 / 10))
            add_operation(g, last, 0);
        else
            add_operation(g, random_opcode(g), 0);
    }
}
