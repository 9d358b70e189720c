// Reads and writes a vector's element at an index that is not constant: by a chain of selects where
// that is short or the index differs between lanes, and else by indexed moves of 32 bits.
#include "targets/amdgpu/regbank/offsets.h"
#include "targets/amdgpu/regbank/select/rewrites.h"

// The parts that are chosen among: whole elements, or their halves.
typedef struct {
    Reg index;
    Dest condition;
    Dest part;
    unsigned parts_per_element;
    RegList parts;
} Chain;

static bool prefers_selects(const Builder *b, Type vector, Reg index)
{
    unsigned bits = type_element_bits(vector);
    if (bits < 32)
        return type_bits(vector) > 64;
    unsigned length = type_element_count(vector) * (1 + (bits + 31) / 32);
    if (bank_of(b, index) != BANK_SGPR)
        return true;
    bool has_moves = builds_for(b, FEATURE_MOVREL);
    if (builds_for(b, FEATURE_VGPR_INDEX_MODE) &&
        (!has_moves || module_options(b->function->module)->vgpr_index_mode))
        return length <= 16;
    return length <= 15 || !has_moves;
}

static Chain build_chain(Builder *b, const Mapped *mapped, unsigned element)
{
    const Instr *instr = mapped->instr;
    RegBankId bank = operand_bank(instr, 0);
    Reg vector = instr_reg(instr, 1);
    Type part = is_split(mapped, element) ? S32 : type_element(type_of(b, vector));
    Chain chain = {instr_last_reg(instr), bank == BANK_SGPR ? SGPR(S32) : VCC,
                   bank_dest(bank, part), is_split(mapped, element) ? 2 : 1};
    if (bank != BANK_SGPR && bank_of(b, chain.index) == BANK_SGPR)
        chain.index = build_copy(b, VGPR(S32), chain.index);
    chain.parts = build_pieces_in_bank(b, bank, part, vector);
    return chain;
}

static Reg build_index_test(Builder *b, const Chain *chain, unsigned element)
{
    return build_icmp(b, ICMP_EQ, chain->condition, chain->index,
                      build_constant(b, SGPR(S32), element));
}

static void build_read_by_selects(Builder *b, const Mapped *mapped)
{
    Chain chain = build_chain(b, mapped, 0);
    unsigned step = chain.parts_per_element;
    Reg chosen[] = {chain.parts.items[0], chain.parts.items[1]};
    for (unsigned i = step; i < chain.parts.count; i += step) {
        Reg is_this = build_index_test(b, &chain, i / step);
        for (unsigned k = 0; k < step; k++)
            chosen[k] = build_select(b, chain.part, is_this, chain.parts.items[i + k], chosen[k]);
    }
    if (step == 1) {
        build_copy(b, instr_result(mapped->instr), chosen[0]);
        return;
    }
    build_copy(b, mapped->halves[0].first, chosen[0]);
    build_copy(b, mapped->halves[0].second, chosen[1]);
}

static void build_write_by_selects(Builder *b, const Mapped *mapped)
{
    Chain chain = build_chain(b, mapped, 2);
    unsigned step = chain.parts_per_element;
    Reg result = instr_result(mapped->instr);
    Reg written[] = {step == 1 ? instr_reg(mapped->instr, 2) : mapped->halves[2].first,
                     mapped->halves[2].second};
    RegList parts = {0};
    for (unsigned i = 0; i < chain.parts.count; i += step) {
        Reg is_this = build_index_test(b, &chain, i / step);
        for (unsigned k = 0; k < step; k++) {
            Reg value = build_in_bank(b, chain.part.bank, written[k]);
            VEC_PUSH(b->arena, &parts,
                     build_select(b, chain.part, is_this, value, chain.parts.items[i + k]));
        }
    }
    Dest words = bank_dest(chain.part.bank, vector_type(parts.count, S32));
    if (step == 1)
        build_vector(b, result, parts);
    else
        build_bitcast(b, result, build_vector(b, words, parts));
}

// A vector of 64-bit elements as one of words, and the indices of an element's two.
typedef struct {
    Reg vector;
    RegPair indices;
} Words;

static Words build_words(Builder *b, const Instr *instr)
{
    Reg vector = instr_reg(instr, 1);
    Reg index = instr_last_reg(instr);
    OffsetSum sum = base_and_offset(b->function, index, false);
    if (reg_is_valid(sum.base) &&
        (sum.offset == 0 || reproduces_fault(instr, "index_loses_its_offset")))
        index = sum.base;
    Type type = vector_type(2 * type_element_count(type_of(b, vector)), S32);
    Words words = {build_bitcast(b, bank_dest(bank_of(b, vector), type), vector)};
    Reg one = build_constant(b, SGPR(S32), 1);
    words.indices.first = build_shl(b, SGPR(S32), index, one);
    words.indices.second = build_add(b, SGPR(S32), words.indices.first, one);
    return words;
}

// The verifier, like llc's, lets through indices and elements of any size.
static bool has_supported_types(const Instr *instr, unsigned element)
{
    Type vector = instr_type(instr, 1);
    return type_equal(instr_type(instr, instr->operand_count - 1), S32) &&
           !type_is_scalable(vector) &&
           type_bits(instr_type(instr, element)) == type_element_bits(vector);
}

bool rewrite_lane_read(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg index = instr_last_reg(instr);
    if (!has_supported_types(instr, 0))
        return false;
    if (prefers_selects(b, instr_type(instr, 1), index)) {
        build_read_by_selects(b, mapped);
    } else if (is_split(mapped, 0)) {
        Words words = build_words(b, instr);
        build_op(b, G_EXTRACT_VECTOR_ELT, mapped->halves[0].first, words.vector,
                 words.indices.first);
        build_op(b, G_EXTRACT_VECTOR_ELT, mapped->halves[0].second, words.vector,
                 words.indices.second);
    } else {
        return bank_of(b, index) == BANK_SGPR;
    }
    return replaced(instr);
}

bool rewrite_lane_write(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg index = instr_last_reg(instr);
    if (!has_supported_types(instr, 2))
        return false;
    if (prefers_selects(b, instr_type(instr, 1), index)) {
        build_write_by_selects(b, mapped);
    } else if (is_split(mapped, 2)) {
        Words words = build_words(b, instr);
        Dest dest = VGPR(type_of(b, words.vector));
        RegPair value = mapped->halves[2];
        Reg vector =
            build_op(b, G_INSERT_VECTOR_ELT, dest, words.vector, value.first, words.indices.first);
        vector = build_op(b, G_INSERT_VECTOR_ELT, dest, vector, value.second, words.indices.second);
        build_bitcast(b, instr_result(instr), vector);
    } else {
        return bank_of(b, index) == BANK_SGPR;
    }
    return replaced(instr);
}
