// Loads that move: several small ones into one, and that of a vector to its one used element.
#include "legalizer/actions/vector/vector.h"
#include "targets/amdgpu/combine/algorithms.h"
#include "targets/amdgpu/legalize/memory/alignment.h"

// How many instructions llc looks at between the two places.
enum { MAX_DISTANCE = 20 };

bool can_move_load(const Instr *from, const Instr *to)
{
    unsigned distance = 0;
    for (const Instr *instr = from; instr != to; instr = instr->next) {
        if (!instr || instr_is(instr, OPCODE_STORES | OPCODE_CALL | OPCODE_SIDE_EFFECTS))
            return false;
        if (!instr_is(instr, OPCODE_DEBUG) && distance++ == MAX_DISTANCE)
            return false;
    }
    return true;
}

static bool is_fast(const Combiner *c, const MemoryOperand *memory)
{
    uint64_t align = memory_align(memory);
    return align >= pow2_ceil(type_bytes(memory->type)) ||
           amdgpu_access_speed(c->match.subtarget, type_bits(memory->type), memory->address_space,
                               align) == ACCESS_FAST;
}

static Outcome load_one_element(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Instr *load = source_def(root, 1, G_LOAD);
    if (!load || load->memory_count != 1 || !is_simple_access(load->memory[0]) ||
        !can_move_load(load, root))
        return OUTCOME_UNABLE;
    Type type = instr_type(root, 0);
    MemoryOperand *memory = resized_access(b->arena, load->memory[0], type);
    WideInt index;
    if (reg_constant(b->function, instr_reg(root, 2), &index)) {
        memory->offset += (int64_t)(wide_word(index, 0) * type_bytes(type));
    } else {
        memory->base = (MemoryBase){BASE_UNKNOWN};
        memory->offset = 0;
    }
    Query query = load_query(G_LOAD, type, load, type);
    query.memory.align = memory_align(memory);
    if (!is_allowed(c, query) || !is_fast(c, memory))
        return OUTCOME_UNABLE;

    MemoryOperand plain = {.type = type,
                           .flags = MEMORY_LOAD,
                           .address_space = memory->address_space,
                           .base_align =
                               align_at_offset(memory_align(load->memory[0]), type_bytes(type))};
    Reg address =
        build_element_address(b, instr_reg(load, 1), instr_type(load, 0), instr_reg(root, 2));
    build_load(b, instr_result(root), address, memory_copy(b->arena, &plain));
    instr_erase(load);
    return OUTCOME_REPLACED;
}

// What a tree of ORs joins, if nothing else uses any of it. Empty if there are more than `most`.
static RegList collect_leaves(Instr *root, unsigned most)
{
    Arena *arena = root->function->arena;
    RegList leaves = {0};
    InstrList ors = {0};
    VEC_PUSH(arena, &ors, root);
    for (unsigned joins = 1; ors.count > 0; joins++) {
        const Instr *join = VEC_POP(&ors);
        for (unsigned i = 1; i <= 2; i++) {
            Instr *inner = source_def(join, i, G_OR);
            if (joins >= most || !reg_only_use(root->function, instr_reg(join, i)))
                return (RegList){0};
            if (inner)
                VEC_PUSH(arena, &ors, inner);
            else
                VEC_PUSH(arena, &leaves, instr_reg(join, i));
        }
    }
    return leaves;
}

typedef struct {
    Instr *load;
    Reg base;
    int64_t offset;
} Piece;

// The constant of an operation with this opcode, which `reg` then skips; 0 if there is none.
static int64_t take_constant(const Function *function, Reg *reg, Opcode opcode)
{
    const Instr *def = reg_def(function, *reg);
    WideInt value;
    if (!def || def->opcode != opcode || !reg_constant(function, instr_reg(def, 2), &value))
        return 0;
    *reg = instr_reg(def, 1);
    return wide_to_signed(value);
}

// Puts each leaf's load at its place in the value, the lowest first.
static bool sort_pieces(const Function *function, RegList leaves, int64_t bits, Piece *pieces)
{
    for (unsigned i = 0; i < leaves.count; i++) {
        Reg value = leaves.items[i];
        int64_t shift = take_constant(function, &value, G_SHL);
        Instr *load = def_with_opcode(function, value, G_ZEXTLOAD);
        if (!load || shift < 0 || shift % bits != 0 || shift / bits >= leaves.count ||
            pieces[shift / bits].load || load->memory_count != 1)
            return false;
        const MemoryOperand *memory = load->memory[0];
        if (type_bits(memory->type) != bits || (memory->flags & MEMORY_VOLATILE) ||
            memory->ordering > ORDERING_UNORDERED)
            return false;
        Piece *piece = &pieces[shift / bits];
        *piece = (Piece){load, instr_reg(load, 1)};
        piece->offset = take_constant(function, &piece->base, G_PTR_ADD);
    }
    return true;
}

static bool are_in_order(const Piece *pieces, unsigned count, bool is_reversed)
{
    for (unsigned i = 0; i < count; i++)
        if (!reg_equal(pieces[i].base, pieces->base) ||
            pieces[i].load->block != pieces->load->block ||
            pieces[i].offset != (is_reversed ? count - 1 - i : i))
            return false;
    return true;
}

static Outcome merge_loads(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type type = instr_type(root, 0);
    RegList leaves = collect_leaves(root, type_bits(type) / 8);
    if (leaves.count == 0 || leaves.count % 2 != 0 || type_bits(type) % (8 * leaves.count) != 0)
        return OUTCOME_UNABLE;
    Piece *pieces = ARENA_ARRAY(b->arena, Piece, leaves.count);
    if (!sort_pieces(b->function, leaves, type_bits(type) / leaves.count, pieces))
        return OUTCOME_UNABLE;
    bool swaps = are_in_order(pieces, leaves.count, true);
    if (swaps ? !is_allowed(c, QUERY(G_BSWAP, type)) : !are_in_order(pieces, leaves.count, false))
        return OUTCOME_UNABLE;

    Instr *earliest = pieces->load;
    Instr *latest = pieces->load;
    for (unsigned i = 1; i < leaves.count; i++) {
        earliest = instr_comes_before(pieces[i].load, earliest) ? pieces[i].load : earliest;
        latest = instr_comes_before(latest, pieces[i].load) ? pieces[i].load : latest;
    }
    const Instr *lowest = pieces[swaps ? leaves.count - 1 : 0].load;
    const MemoryOperand *memory =
        resized_access(b->arena, lowest->memory[0], type_with_kind(type, TYPE_ANY));
    if (!can_move_load(earliest, latest) ||
        !is_allowed(c, load_query(G_LOAD, type, lowest, type)) || !is_fast(c, memory) ||
        (type_bits(lowest->memory[0]->type) > 8 && !reproduces_fault(root, "merged_loads_overlap")))
        return OUTCOME_UNABLE;
    builder_at(b, latest);
    Reg loaded = swaps ? reg_create_like(b->function, instr_result(root)) : instr_result(root);
    build_load(b, loaded, instr_reg(lowest, 1), memory);
    if (swaps)
        build_op(b, G_BSWAP, instr_result(root), loaded);
    return OUTCOME_REPLACED;
}

const RuleProcedure merging_procedures[] = {
    COMBINE_PROCEDURE(load_one_element, "G_EXTRACT_VECTOR_ELT"),
    COMBINE_PROCEDURE(merge_loads, "G_OR"),
    {0},
};
