// Loads that take in an extension or a mask.
#include "targets/amdgpu/combine/algorithms.h"

#include "mir/core/known_faults.h"

Query load_query(Opcode opcode, Type type, const Instr *load, Type in_memory)
{
    Query query = query_of_instr(load);
    query.opcode = opcode;
    query.types[0] = type;
    query.memory.type = in_memory;
    return query;
}

MemoryOperand *resized_access(Arena *arena, const MemoryOperand *memory, Type type)
{
    MemoryOperand *resized = memory_copy(arena, memory);
    resized->type = type;
    resized->alias = (AliasInfo){0};
    resized->range = NULL;
    return resized;
}

bool is_simple_access(const MemoryOperand *memory)
{
    return !memory_is_atomic(memory) && !(memory->flags & MEMORY_VOLATILE);
}

static Opcode extension_of(Opcode load)
{
    return load == G_LOAD ? G_ANYEXT : load == G_SEXTLOAD ? G_SEXT : G_ZEXT;
}

static Opcode load_of(Opcode extension)
{
    return extension == G_ANYEXT ? G_LOAD : extension == G_SEXT ? G_SEXTLOAD : G_ZEXTLOAD;
}

// An extension with defined bits saves the most, then a signed one, then the widest.
static bool is_better(const Instr *load, const Instr *extension, const Instr *best)
{
    if (!best)
        return load->opcode == G_LOAD || extension->opcode == extension_of(load->opcode);
    if ((extension->opcode == G_ANYEXT) != (best->opcode == G_ANYEXT))
        return best->opcode == G_ANYEXT;
    if (load->opcode != G_ZEXTLOAD && extension->opcode != best->opcode &&
        type_equal(instr_type(extension, 0), instr_type(best, 0)))
        return extension->opcode == G_SEXT;
    return type_bits(instr_type(extension, 0)) > type_bits(instr_type(best, 0));
}

static bool changes_sign(const Instr *load, const Instr *extension)
{
    return load->opcode != G_LOAD && extension->opcode != extension_of(load->opcode);
}

static Instr *best_extension(const Combiner *c, const Instr *load, bool may_change_sign)
{
    Instr *best = NULL;
    FOR_EACH_USE(use, load->function, instr_result(load)) {
        Instr *user = use->parent;
        if (opcode_is_extension(user->opcode) && is_better(load, user, best) &&
            (may_change_sign || !changes_sign(load, user)) &&
            is_allowed(c, load_query(load_of(user->opcode), instr_type(user, 0), load,
                                     load->memory[0]->type)))
            best = user;
    }
    return best;
}

// Each block gets one truncation, which `narrow` keeps by the block's number.
static void use_truncated(Builder *b, Instr *load, Operand *use, Reg wide, Map *narrow)
{
    Block *block = instr_is(use->parent, OPCODE_PHI) ? use[1].block : use->parent->block;
    Instr *trunc = map_get_number(narrow, block->number);
    if (!trunc) {
        builder_move(b, block, block == load->block ? load->next : block_first_non_phi(block));
        trunc = reg_def(b->function, build_trunc(b, reg_create_like(b->function, use->reg), wide));
        map_put_number(b->arena, narrow, block->number, trunc);
    }
    instr_set_reg(use->parent, operand_index(use), instr_result(trunc));
}

static Outcome extend_load(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *best = root->memory_count == 1 ? best_extension(c, root, true) : NULL;
    if (best && changes_sign(root, best) &&
        !reproduces_fault(root, "extending_load_changes_its_sign"))
        best = best_extension(c, root, false);
    if (!best)
        return OUTCOME_UNABLE;
    Opcode extension = best->opcode;
    Reg wide = instr_result(best);
    unsigned bits = type_bits(type_of(b, wide));
    instr_set_opcode(root, load_of(extension));
    Map narrow = {0};
    for (Operand *use = NULL; (use = reg_first_use(b->function, instr_result(root)));) {
        Instr *user = use->parent;
        if ((user->opcode != extension && user->opcode != G_ANYEXT) ||
            type_bits(instr_type(user, 0)) < bits) {
            use_truncated(b, root, use, wide, &narrow);
        } else if (type_bits(instr_type(user, 0)) > bits) {
            instr_set_reg(user, 1, wide);
        } else {
            if (user != best)
                replace_uses(b, instr_result(user), wide);
            instr_erase(user);
        }
    }
    instr_set_reg(root, 0, wide);
    return OUTCOME_CHANGED;
}

