// G_PHI. Its inputs are converted at the end of their blocks, and its result after the last PHI.
#include "legalizer/actions/vector/vector.h"

#include "mir/support/bits.h"

static unsigned input_count(const Instr *phi)
{
    return (phi->operand_count - 1) / 2;
}

static unsigned input_operand(unsigned input)
{
    return 1 + 2 * input;
}

static Block *input_block(const Instr *phi, unsigned input)
{
    return phi->operands[input_operand(input) + 1].block;
}

static void move_to_input(Builder *b, const Instr *phi, unsigned input)
{
    Block *block = input_block(phi, input);
    builder_move(b, block, block_first_terminator(block));
}

static void move_to_last_phi(Builder *b, Block *block)
{
    Instr *after = block_first_non_phi(block);
    builder_move(b, block, after ? after->previous : block->last);
}

static Outcome widen_phi(Builder *b, Instr *phi, unsigned type_index, Type type)
{
    (void)type_index;
    for (unsigned i = 0; i < input_count(phi); i++) {
        move_to_input(b, phi, i);
        convert_source(b, phi, input_operand(i), G_ANYEXT, type);
    }
    move_to_last_phi(b, phi->block);
    convert_result(b, phi, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome more_phi(Builder *b, Instr *phi, unsigned type_index, Type type)
{
    (void)type_index;
    for (unsigned i = 0; i < input_count(phi); i++) {
        move_to_input(b, phi, i);
        pad_source(b, phi, input_operand(i), type);
    }
    move_to_last_phi(b, phi->block);
    pad_result(b, phi, 0, type);
    return OUTCOME_CHANGED;
}

// A PHI of piece `index` of each input.
static Reg build_piece_phi(Builder *b, const Instr *phi, Type type, const RegList *inputs,
                           unsigned index)
{
    Reg result = new_reg(b, type);
    Instr *piece = build_bare(b, G_PHI);
    instr_add(piece, def_operand(result));
    for (unsigned i = 0; i < input_count(phi); i++) {
        instr_add(piece, use_operand(inputs[i].items[index]));
        instr_add(piece, block_operand(input_block(phi, i)));
    }
    return result;
}

static Outcome narrow_phi(Builder *b, Instr *phi, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned bits = type_bits(instr_type(phi, 0));
    if (bits % type_bits(type) != 0)
        return OUTCOME_UNABLE;

    unsigned count = bits / type_bits(type);
    RegList *inputs = ARENA_ARRAY(b->arena, RegList, input_count(phi));
    for (unsigned i = 0; i < input_count(phi); i++) {
        move_to_input(b, phi, i);
        inputs[i] = build_parts(b, instr_reg(phi, input_operand(i)), type, count);
    }

    builder_move(b, phi->block, phi);
    RegList parts = {0};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(b->arena, &parts, build_piece_phi(b, phi, type, inputs, i));
    builder_move(b, phi->block, block_first_non_phi(phi->block));
    build_merge(b, instr_result(phi), parts);
    return OUTCOME_REPLACED;
}

static Outcome fewer_phi(Builder *b, Instr *phi, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned elements = type_element_count(type);
    RegList *inputs = ARENA_ARRAY(b->arena, RegList, input_count(phi));
    for (unsigned i = 0; i < input_count(phi); i++) {
        move_to_input(b, phi, i);
        inputs[i] = build_sub_vectors(b, instr_reg(phi, input_operand(i)), elements);
    }

    builder_move(b, phi->block, phi);
    Type whole = instr_type(phi, 0);
    RegList pieces = {0};
    for (unsigned first = 0; first < type_element_count(whole); first += elements) {
        Type piece_type = vector_type(MIN(elements, type_element_count(whole) - first), whole);
        VEC_PUSH(b->arena, &pieces, build_piece_phi(b, phi, piece_type, inputs, first / elements));
    }
    builder_move(b, phi->block, block_first_non_phi(phi->block));
    build_from_element_pieces(b, instr_result(phi), pieces);
    return OUTCOME_REPLACED;
}

const ActionRow phi_actions[] = {
    {{G_PHI}, .widen = widen_phi, .narrow = narrow_phi, .fewer = fewer_phi, .more = more_phi},
    {{NO_OPCODE}},
};
