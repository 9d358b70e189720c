// Long multiplication, and products that may overflow.
#include "legalizer/actions/integer/integer.h"

#include "mir/core/limits.h"
#include "mir/support/bits.h"

// Appends one half of each product whose digits' places add up to `place`.
static void build_products(Builder *b, RegList *terms, Opcode half, RegList xs, RegList ys,
                           unsigned place)
{
    Type type = type_of(b, xs.items[0]);
    for (unsigned i = place < xs.count ? 0 : place - xs.count + 1; i <= MIN(place, ys.count - 1);
         i++) {
        unsigned k = is_since_23(b->function) && half == G_MUL ? place - i : i;
        VEC_PUSH(b->arena, terms, build_op(b, half, type, xs.items[place - k], ys.items[k]));
    }
}

// Gives the sum, and the number of carries if they are wanted.
static RegPair build_column_sum(Builder *b, RegList terms, bool counts_carries)
{
    Type type = type_of(b, terms.items[0]);
    Reg sum = terms.items[0];
    Reg carries = NO_REG;
    for (unsigned i = 1; i < terms.count; i++) {
        if (!counts_carries) {
            sum = build_add(b, type, sum, terms.items[i]);
            continue;
        }
        RegPair added = build_pair(b, G_UADDO, type, I1, sum, terms.items[i]);
        Reg carry = build_zext(b, type, added.second);
        carries = i == 1 ? carry : build_add(b, type, carries, carry);
        sum = added.first;
    }
    return (RegPair){sum, carries};
}

static Outcome narrow_multiply(Builder *b, Instr *multiply, unsigned type_index, Type type)
{
    (void)type_index;
    Type whole = instr_type(multiply, 0);
    unsigned count = type_bits(whole) / type_bits(type);
    if (type_is_vector(whole) || type_bits(whole) % type_bits(type) != 0)
        return OUTCOME_UNABLE;
    if ((uint64_t)count * count * 8 > MAX_EXPANSION)
        return OUTCOME_UNABLE;

    RegList xs = build_parts(b, instr_reg(multiply, 1), type, count);
    RegList ys = build_parts(b, instr_reg(multiply, 2), type, count);
    unsigned places = multiply->opcode == G_UMULH ? 2 * count : count;
    RegList digits = {0};
    Reg carries = NO_REG;
    for (unsigned place = 0; place < places; place++) {
        RegList terms = {0};
        bool starts_high = is_since_23(b->function);
        if (place > 0 && starts_high)
            build_products(b, &terms, G_UMULH, xs, ys, place - 1);
        build_products(b, &terms, G_MUL, xs, ys, place);
        if (place > 0 && !starts_high)
            build_products(b, &terms, G_UMULH, xs, ys, place - 1);
        if (reg_is_valid(carries))
            VEC_PUSH(b->arena, &terms, carries);
        RegPair column = build_column_sum(b, terms, place + 1 < places);
        VEC_PUSH(b->arena, &digits, column.first);
        carries = column.second;
    }
    build_merge(b, instr_result(multiply), reg_list_slice(digits, places - count, count));
    return OUTCOME_REPLACED;
}

static Outcome widen_overflowing(Builder *b, Instr *multiply, unsigned type_index, Type type)
{
    if (type_index == 1) {
        convert_result(b, multiply, 1, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }
    bool is_signed = multiply->opcode == G_SMULO;
    unsigned bits = type_element_bits(instr_type(multiply, 0));
    Reg overflow = instr_reg(multiply, 1);
    Type flag = type_of(b, overflow);

    Reg x = build_op(b, is_signed ? G_SEXT : G_ZEXT, type, instr_source(multiply, 0));
    Reg y = build_op(b, is_signed ? G_SEXT : G_ZEXT, type, instr_source(multiply, 1));
    bool may_overflow_too = type_element_bits(type) < 2 * bits;
    RegPair product = may_overflow_too ? build_pair(b, multiply->opcode, type, flag, x, y)
                                       : (RegPair){build_mul(b, type, x, y)};
    build_trunc(b, instr_result(multiply), product.first);
    Reg restored = is_signed ? build_sext_inreg(b, type, product.first, bits)
                             : build_zext_inreg(b, type, product.first, bits);
    if (may_overflow_too)
        build_or(b, overflow, product.second,
                 build_icmp(b, ICMP_NE, flag, product.first, restored));
    else
        build_icmp(b, ICMP_NE, overflow, product.first, restored);
    return OUTCOME_REPLACED;
}

// It overflowed unless the high half only extends the low one.
static Outcome lower_overflowing(Builder *b, Instr *multiply)
{
    bool is_signed = multiply->opcode == G_SMULO;
    Reg overflow = instr_reg(multiply, 1);
    Type type = instr_type(multiply, 0);
    instr_remove_operand(multiply, 1);
    instr_set_opcode(multiply, G_MUL);
    instr_announce_change(multiply);

    Reg high = build_op(b, is_signed ? G_SMULH : G_UMULH, type, instr_source(multiply, 0),
                        instr_source(multiply, 1));
    Reg expected = build_constant(b, type, 0);
    builder_move_after(b, multiply);
    if (is_signed)
        expected = build_ashr(b, type, instr_result(multiply),
                              build_constant(b, type, type_bits(type) - 1));
    build_icmp(b, ICMP_NE, overflow, high, expected);
    return OUTCOME_CHANGED;
}

const ActionRow multiply_actions[] = {
    {{G_MUL, G_UMULH}, .narrow = narrow_multiply},
    {{G_UMULO, G_SMULO}, .widen = widen_overflowing, .lower = lower_overflowing},
    {{NO_OPCODE}},
};
