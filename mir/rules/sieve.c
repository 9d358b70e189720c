#include "mir/rules/sieve.h"

#include "mir/analysis/query.h"
#include "mir/rules/syntax.h"
#include "mir/support/bits.h"

// Where each field of the traits starts. An instruction has one bit in each of the last three.
enum {
    NOT_CONSTANT = 0, // a bit for each of the first sources
    NEITHER_CONSTANT = 4,
    SOURCES_DIFFER = 5, // the first two
    LACKS_FLAG = 8,     // from `nnan` to `reassoc`
    BANK = 16,
    PREDICATE = 24,
    TYPE = 40,
    TRAIT_BITS = 64,
};

enum { MAX_CASTS = 4 };

static uint64_t trait(unsigned place)
{
    return UINT64_C(1) << place;
}

static uint64_t field(unsigned start, unsigned end)
{
    return low_bits_mask(end - start) << start;
}

static uint64_t opcode_bit(Opcode opcode)
{
    return trait(!opcode || opcode_is_intrinsic(opcode) ? 0 : opcode % 64);
}

static uint64_t flag_traits(InstrFlags flags)
{
    return (uint64_t)(flags / FLAG_NNAN % (2 * FLAG_REASSOC / FLAG_NNAN)) << LACKS_FLAG;
}

static uint64_t bank_trait(RegBankId bank)
{
    return trait(BANK + bank % (PREDICATE - BANK));
}

static uint64_t predicate_trait(uint64_t predicate)
{
    return trait(PREDICATE + predicate % (TYPE - PREDICATE));
}

static uint64_t type_trait(Type type)
{
    return trait(TYPE + (type_element_bits(type) + 3 * type_element_count(type)) % 23);
}

static bool needs_constant(const PatternNode *node)
{
    return node->kind == PATTERN_LITERAL ||
           (node->kind == PATTERN_NAME && node->matcher && node->matcher->needs_constant);
}

static bool repeats_first_source(const Pattern *pattern, const PatternNode *node)
{
    const PatternNode *first = &pattern->nodes[1];
    return node->kind == PATTERN_REPEATED_NAME && node->source == 1 && first->source == 0 &&
           first->kind == PATTERN_NAME && !first->matcher && first->name == node->name;
}

static uint64_t source_traits(const Pattern *pattern, const PatternNode *node)
{
    const PatternNode *root = pattern->nodes;
    if (node->kind == PATTERN_LITERAL && node->source == 0 &&
        (root->opcode == G_ICMP || root->opcode == G_FCMP))
        return field(PREDICATE, TYPE) & ~predicate_trait((uint64_t)node->literal);
    if (repeats_first_source(pattern, node))
        return trait(SOURCES_DIFFER);
    if (!needs_constant(node) || node->source >= NEITHER_CONSTANT)
        return 0;
    bool may_swap = (root->flags & PATTERN_MAY_SWAP) && node->source < 2;
    return trait(may_swap ? NEITHER_CONSTANT : NOT_CONSTANT + node->source);
}

Sieve pattern_sieve(const Pattern *pattern)
{
    const PatternNode *root = pattern->nodes;
    Sieve sieve = {.traits = flag_traits(root->instr_flags)};
    if (root->bank)
        sieve.traits |= field(BANK, PREDICATE) & ~bank_trait(root->bank);
    if (root->types)
        sieve.traits |= field(TYPE, TRAIT_BITS);
    for (const Type *type = root->types; type && type_is_valid(*type); type++)
        sieve.traits &= ~type_trait(*type);
    for (const PatternNode *node = root + 1; node < root + pattern->node_count; node++) {
        if (node->parent == 0 && node->kind == PATTERN_INSTR)
            sieve.absent_opcodes |= opcode_bit(node->intrinsic ? NO_OPCODE : node->opcode);
        else if (node->parent == 0)
            sieve.traits |= source_traits(pattern, node);
    }
    return sieve;
}

static bool may_be_constant(const Instr *def)
{
    for (unsigned left = MAX_CASTS; def && left > 0; left--) {
        Opcode opcode = def->opcode;
        if (opcode != OP_COPY && !opcode_is(opcode, OPCODE_HINT | OPCODE_CAST))
            return opcode == G_CONSTANT || opcode == G_FCONSTANT || opcode == G_BUILD_VECTOR ||
                   opcode == G_BUILD_VECTOR_TRUNC || opcode == G_CONCAT_VECTORS;
        def = reg_def(def->function, instr_reg(def, 1));
    }
    return def != NULL;
}

// Gives the source's register behind any copies.
static Reg sift_source(Sieve *sieve, const Function *function, Reg reg, unsigned source)
{
    const Instr *def = reg_def(function, reg);
    if (def && (def->opcode == OP_COPY || opcode_is_hint(def->opcode))) {
        sieve->absent_opcodes &= ~opcode_bit(def->opcode);
        reg = reg_through_copies(function, reg);
        def = reg_def(function, reg);
    }
    if (def)
        sieve->absent_opcodes &= ~opcode_bit(def->opcode);
    if (source < NEITHER_CONSTANT && !may_be_constant(def))
        sieve->traits |= trait(NOT_CONSTANT + source);
    return reg;
}

Sieve instr_sieve(const Instr *instr, RegBankId bank)
{
    Sieve sieve = {UINT64_MAX, flag_traits(~instr->flags)};
    if (instr->operand_count > 0)
        sieve.traits |= bank_trait(bank) | type_trait(instr_type(instr, 0));
    unsigned first = instr_result_count(instr) + opcode_is_intrinsic(instr->opcode);
    Reg previous = NO_REG;
    for (unsigned source = 0; first + source < instr->operand_count; source++) {
        const Operand *operand = &instr->operands[first + source];
        if (operand->kind == OPERAND_PREDICATE && source == 0)
            sieve.traits |= predicate_trait(operand->predicate);
        if (!operand_is_reg(operand))
            continue;
        Reg reg = sift_source(&sieve, instr->function, operand->reg, source);
        if (source == 1 && !reg_equal(reg, previous))
            sieve.traits |= trait(SOURCES_DIFFER);
        previous = reg;
    }
    if ((sieve.traits & trait(NOT_CONSTANT)) && (sieve.traits & trait(NOT_CONSTANT + 1)))
        sieve.traits |= trait(NEITHER_CONSTANT);
    return sieve;
}
