// MFMA and WMMA. A run on given inputs works the product out. A check takes it for an unknown
// function of the operands, which shows more than sums that random floats turn into NaNs.
#include "targets/amdgpu/meaning/instructions/matrix.h"

#include <ctype.h>
#include <stdlib.h>

static Matrix matrix_named(Text word)
{
    static const struct {
        const char *word;
        Matrix matrix;
    } formats[] = {{"f16", {.kind = ELEMENT_FLOAT, 16}},
                   {"f32", {.kind = ELEMENT_FLOAT, 32}},
                   {"f64", {.kind = ELEMENT_FLOAT, 64}},
                   {"bf16", {.kind = ELEMENT_BF16, 16}},
                   {"fp8", {.kind = ELEMENT_FP8, 8}},
                   {"bf8", {.kind = ELEMENT_BF8, 8}},
                   {"i8", {.bits = 8, .is_signed = true}},
                   {"i32", {.bits = 32, .is_signed = true}},
                   {"iu8", {.bits = 8}},
                   {"iu4", {.bits = 4}},
                   {"bf16f32", {.kind = ELEMENT_FLOAT, 32}},
                   {"f8f6f4", {.kind = ELEMENT_FP8, 8}}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_word(word, formats[i].word))
            return formats[i].matrix;
    return (Matrix){.kind = ELEMENT_OTHER, 32};
}

// As in "mfma.f32.16x16x4f16" or "V_WMMA_F32_16X16X16_FP8_BF8". Gives a hash of its letters.
static uint64_t read_name(Product *p)
{
    char separator = text_contains(p->name, ".") ? '.' : '_';
    Text rest = p->name;
    uint64_t hash = 1;
    text_split(&rest, separator);
    for (Text words = rest; words.size > 0;) {
        Text word = text_split(&words, separator);
        for (size_t i = 0; i < word.size && !has_word(word, "scale") && !has_word(word, "tied");
             i++)
            hash = hash_mix(hash, (uint64_t)tolower((unsigned char)word.data[i]));
    }
    while (rest.size > 0 && !is_digit(rest.data[0]))
        p->c = matrix_named(text_split(&rest, separator));
    for (unsigned i = 0; i < 3 && rest.size > 0; i++) {
        *(i < 2 ? &p->size : &p->depth) = (unsigned)strtoul(text_take_digits(&rest).data, NULL, 10);
        if (i < 2 || rest.data[0] == separator)
            rest = text_between(rest.data + 1, rest.data + rest.size);
    }
    p->a = p->b = matrix_named(text_split(&rest, separator));
    if (matrix_named(rest).kind != ELEMENT_OTHER)
        p->b = matrix_named(rest);
    return hash;
}

// Of each even element by `even`, and of each odd one by `odd`.
static void change_signs(Matrix *m, Term (*change)(Term), bool even, bool odd)
{
    for (unsigned low = 0; low + m->bits <= m->registers->bits; low += m->bits)
        if (low / m->bits % 2 ? odd : even)
            m->registers =
                term_insert(m->registers, change(term_extract(m->registers, low, m->bits)), low);
}

static void modify_factor(Matrix *m, bool low, bool high)
{
    if (m->kind == ELEMENT_INTEGER)
        m->is_signed |= low;
    else
        change_signs(m, term_fneg, low, m->bits == 16 ? high : low);
}

static void modify_addend(Matrix *m, int64_t modifiers)
{
    change_signs(m, term_fabs, modifiers & SOURCE_NEG_HI, modifiers & SOURCE_NEG_HI);
    change_signs(m, term_fneg, modifiers & SOURCE_NEG, modifiers & SOURCE_NEG);
}

static bool is_sparse(const Product *p)
{
    return has_word(p->name, "smfmac") || has_word(p->name, "swmmac");
}

static bool is_mfma(const Product *p)
{
    return has_word(p->name, "mfma") || has_word(p->name, "smfmac");
}

// Two bits for each element of A that a lane holds.
static void add_indices(Machine *machine, Product *p, Term indices, int64_t key)
{
    unsigned bits =
        is_mfma(p) ? 32 : MIN(2 * p->a.registers->bits / p->a.bits, p->a.bits == 16 ? 16 : 32);
    indices = term_zext(
        term_zext(term_shift(TERM_LSHR, indices, term_like(indices, key * bits)), bits), 32);
    VEC_PUSH(machine->arena, &p->extras, indices);
}

static void add_scale(Machine *machine, Product *p, Term word, int64_t byte)
{
    Term scale = term_zext(term_extract(term_zext(word, 32), 8 * (unsigned)(byte & 3), 8), 32);
    VEC_PUSH(machine->arena, &p->extras, scale);
}

