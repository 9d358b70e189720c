// Changes to registers and instructions. The order of each register's operand list is llc's, since
// the order in which users are revisited shows in the output.
#include "mir/core/edit.h"

#include "mir/support/bits.h"

#define NOTIFY(instr, event)                                                                  \
    for (Observer *observer = (instr)->block ? (instr)->function->observers : NULL; observer; \
         observer = observer->next)                                                           \
        if (observer->event)                                                                  \
    observer->event(observer, instr)

void function_add_observer(Function *function, Observer *observer)
{
    observer->next = function->observers;
    function->observers = observer;
}

void function_remove_observer(Function *function, Observer *observer)
{
    Observer **link = &function->observers;
    while (*link != observer)
        link = &(*link)->next;
    *link = observer->next;
}

Reg reg_create(Function *function, Type type)
{
    VEC_PUSH(function->arena, &function->regs,
             (VirtualReg){.type = type_in_release(function, type)});
    return virtual_reg(function->regs.count - 1);
}

Reg reg_create_like(Function *function, Reg model)
{
    Reg reg = reg_create(function, reg_type(function, model));
    if (reg_is_virtual(model)) {
        reg_info(function, reg)->reg_class = reg_info(function, model)->reg_class;
        reg_info(function, reg)->bank = reg_info(function, model)->bank;
    }
    return reg;
}

void reg_set_type(Function *function, Reg reg, Type type)
{
    reg_info(function, reg)->type = type_in_release(function, type);
}

void reg_set_class(Function *function, Reg reg, RegClassId reg_class)
{
    reg_info(function, reg)->reg_class = reg_class;
    reg_info(function, reg)->bank = 0;
}

void reg_set_bank(Function *function, Reg reg, RegBankId bank)
{
    reg_info(function, reg)->reg_class = 0;
    reg_info(function, reg)->bank = bank;
}

bool reg_can_replace(const Function *function, Reg from, Reg to)
{
    if (!reg_is_virtual(from) || !reg_is_virtual(to))
        return false;
    const VirtualReg *old = reg_info(function, from);
    const VirtualReg *new = reg_info(function, to);
    if (!type_equal(old->type, new->type))
        return false;
    if (old->reg_class)
        return old->reg_class == new->reg_class;
    return !old->bank || old->bank == new->bank ||
           (new->reg_class && function->target->bank_covers(old->bank, new->reg_class));
}

static bool is_listed(const Operand *operand)
{
    return operand_is_reg(operand) && reg_is_virtual(operand->reg);
}

static Operand **list_head(const Operand *operand)
{
    return &reg_info(operand->parent->function, operand->reg)->first_operand;
}

static inline void count_use(const Operand *operand, int change)
{
    if (operand_is_use(operand) && reg_is_virtual(operand->reg) &&
        opcode_is_reshaping(operand->parent->opcode))
        reg_info(operand->parent->function, operand->reg)->reshaping_uses += (uint32_t)change;
}

static inline void link_operand(Operand *operand)
{
    if (!is_listed(operand))
        return;
    count_use(operand, 1);
    Operand **head = list_head(operand);
    Operand *first = *head;
    operand->next_of_reg = NULL;
    if (!first) {
        operand->previous_of_reg = *head = operand;
        return;
    }
    operand->previous_of_reg = first->previous_of_reg;
    first->previous_of_reg = operand;
    if (operand->reg_flags & REG_DEF) {
        operand->next_of_reg = first;
        *head = operand;
    } else {
        operand->previous_of_reg->next_of_reg = operand;
    }
}

static void unlink_operand(Operand *operand)
{
    if (!is_listed(operand))
        return;
    count_use(operand, -1);
    Operand **head = list_head(operand);
    Operand *next = operand->next_of_reg;
    (next ? next : *head)->previous_of_reg = operand->previous_of_reg;
    if (operand == *head)
        *head = next;
    else
        operand->previous_of_reg->next_of_reg = next;
}

// The operand keeps its place in its register's list.
static void relocate_operand(Operand *to, Operand *from)
{
    *to = *from;
    if (!is_listed(to))
        return;
    Operand **head = list_head(to);
    if (from == *head)
        *head = to;
    else
        to->previous_of_reg->next_of_reg = to;
    (to->next_of_reg ? to->next_of_reg : *head)->previous_of_reg = to;
}

void reg_replace(Function *function, Reg from, Reg to)
{
    if (reg_equal(from, to))
        return;
    for (Operand *operand = NULL; (operand = reg_first_operand(function, from));) {
        instr_set_reg(operand->parent, operand_index(operand), to);
        if (operand_is_use(operand))
            instr_announce_change(operand->parent);
    }
}

