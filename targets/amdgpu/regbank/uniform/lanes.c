// Moves uniform values from vgprs to sgprs, a word at a time, and undoes that where they move back.
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"

typedef Reg (*WordReader)(Builder *b, Dest dest, Reg word);

static Type piece_to_read(Type type)
{
    if (!type_is_vector(type))
        return S32;
    return type_element_bits(type) < 32 ? vector_type(32 / type_element_bits(type), type)
                                        : type_element(type);
}

static void build_read_words(Builder *b, RegList *words, Reg value, WordReader read)
{
    Type piece = piece_to_read(type_of(b, value));
    RegList pieces = build_pieces_in_bank(b, BANK_VGPR, piece, value);
    for (unsigned i = 0; i < pieces.count; i++) {
        RegList inner = {0};
        if (type_bits(piece) > 32)
            build_read_words(b, &inner, pieces.items[i], read);
        VEC_PUSH(b->arena, words,
                 inner.count ? build_merge(b, SGPR(piece), inner)
                             : read(b, SGPR(piece), pieces.items[i]));
    }
}

static Reg build_read(Builder *b, Reg result, Reg value, WordReader read)
{
    if (type_bits(type_of(b, value)) == 32)
        return read(b, DEST(result), value);
    RegList words = {0};
    build_read_words(b, &words, value, read);
    return build_merge(b, result, words);
}

static Reg build_any_lane_word(Builder *b, Dest dest, Reg word)
{
    return build_op(b, G_AMDGPU_READANYLANE, dest, word);
}

static Reg build_first_lane_word(Builder *b, Dest dest, Reg word)
{
    return build_intrinsic(b, INTRINSIC_AMDGCN_READFIRSTLANE, dest, NO_FLAGS, word);
}

void build_any_lane(Builder *b, Reg result, Reg value)
{
    build_read(b, result, value, build_any_lane_word);
}

Reg build_generic_first_lane(Builder *b, Reg value)
{
    return build_read(b, dest_reg(b, SGPR(type_of(b, value))), value, build_first_lane_word);
}

// The source of the register's definition, if that has the opcode; else NO_REG.
static Reg source_of(const Function *function, Reg reg, Opcode opcode)
{
    const Instr *def = reg_def(function, reg);
    return def && def->opcode == opcode ? instr_last_reg(def) : NO_REG;
}

// The value whose pieces the merge reads, all and in order.
static Reg merged_lane_source(const Function *function, const Instr *merge)
{
    const Instr *unmerge =
        reg_def(function, source_of(function, instr_reg(merge, 1), G_AMDGPU_READANYLANE));
    if (!unmerge || unmerge->opcode != G_UNMERGE_VALUES ||
        unmerge->operand_count != merge->operand_count)
        return NO_REG;
    for (unsigned i = 1; i < merge->operand_count; i++)
        if (!reg_equal(source_of(function, instr_reg(merge, i), G_AMDGPU_READANYLANE),
                       instr_reg(unmerge, i - 1)))
            return NO_REG;
    return instr_last_reg(unmerge);
}

// The vector register that a scalar one was read from, or NO_REG.
static Reg lane_source(const Function *function, Reg scalar)
{
    const Instr *def = reg_def(function, scalar);
    if (!def)
        return NO_REG;
    if (def->opcode == G_TRUNC)
        return source_of(function, source_of(function, instr_reg(def, 1), G_AMDGPU_READANYLANE),
                         G_ANYEXT);
    if (def->opcode == G_ANYEXT)
        return source_of(function, source_of(function, instr_reg(def, 1), G_TRUNC),
                         G_AMDGPU_READANYLANE);
    if (opcode_is_merge(def->opcode))
        return merged_lane_source(function, def);
    const Instr *merge =
        def->opcode == G_UNMERGE_VALUES ? reg_def(function, instr_last_reg(def)) : NULL;
    if (merge && opcode_is_merge(merge->opcode) && merge->operand_count == def->operand_count)
        scalar = instr_reg(merge, 1 + operand_index(reg_first_operand(function, scalar)));
    return source_of(function, scalar, G_AMDGPU_READANYLANE);
}