// An immediate before a matrix is its modifier. False if a matrix does not fill its registers.
static bool read_intrinsic(Machine *machine, const Instr *instr, Product *p)
{
    Matrix *matrices[] = {&p->a, &p->b, &p->c};
    unsigned next = 0;
    for (unsigned i = 0; i < 3; i++) {
        const Operand *operand = source_operand(machine, instr, next++);
        int64_t modifier = operand && operand->kind == OPERAND_IMM ? operand->imm : 0;
        if (operand && operand->kind == OPERAND_IMM)
            operand = source_operand(machine, instr, next++);
        matrices[i]->registers = settled(machine, operand_value(machine, operand));
        if (matrices[i]->registers->bits % MAX(matrices[i]->bits, 32) != 0)
            return false;
        if (i < 2)
            modify_factor(matrices[i], modifier, modifier);
        else
            modify_addend(matrices[i], modifier);
    }
    if (is_sparse(p))
        add_indices(machine, p, settled(machine, source_value(machine, instr, next++)), 0);
    bool has_scales = has_word(p->name, "scale");
    if (is_mfma(p)) {
        p->cbsz = source_immediate(machine, instr, next++);
        p->abid = has_scales ? 0 : source_immediate(machine, instr, next++);
        p->blgp = is_sparse(p) ? 0 : source_immediate(machine, instr, next++);
    } else if (p->c.kind == ELEMENT_INTEGER && next < source_count(instr)) {
        p->clamps = source_count(instr) - next != 2 &&
                    source_immediate(machine, instr, source_count(instr) - 1);
    } else {
        p->uses_high_half =
            source_count(instr) == next + 1 && source_immediate(machine, instr, next);
    }
    for (unsigned i = 0; has_scales && i < 2; i++, next += 2)
        add_scale(machine, p, settled(machine, source_value(machine, instr, next + 1)),
                  source_immediate(machine, instr, next));
    return true;
}

// An immediate stands for each element.
static Term addend_of(Machine *machine, const Operand *operand, const Product *p)
{
    if (operand_is_reg(operand))
        return settled(machine, operand_value(machine, operand));
    Term all = machine_number(
        machine,
        isa_value_bits(instr_info(operand->parent)->operands[operand_index(operand)].target_type),
        0);
    for (unsigned low = 0; low + p->c.bits <= all->bits; low += p->c.bits)
        all = term_insert(all, operand_bits(machine, operand, p->c.bits), low);
    return term_zext(all, MAX(result_bits(machine, operand->parent, 0),
                              has_word(p->name, "BF16F32") ? all->bits : 0));
}

static void read_instruction(Machine *machine, const Instr *instr, Product *p)
{
    int64_t modifiers[] = {role_immediate(instr, ROLE_SRC0_MODIFIERS),
                           role_immediate(instr, ROLE_SRC1_MODIFIERS),
                           role_immediate(instr, ROLE_SRC2_MODIFIERS)};
    p->a.registers = settled(machine, operand_value(machine, isa_operand(instr, ROLE_SRC0)));
    p->b.registers = settled(machine, operand_value(machine, isa_operand(instr, ROLE_SRC1)));
    p->c.registers =
        addend_of(machine, isa_operand(instr, is_sparse(p) ? ROLE_ACCUMULATOR : ROLE_SRC2), p);
    modify_factor(&p->a, modifiers[0] & SOURCE_NEG, modifiers[0] & SOURCE_NEG_HI);
    modify_factor(&p->b, modifiers[1] & SOURCE_NEG, modifiers[1] & SOURCE_NEG_HI);
    modify_addend(&p->c, modifiers[2]);
    if (is_sparse(p))
        add_indices(machine, p,
                    settled(machine, operand_value(machine, isa_operand(instr, ROLE_SRC2))),
                    role_immediate(instr, ROLE_INDEX_KEY));
    for (unsigned i = 0; has_word(p->name, "F8F6F4") && i < 2; i++)
        add_scale(
            machine, p,
            operand_bits(machine, isa_operand(instr, i ? ROLE_SCALE_SRC1 : ROLE_SCALE_SRC0), 32),
            modifiers[i] / SOURCE_OP_SEL);
    p->cbsz = role_immediate(instr, ROLE_CBSZ);
    p->abid = role_immediate(instr, ROLE_ABID);
    p->blgp = role_immediate(instr, ROLE_BLGP);
    p->clamps = role_immediate(instr, ROLE_CLAMP);
    p->uses_high_half = modifiers[2] & SOURCE_OP_SEL;
}

static Term unknown_product(Machine *machine, const Product *p, uint64_t name, unsigned bits)
{
    TermList words = {p->extras.items, p->extras.count};
    const Term operands[] = {
        p->a.registers, p->b.registers, p->c.registers, term_lane_id(machine->pool),
        machine_number(machine, 32,
                       p->cbsz | p->abid << 4 | p->blgp << 8 | p->uses_high_half << 12 |
                           p->clamps << 13 | p->a.is_signed << 14 | p->b.is_signed << 15)};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        VEC_PUSH(machine->arena, &words, operands[i]);
    return machine_outcome(
        machine_unknown(machine, name, exact(term_concat(words.items, words.count))), 0, bits);
}

bool run_matrix_product(Machine *machine, const Instr *instr)
{
    Product p = {stem_of(instr)};
    uint64_t name = read_name(&p);
    if (!is_mfma(&p) && (has_word(p.name, "f8f6f4") || has_word(p.name, "f4")))
        return false;
    if (!instr_intrinsic(instr))
        read_instruction(machine, instr, &p);
    else if (!read_intrinsic(machine, instr, &p))
        return false;
    unsigned bits = result_bits(machine, instr, 0);
    if (machine->obstacle)
        return true;
    Term result = !machine->pool->is_concrete ? unknown_product(machine, &p, name, bits)
                  : is_sparse(&p) || has_word(p.name, "scale") ? NULL
                                                               : multiply_matrices(machine, &p);
    return result && set_result(machine, instr, 0, exact(result));
}