Instr *instr_create(Function *function, Opcode opcode, unsigned capacity)
{
    Instr *instr = arena_alloc(function->arena, sizeof(Instr) + capacity * sizeof(Operand));
    instr->opcode = opcode;
    instr->function = function;
    instr->id = function->instr_id_count++;
    instr->operands = (Operand *)(instr + 1);
    instr->operand_capacity = capacity;
    return instr;
}

Instr *instr_clone(const Instr *instr)
{
    Instr *clone = instr_create(instr->function, instr->opcode, instr->operand_count);
    clone->flags = instr->flags;
    clone->memory = instr->memory;
    clone->memory_count = instr->memory_count;
    clone->source_offset = instr->source_offset;
    clone->debug_location = instr->debug_location;
    clone->extras = instr->extras;
    for (unsigned i = 0; i < instr->operand_count; i++)
        instr_insert_operand(clone, i, instr->operands[i]);
    return clone;
}

#define ORDER_STEP (UINT64_C(1) << 32)

// Spreads out a run of instructions around `instr`. The run doubles until its neighbours leave
// room in proportion to its length, which keeps the cost of an insertion logarithmic.
static void renumber_around(Instr *instr)
{
    Instr *first = instr;
    Instr *last = instr;
    uint64_t count = 1;
    for (;;) {
        uint64_t low = first->previous ? first->previous->order : 0;
        uint64_t step = last->next ? (last->next->order - low) / (count + 1) : ORDER_STEP;
        if (step >= count * 64 || !last->next) {
            for (Instr *i = first; i != last->next; i = i->next)
                i->order = low += step;
            return;
        }
        for (uint64_t more = count; more > 0 && last->next; more--, count++)
            last = last->next;
        for (uint64_t more = count / 2; more > 0 && first->previous; more--, count++)
            first = first->previous;
    }
}

static void assign_order(Instr *instr)
{
    uint64_t low = instr->previous ? instr->previous->order : 0;
    uint64_t gap = instr->next ? instr->next->order - low : 16 * ORDER_STEP;
    if (gap < 2) {
        renumber_around(instr);
        return;
    }
    // Instructions mostly arrive in sequence, so most of the gap is kept for those that follow.
    instr->order = low + MAX(gap / 16, 1);
}

static void link_instr(Instr *instr, Block *block, Instr *position)
{
    instr->block = block;
    instr->next = position;
    instr->previous = position ? position->previous : block->last;
    *(instr->previous ? &instr->previous->next : &block->first) = instr;
    *(position ? &position->previous : &block->last) = instr;
    assign_order(instr);
}

static void unlink_instr(Instr *instr)
{
    *(instr->previous ? &instr->previous->next : &instr->block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &instr->block->last) = instr->previous;
    instr->block = NULL;
}

void instr_insert(Instr *instr, Block *block, Instr *position)
{
    link_instr(instr, block, position);
    NOTIFY(instr, inserted);
}

void instr_move(Instr *instr, Block *block, Instr *position)
{
    if (instr == position)
        return;
    unlink_instr(instr);
    link_instr(instr, block, position);
}

void instr_erase(Instr *instr)
{
    if (!instr->block)
        return;
    NOTIFY(instr, erasing);
    for (unsigned i = 0; i < instr->operand_count; i++)
        unlink_operand(&instr->operands[i]);
    if (instr->next && !instr->in_bundle)
        instr->next->in_bundle = false;
    unlink_instr(instr);
}

void instr_erase_with_sources(Instr *instr)
{
    Function *function = instr->function;
    Instr *first_few[16];
    InstrList erased = {first_few, 0, COUNT_OF(first_few)};
    instr_erase(instr);
    VEC_PUSH(function->arena, &erased, instr);
    while (erased.count > 0) {
        const Instr *user = VEC_POP(&erased);
        for (unsigned i = 0; i < user->operand_count; i++) {
            Instr *def =
                operand_is_use(&user->operands[i]) ? reg_def(function, instr_reg(user, i)) : NULL;
            if (def && def->block && instr_is_dead(def)) {
                instr_erase(def);
                VEC_PUSH(function->arena, &erased, def);
            }
        }
    }
}

void instr_announce_change(Instr *instr)
{
    NOTIFY(instr, changed);
}

void instr_set_opcode(Instr *instr, Opcode opcode)
{
    NOTIFY(instr, changing);
    for (unsigned i = 0; i < instr->operand_count; i++)
        count_use(&instr->operands[i], -1);
    instr->opcode = opcode;
    for (unsigned i = 0; i < instr->operand_count; i++)
        count_use(&instr->operands[i], 1);
}