// The same merge in vector registers, if each of its sources was read from one; else NO_REG.
static Reg build_merge_of_lane_sources(Builder *b, Reg scalar)
{
    const Instr *merge = reg_def(b->function, scalar);
    if (!merge || !opcode_is_merge(merge->opcode))
        return NO_REG;
    RegList words = instr_regs_from(merge, 1);
    for (unsigned i = 0; i < words.count; i++) {
        words.items[i] = source_of(b->function, words.items[i], G_AMDGPU_READANYLANE);
        if (!reg_is_valid(words.items[i]))
            return NO_REG;
    }
    return build_merge(b, VGPR(type_of(b, scalar)), words);
}

static void replace_result(Builder *b, Instr *instr, Reg value)
{
    Reg result = instr_result(instr);
    if (!reg_is_virtual(result))
        build_copy(b, result, value);
    for (Operand *use; (use = reg_first_use(b->function, result));)
        instr_set_reg(use->parent, operand_index(use), value);
    instr_erase_with_sources(instr);
}

static bool combine_round_trip(Builder *b, Instr *copy)
{
    Reg result = instr_result(copy);
    Reg scalar = instr_reg(copy, 1);
    if (bank_of(b, result) != BANK_VGPR || !reg_is_virtual(scalar) ||
        reg_info(b->function, scalar)->reg_class ||
        (reg_is_virtual(result) && reg_info(b->function, result)->reg_class))
        return false;
    Reg uncast = source_of(b->function, scalar, G_BITCAST);
    Reg read = reg_is_valid(uncast) ? uncast : scalar;
    Reg value = lane_source(b->function, read);
    builder_at(b, copy);
    if (!reg_is_valid(value))
        value = build_merge_of_lane_sources(b, read);
    if (!reg_is_valid(value))
        return false;
    replace_result(
        b, copy, reg_is_valid(uncast) ? build_bitcast(b, VGPR(type_of(b, scalar)), value) : value);
    return true;
}

static void combine_copy(Builder *b, Instr *copy)
{
    Reg source = instr_reg(copy, 1);
    if (combine_round_trip(b, copy) || operand_bank(copy, 0) != BANK_VCC ||
        !reg_is_virtual(source) || bank_of(b, source) != BANK_SGPR)
        return;
    Reg word = source_of(b->function, source, G_TRUNC);
    if (!type_equal(type_of(b, word), S32))
        return;
    builder_at(b, copy);
    Reg bit = build_and(b, SGPR(S32), word, build_constant(b, SGPR(S32), 1));
    build_op(b, G_AMDGPU_COPY_VCC_SCC, instr_result(copy), bit);
    instr_erase_with_sources(copy);
}

// Scalar conditions exist only between a G_TRUNC and a G_ANYEXT, and vanish with them.
static void combine_extension(Builder *b, Instr *extension)
{
    Reg result = instr_result(extension);
    Reg wide = source_of(b->function, instr_reg(extension, 1), G_TRUNC);
    if (!type_equal(instr_type(extension, 1), S1) || !reg_is_valid(wide))
        return;
    unsigned from = type_bits(type_of(b, wide));
    unsigned to = type_bits(type_of(b, result));
    builder_at(b, extension);
    if (from == to || (from == 64 && to == 32)) {
        replace_result(b, extension, from == to ? wide : build_halves(b, BANK_SGPR, wide).first);
        return;
    }
    if (from == 32 && to == 64)
        build_merge(b, result, REGS(wide, build_undef(b, SGPR(S32))));
    else
        build_resize(b, G_ANYEXT, result, wide);
    instr_erase_with_sources(extension);
}

void combine_bank_conversions(Builder *b)
{
    InstrList work = {0};
    FOR_EACH_BLOCK(block, b->function)
        FOR_EACH_INSTR(instr, block)
            if (instr->opcode == OP_COPY || instr->opcode == G_ANYEXT)
                VEC_PUSH(b->arena, &work, instr);
    for (unsigned i = 0; i < work.count; i++) {
        if (work.items[i]->block && work.items[i]->opcode == OP_COPY)
            combine_copy(b, work.items[i]);
        else if (work.items[i]->block)
            combine_extension(b, work.items[i]);
    }
}
