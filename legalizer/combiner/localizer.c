// First each block that needs a constant of the entry gets a copy of its own. Then the copies, and
// the constants that the entry itself uses, sink to their first users. Dead ones stay.
#include "legalizer/combiner/localizer.h"

#include "mir/core/edit.h"
#include "mir/core/module.h"

// A PHI that takes a constant more often than this keeps the original.
enum { MAX_PHI_USES = 2 };

typedef struct {
    const Instr *original;
    Reg copy;
} LocalCopy;

// How often a PHI takes the value that is being localized.
typedef struct {
    const Instr *original;
    uint32_t count;
} PhiUses;

typedef struct {
    Function *function;
    LocalCopy *copies; // by block number
    PhiUses *phi_uses; // by instruction id
    Instr **bodies;    // by block number: the first instruction after the PHIs, once it is known
    InstrList sinking;
} Localizer;

static bool is_cheap_to_repeat(const Instr *instr)
{
    return instr->opcode == G_CONSTANT || instr->opcode == G_FCONSTANT ||
           instr->opcode == G_FRAME_INDEX || instr->opcode == G_GLOBAL_VALUE ||
           instr->opcode == G_INTTOPTR;
}

// A PHI needs its value in the block that it comes from.
static Block *block_of_use(const Operand *use)
{
    return instr_is(use->parent, OPCODE_PHI) ? use[1].block : use->parent->block;
}

static void count_phi_uses(Localizer *l, const Instr *original)
{
    FOR_EACH_USE(use, l->function, instr_result(original)) {
        if (!instr_is(use->parent, OPCODE_PHI))
            continue;
        PhiUses *uses = &l->phi_uses[use->parent->id];
        *uses = (PhiUses){original, uses->original == original ? uses->count + 1 : 1};
    }
}

static Reg copy_for(Localizer *l, const Instr *original, const Operand *use)
{
    Block *block = block_of_use(use);
    LocalCopy *known = &l->copies[block->number];
    if (known->original == original)
        return known->copy;
    Instr **body = &l->bodies[block->number];
    *body = *body ? *body : block_first_non_phi(block);
    bool is_only_use = use == reg_first_use(l->function, use->reg) && !use->next_of_reg;
    Instr *position = is_only_use && !instr_is(use->parent, OPCODE_PHI) ? use->parent : *body;
    Instr *clone = instr_clone(original);
    instr_insert(clone, block, position);
    *body = position == *body ? clone : *body;
    *known = (LocalCopy){original, reg_create_like(l->function, instr_result(original))};
    instr_set_reg(clone, 0, known->copy);
    VEC_PUSH(l->function->arena, &l->sinking, clone);
    return known->copy;
}

static void copy_to_users(Localizer *l, Instr *original)
{
    count_phi_uses(l, original);
    bool is_used_in_entry = false;
    for (Operand *use = reg_first_use(l->function, instr_result(original)), *next; use;
         use = next) {
        next = use->next_of_reg;
        if (block_of_use(use) == original->block) {
            if (!is_used_in_entry)
                VEC_PUSH(l->function->arena, &l->sinking, original);
            is_used_in_entry = true;
        } else if (!instr_is(use->parent, OPCODE_PHI) ||
                   l->phi_uses[use->parent->id].count <= MAX_PHI_USES) {
            instr_set_reg(use->parent, operand_index(use), copy_for(l, original, use));
        }
    }
}

// One that only PHIs use goes to the end of its block.
static void sink(Instr *instr)
{
    Instr *first = NULL;
    bool has_one_user = true;
    FOR_EACH_USE(use, instr->function, instr_result(instr)) {
        Instr *user = use->parent;
        if (instr_is(user, OPCODE_PHI | OPCODE_DEBUG) || user->block != instr->block)
            continue;
        has_one_user &= !first || first == user;
        if (!first || instr_comes_before(user, first))
            first = user;
    }
    instr_move(instr, instr->block, first ? first : block_first_terminator(instr->block));
    if (first && has_one_user && debug_location_line(instr->debug_location) == 0 &&
        debug_location_line(first->debug_location) != 0)
        instr->debug_location = first->debug_location;
}

void localize_constants(Function *function)
{
    Arena *arena = function->arena;
    Localizer l = {function, ARENA_ARRAY(arena, LocalCopy, function->block_count),
                   ARENA_ARRAY(arena, PhiUses, function->instr_id_count),
                   ARENA_ARRAY(arena, Instr *, function->block_count)};
    for (Instr *instr = function->first_block->last; instr; instr = instr->previous)
        if (is_cheap_to_repeat(instr))
            copy_to_users(&l, instr);
    for (uint32_t i = 0; i < l.sinking.count; i++)
        sink(l.sinking.items[i]);
}