// Loads only the low `bits` of the root's source. A volatile or atomic access keeps its size.
static Outcome narrow_load(Combiner *c, Instr *root, Opcode opcode, unsigned bits)
{
    Builder *b = &c->builder;
    Instr *load = def_through_copies(b->function, instr_reg(root, 1));
    Type type = instr_type(root, 0);
    if (!load || !opcode_is_load(load->opcode) || load->memory_count != 1)
        return OUTCOME_UNABLE;
    const MemoryOperand *memory = load->memory[0];
    unsigned loaded = type_bits(memory->type);
    bits = opcode == G_SEXTLOAD ? MIN(bits, loaded) : bits;
    bool is_own = is_used_once(load) && reg_only_use(b->function, instr_reg(root, 1));
    bool serves_others = is_since_23(b->function) && bits == loaded && load->opcode != G_SEXTLOAD;
    if (!(is_own || serves_others) || bits < 8 || !is_pow2(bits) || bits > loaded ||
        bits >= type_bits(type) || (!is_simple_access(memory) && bits < loaded) ||
        !is_allowed(c, load_query(opcode, type, load, scalar_type(bits))))
        return OUTCOME_UNABLE;
    builder_at(b, load);
    build_load_to(b, opcode, reg_dest(instr_result(root)), instr_reg(load, 1),
                  resized_access(b->arena, memory,
                                 is_simple_access(memory) ? scalar_type(bits) : memory->type));
    if (is_since_23(b->function))
        replace_uses(b, instr_result(load), instr_result(root));
    instr_erase(load);
    return OUTCOME_REPLACED;
}

static Outcome narrow_masked_load(Combiner *c, Instr *root)
{
    WideInt mask;
    if (!reg_constant_through_casts(root->function, instr_reg(root, 2), &mask))
        return OUTCOME_UNABLE;
    return narrow_load(c, root, G_ZEXTLOAD, wide_trailing_ones(mask));
}

static Outcome narrow_signed_load(Combiner *c, Instr *root)
{
    return narrow_load(c, root, G_SEXTLOAD, (unsigned)instr_imm(root, 2));
}

static Outcome make_load_signed(Combiner *c, Instr *root)
{
    (void)c;
    static const Opcode pairs[][2] = {
        {G_AMDGPU_BUFFER_LOAD_UBYTE, G_AMDGPU_BUFFER_LOAD_SBYTE},
        {G_AMDGPU_BUFFER_LOAD_USHORT, G_AMDGPU_BUFFER_LOAD_SSHORT},
        {G_AMDGPU_S_BUFFER_LOAD_UBYTE, G_AMDGPU_S_BUFFER_LOAD_SBYTE},
        {G_AMDGPU_S_BUFFER_LOAD_USHORT, G_AMDGPU_S_BUFFER_LOAD_SSHORT}};
    for (unsigned i = 0; i < COUNT_OF(pairs); i++) {
        Instr *load = source_def(root, 1, pairs[i][0]);
        if (load && is_used_once(load)) {
            instr_set_opcode(load, pairs[i][1]);
            instr_set_reg(load, 0, instr_result(root));
            return OUTCOME_REPLACED;
        }
    }
    return OUTCOME_UNABLE;
}

const RuleProcedure load_procedures[] = {
    COMBINE_PROCEDURE(extend_load, "G_LOAD G_SEXTLOAD G_ZEXTLOAD"),
    COMBINE_PROCEDURE(narrow_masked_load, "G_AND"),
    COMBINE_PROCEDURE(narrow_signed_load, "G_SEXT_INREG"),
    COMBINE_PROCEDURE(make_load_signed, "G_SEXT_INREG"),
    {0},
};
