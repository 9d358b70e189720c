#include "mir/build/builder.h"

#include "mir/build/cse.h"
#include "mir/build/fold.h"
#include "mir/core/module.h"
#include "mir/support/bits.h"

Builder plain_builder(Function *function)
{
    return (Builder){.function = function, .arena = function->arena};
}

Builder reusing_builder(Function *function)
{
    Builder b = plain_builder(function);
    b.cse = cse_open(function, module_options(function->module)->opt_level == 0);
    return b;
}

void builder_finish(Builder *b)
{
    cse_close(b->cse);
    b->cse = NULL;
}

void builder_at(Builder *b, Instr *instr)
{
    builder_move(b, instr->block, instr);
    b->debug_location = instr->debug_location;
    b->source_offset = instr->source_offset;
}

void builder_move(Builder *b, Block *block, Instr *position)
{
    b->block = block;
    b->position = position;
}

void builder_move_after(Builder *b, Instr *instr)
{
    builder_move(b, instr->block, instr->next);
}

Reg dest_reg(Builder *b, Dest dest)
{
    if (reg_is_valid(dest.reg))
        return dest.reg;
    Reg reg = new_reg(b, dest.type);
    reg_info(b->function, reg)->reg_class = dest.reg_class;
    reg_info(b->function, reg)->bank = dest.bank;
    return reg;
}

static Instr *create_here(Builder *b, Opcode opcode, unsigned capacity)
{
    Instr *instr = instr_create(b->function, opcode, capacity);
    instr->source_offset = b->source_offset;
    // A constant serves many lines of the source, so it belongs to none.
    if (opcode != G_CONSTANT && opcode != G_FCONSTANT)
        instr->debug_location = b->debug_location;
    return instr;
}

void build_existing(Builder *b, Instr *instr)
{
    if (!instr->source_offset)
        instr->source_offset = b->source_offset;
    instr_insert(instr, b->block, b->position);
}

static unsigned count_regs(const uint32_t *ids)
{
    unsigned count = 0;
    while (ids && ids[count])
        count++;
    return count;
}

Instr *create_bare(Builder *b, Opcode opcode, unsigned operand_count)
{
    const OpcodeInfo *info = target_opcode_info(b->function->target, opcode);
    return create_here(b, opcode,
                       MAX(opcode_operand_count(info), operand_count) +
                           count_regs(info->implicit_defs) + count_regs(info->implicit_uses));
}

Instr *build_bare(Builder *b, Opcode opcode)
{
    Instr *instr = create_bare(b, opcode, 1);
    instr_add_implicit_operands(instr);
    build_existing(b, instr);
    return instr;
}

static Instr *build_new(Builder *b, const InstrRequest *request)
{
    Instr *instr = create_here(b, request->opcode, request->dest_count + request->source_count);
    instr->flags = request->flags;
    for (unsigned i = 0; i < request->dest_count; i++)
        instr_insert_operand(instr, i, def_operand(dest_reg(b, request->dests[i])));
    for (unsigned i = 0; i < request->source_count; i++) {
        Operand source = request->sources[i];
        if (operand_is_reg(&source))
            source.tied_to = 0;
        instr_insert_operand(instr, request->dest_count + i, source);
    }
    if (request->opcode >= FIRST_TARGET_OPCODE)
        instr_add_implicit_operands(instr);
    build_existing(b, instr);
    return instr;
}

static void share_debug_location(Builder *b, Instr *instr)
{
    if (b->debug_location || instr->debug_location)
        instr->debug_location =
            merge_debug_locations(b->function, b->debug_location, instr->debug_location);
}

static Instr *build_reusing(Builder *b, Instr *equal, const InstrRequest *request)
{
    if (equal == b->position) {
        b->position = equal->next;
    } else if (b->position && instr_comes_before(b->position, equal)) {
        share_debug_location(b, equal);
        instr_move(equal, b->block, b->position);
    }

    if (reg_is_valid(request->dests[0].reg))
        return build_new(b, &(InstrRequest){OP_COPY, NO_FLAGS, request->dests, 1,
                                            OPERANDS(use_operand(instr_result(equal)))});
    if (b->debug_location) {
        share_debug_location(b, equal);
        instr_announce_change(equal);
    }
    return equal;
}

// Can an equal instruction be reused? A destination that is given needs a COPY, and one COPY
// defines only one. llc treats a destination with a bank as given.
static bool can_take_over_results(const InstrRequest *request)
{
    for (unsigned i = 0; i < request->dest_count; i++)
        if (reg_is_valid(request->dests[i].reg) || request->dests[i].bank)
            return request->dest_count == 1;
    return true;
}

Instr *build_request(Builder *b, const InstrRequest *request)
{
    if (!b->cse)
        return build_new(b, request);

    Reg folded = build_folded(b, request);
    if (reg_is_valid(folded))
        return reg_def(b->function, folded);
    if (!cse_covers(b->cse, request->opcode))
        return build_new(b, request);
    if (!can_take_over_results(request)) {
        Instr *instr = build_new(b, request);
        cse_forget(b->cse, instr);
        return instr;
    }
    Instr *equal = cse_find(b->cse, b->block, request);
    return equal ? build_reusing(b, equal, request) : build_new(b, request);
}

Instr *build_from_regs(Builder *b, Opcode opcode, const Dest *dests, unsigned dest_count,
                       InstrFlags flags, RegList sources)
{
    Operand few[4];
    Operand *operands =
        sources.count <= COUNT_OF(few) ? few : ARENA_ARRAY(b->arena, Operand, sources.count);
    for (unsigned i = 0; i < sources.count; i++)
        operands[i] = use_operand(sources.items[i]);
    return build_request(
        b, &(InstrRequest){opcode, flags, dests, dest_count, operands, sources.count});
}

Reg build_single(Builder *b, Opcode opcode, Dest dest, InstrFlags flags, RegList sources)
{
    return instr_result(build_from_regs(b, opcode, &dest, 1, flags, sources));
}

RegPair result_pair(const Instr *instr)
{
    return (RegPair){instr_reg(instr, 0), instr_reg(instr, 1)};
}