void instr_set_flags(Instr *instr, InstrFlags flags)
{
    NOTIFY(instr, changing);
    instr->flags = flags;
}

// Corrects ties once the operands from `index` on have moved by `distance`.
static void shift_ties(Instr *instr, unsigned index, int distance)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Operand *operand = &instr->operands[i];
        if (operand_is_reg(operand) && operand->tied_to > index)
            operand->tied_to = (uint16_t)(operand->tied_to + distance);
    }
}

static void grow_operands(Instr *instr)
{
    instr->operand_capacity = MAX(2 * instr->operand_capacity, 4);
    Operand *grown = ARENA_ARRAY(instr->function->arena, Operand, instr->operand_capacity);
    for (unsigned i = 0; i < instr->operand_count; i++)
        relocate_operand(&grown[i], &instr->operands[i]);
    instr->operands = grown;
}

static inline void place_operand(Instr *instr, unsigned index, const Operand *operand)
{
    Operand *place = &instr->operands[index];
    *place = *operand;
    place->parent = instr;
    if (operand_is_use(place) && opcode_is(instr->opcode, OPCODE_DEBUG))
        place->reg_flags |= REG_DEBUG;
    link_operand(place);
}

static void make_room(Instr *instr, unsigned index)
{
    if (instr->operand_count == instr->operand_capacity)
        grow_operands(instr);
    if (index < instr->operand_count)
        shift_ties(instr, index, 1);
    for (unsigned i = instr->operand_count; i > index; i--)
        relocate_operand(&instr->operands[i], &instr->operands[i - 1]);
}

static inline void insert_operand(Instr *instr, unsigned index, const Operand *operand)
{
    NOTIFY(instr, changing);
    if (index < instr->operand_count || index == instr->operand_capacity)
        make_room(instr, index);
    instr->operand_count++;
    place_operand(instr, index, operand);
}

void instr_insert_operand(Instr *instr, unsigned index, Operand operand)
{
    insert_operand(instr, index, &operand);
}

void instr_add(Instr *instr, Operand operand)
{
    bool goes_last = operand_is_implicit(&operand) || instr->opcode == OP_INLINEASM;
    unsigned index = goes_last ? instr->operand_count : instr_explicit_count(instr);
    insert_operand(instr, index, &operand);
    if (operand_is_reg(&operand))
        instr->operands[index].tied_to = 0;
}

void instr_remove_operand(Instr *instr, unsigned index)
{
    NOTIFY(instr, changing);
    Operand *operand = &instr->operands[index];
    if (operand_is_reg(operand) && operand->tied_to)
        instr->operands[operand->tied_to - 1].tied_to = 0;
    unlink_operand(operand);
    instr->operand_count--;
    for (unsigned i = index; i < instr->operand_count; i++)
        relocate_operand(&instr->operands[i], &instr->operands[i + 1]);
    if (index < instr->operand_count)
        shift_ties(instr, index, -1);
}

void instr_add_implicit_operands(Instr *instr)
{
    const OpcodeInfo *info = instr_info(instr);
    for (const uint32_t *id = info->implicit_defs; id && *id; id++)
        instr_add(instr, flagged_reg_operand((Reg){*id}, REG_IMPLICIT | REG_DEF));
    for (const uint32_t *id = info->implicit_uses; id && *id; id++)
        instr_add(instr, flagged_reg_operand((Reg){*id}, REG_IMPLICIT));
}

void instr_set_operand(Instr *instr, unsigned index, Operand operand)
{
    NOTIFY(instr, changing);
    unlink_operand(&instr->operands[index]);
    place_operand(instr, index, &operand);
}

void instr_set_reg(Instr *instr, unsigned index, Reg reg)
{
    Operand operand = instr->operands[index];
    if (reg_equal(operand.reg, reg))
        return;
    operand.reg = reg;
    instr_set_operand(instr, index, operand);
}

void instr_tie(Instr *instr, unsigned def_index, unsigned use_index)
{
    instr->operands[def_index].tied_to = (uint16_t)(use_index + 1);
    instr->operands[use_index].tied_to = (uint16_t)(def_index + 1);
}

// Lists of memory operands are shared between clones, so each change makes a new one.
void instr_add_memory(Instr *instr, const MemoryOperand *memory)
{
    const MemoryOperand **list =
        ARENA_ARRAY(instr->function->arena, const MemoryOperand *, instr->memory_count + 1);
    for (unsigned i = 0; i < instr->memory_count; i++)
        list[i] = instr->memory[i];
    list[instr->memory_count++] = memory;
    instr->memory = list;
}

void instr_set_memory(Instr *instr, const MemoryOperand *memory)
{
    instr->memory_count = 0;
    instr_add_memory(instr, memory);
}
