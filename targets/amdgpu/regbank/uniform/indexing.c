// Reads and writes a vector's element at an index that is not constant: by a chain of selects, or
// by indexed moves, which take a scalar index and move 32 bits.
#include "targets/amdgpu/regbank/uniform/uniform.h"

static Reg build_index_test(Builder *b, const Instr *instr, RegBankId constant_bank,
                            unsigned element)
{
    Reg number = build_constant(b, bank_dest(constant_bank, I32), element);
    Dest condition = operand_bank(instr, 0) == BANK_SGPR ? SGPR(I32) : VCC;
    return build_icmp(b, ICMP_EQ, condition, instr_last_reg(instr), number);
}

static RegList build_elements(Builder *b, const Instr *instr)
{
    return build_pieces_in_bank(b, operand_bank(instr, 0), type_element(instr_type(instr, 1)),
                                instr_reg(instr, 1));
}

static void build_read_by_selects(Builder *b, const Instr *instr)
{
    RegList elements = build_elements(b, instr);
    Reg chosen = elements.items[0];
    for (unsigned i = 1; i < elements.count; i++)
        chosen = build_select(b, VGPR(type_of(b, chosen)), build_index_test(b, instr, BANK_SGPR, i),
                              elements.items[i], chosen);
    build_copy(b, instr_result(instr), chosen);
}

static void build_long_read_by_selects(Builder *b, const Instr *instr)
{
    RegList elements = build_elements(b, instr);
    RegPair chosen = build_words_in_bank(b, BANK_VGPR, elements.items[0]);
    for (unsigned i = 1; i < elements.count; i++) {
        Reg is_this = build_index_test(b, instr, BANK_SGPR, i);
        RegPair words = build_words_in_bank(b, BANK_VGPR, elements.items[i]);
        chosen.first = build_select(b, VGPR(I32), is_this, words.first, chosen.first);
        chosen.second = build_select(b, VGPR(I32), is_this, words.second, chosen.second);
    }
    build_merge(b, instr_result(instr), REGS(chosen.first, chosen.second));
}

static void build_write_by_selects(Builder *b, const Instr *instr)
{
    RegList elements = build_elements(b, instr);
    Dest dest = bank_dest(operand_bank(instr, 0), type_of(b, elements.items[0]));
    RegList chosen = {0};
    for (unsigned i = 0; i < elements.count; i++) {
        Reg is_this = build_index_test(b, instr, BANK_SGPR, i);
        VEC_PUSH(b->arena, &chosen,
                 build_select(b, dest, is_this, instr_reg(instr, 2), elements.items[i]));
    }
    build_vector(b, instr_result(instr), chosen);
}

static Dest words_dest(const Instr *instr)
{
    return VGPR(vector_type(2 * type_element_count(instr_type(instr, 1)), S32));
}

static void build_long_write_by_selects(Builder *b, const Instr *instr)
{
    RegList words = build_pieces_in_bank(b, BANK_VGPR, I32, instr_reg(instr, 1));
    RegPair value = build_words_in_bank(b, BANK_VGPR, instr_reg(instr, 2));
    RegList chosen = {0};
    for (unsigned i = 0; i < words.count; i += 2) {
        Reg is_this = build_index_test(b, instr, BANK_VGPR, i / 2);
        VEC_PUSH(b->arena, &chosen,
                 build_select(b, VGPR(I32), is_this, value.first, words.items[i]));
        VEC_PUSH(b->arena, &chosen,
                 build_select(b, VGPR(I32), is_this, value.second, words.items[i + 1]));
    }
    build_bitcast(b, instr_result(instr), build_vector(b, words_dest(instr), chosen));
}

// The size of the element, or 0 for the odd types that the verifier, like llc's, lets through.
static unsigned supported_element_bits(const Instr *instr)
{
    Type vector = instr_type(instr, 1);
    unsigned bits = type_bits(instr_type(instr, instr->opcode == G_INSERT_VECTOR_ELT ? 2 : 0));
    bool is_supported = type_equal(instr_type(instr, instr->operand_count - 1), S32) &&
                        !type_is_scalable(vector) && bits == type_element_bits(vector);
    return is_supported ? bits : 0;
}

bool rewrite_element_by_selects(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    unsigned bits = supported_element_bits(instr);
    if (bits != 32 && bits != 64)
        return false;
    bool is_split = bits == 64 && operand_bank(instr, 0) == BANK_VGPR;
    if (instr->opcode == G_INSERT_VECTOR_ELT)
        (is_split ? build_long_write_by_selects : build_write_by_selects)(b, instr);
    else
        (is_split ? build_long_read_by_selects : build_read_by_selects)(b, instr);
    return replaced(instr);
}

static RegPair build_word_indices(Builder *b, const Instr *instr)
{
    Reg one = build_constant(b, SGPR(I32), 1);
    Reg low = build_shl(b, SGPR(I32), instr_last_reg(instr), one);
    return (RegPair){low, build_add(b, SGPR(I32), low, one)};
}

bool rewrite_element_in_halves(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (supported_element_bits(instr) != 64)
        return false;
    Dest dest = words_dest(instr);
    Reg words = build_bitcast(b, dest, instr_reg(instr, 1));
    if (instr->opcode == G_INSERT_VECTOR_ELT) {
        RegPair value = build_words_in_bank(b, BANK_VGPR, instr_reg(instr, 2));
        RegPair at = build_word_indices(b, instr);
        words = build_op(b, G_INSERT_VECTOR_ELT, dest, words, value.first, at.first);
        words = build_op(b, G_INSERT_VECTOR_ELT, dest, words, value.second, at.second);
        build_bitcast(b, instr_result(instr), words);
    } else {
        RegPair at = build_word_indices(b, instr);
        Reg low = build_op(b, G_EXTRACT_VECTOR_ELT, VGPR(I32), words, at.first);
        Reg high = build_op(b, G_EXTRACT_VECTOR_ELT, VGPR(I32), words, at.second);
        build_merge(b, instr_result(instr), REGS(low, high));
    }
    return replaced(instr);
}
