// Addresses, and the operations that access memory.
#include "utils/workbench/generate/operands.h"

static bool is_word_or_two(Type type)
{
    return type_equal(type, S32) || type_equal(type, S64);
}

static void make_address(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    bool is_free =
        opcode != G_PTR_ADD && !(opcode == G_PTRMASK && g->recipe->is_executable) && chance(g, 40);
    Type integer =
        type_with_element_bits(d->type, is_free ? random_width(g) : type_element_bits(d->type));
    add_result(d, opcode == G_PTRTOINT ? integer : d->type);
    if (opcode != G_INTTOPTR)
        add_value(d, value_of(g, d->type, 0));
    if (opcode != G_PTRTOINT)
        add_value(d, value_of(g, integer, opcode == G_INTTOPTR ? 8 : 50));
}

Value address_in(Generator *g, unsigned space)
{
    Value base = value_of(g, pointer_in(space), 0);
    if (!chance(g, 30))
        return base;
    Value offset = constant_of(g, scalar_type(type_bits(base.type)),
                               ONE_OF(g, int64_t, 4, 16, 255, 1020, 4095, 4096, 65536, -4));
    return emit(g, base.type, "G_PTR_ADD %s, %s", base.name, offset.name);
}

// Often that of an earlier access, so that they share a pointer.
static unsigned random_space(Generator *g, bool is_written)
{
    for (unsigned i = g->scope.inputs.count; i-- > 0;) {
        Type type = g->scope.inputs.items[i].type;
        unsigned space = type_address_space(type);
        if (type_is_pointer(type) && !(is_written && (space == 4 || space == 6)) &&
            chance(g, g->sharing))
            return space;
    }
    return is_written ? ONE_OF(g, unsigned, 0, 1, 1, 2, 3, 3, 5)
                      : ONE_OF(g, unsigned, 0, 1, 1, 2, 3, 4, 4, 5, 6);
}

static void make_access(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    bool stores = opcode == G_STORE;
    Type in_memory = d->type;
    if (opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || (is_wide_scalar(d->type) && chance(g, 20)))
        while (type_bits(in_memory) >= type_bits(d->type))
            in_memory = scalar_type(8 + 8 * below(g, 4));
    unsigned space = random_space(g, stores);
    if (stores)
        add_value(d, value_of(g, d->type, 8));
    else
        add_result(d, d->type);
    add_value(d, address_in(g, space));
    const char *kind = stores          ? (chance(g, 10) ? "volatile store" : "store")
                       : chance(g, 20) ? ONE_OF(g, const char *, "volatile load", "invariant load")
                                       : "load";
    d->memory = text_format(g->arena, "(%s (%s), align %u, addrspace %u)", kind,
                            type_text(g, in_memory), 1U << below(g, 6), space)
                    .data;
}

static void make_atomic(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    unsigned space = below(g, 4);
    add_result(d, d->type);
    if (opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        add_result(d, S1);
    add_value(d, address_in(g, space));
    for (unsigned i = d->operation.result_count + 1;
         i < opcode_operand_count(&shared_opcodes[opcode]); i++)
        add_value(d, value_of(g, d->type, 8));
    d->memory = text_format(g->arena, "(load store seq_cst (%s), addrspace %u)",
                            type_text(g, d->type), space)
                    .data;
}

static void make_block_access(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    unsigned to = ONE_OF(g, unsigned, 1, 1, 3);
    unsigned from = ONE_OF(g, unsigned, 1, 4);
    add_value(d, address_in(g, to));
    add_value(d, opcode == G_MEMSET ? value_of(g, scalar_type(8), 50) : address_in(g, from));
    add_value(d, constant_of(g, S64, ONE_OF(g, int64_t, 1, 3, 4, 7, 8, 16, 20, 33)));
    if (opcode != G_MEMCPY_INLINE)
        add_operand(d, "0");
    Text store =
        text_format(g->arena, "(store (s8), align %u, addrspace %u)", 1U << below(g, 5), to);
    d->memory = opcode == G_MEMSET ? store.data
                                   : text_format(g->arena, "%s, (load (s8), align 4, addrspace %u)",
                                                 store.data, from)
                                         .data;
}

const Maker memory_makers[] = {
    {{{G_PTR_ADD, G_PTRTOINT, G_INTTOPTR}}, type_has_pointers, make_address},
    {{{G_PTRMASK}}, type_is_pointer, make_address},
    {{{G_LOAD, G_STORE}}, NULL, make_access},
    {{{G_SEXTLOAD, G_ZEXTLOAD}}, is_wide_scalar, make_access},
    {{{G_ATOMIC_CMPXCHG, G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD,
       G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_UMAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UINC_WRAP}},
     is_word_or_two,
     make_atomic},
    {{{G_MEMCPY, G_MEMMOVE, G_MEMCPY_INLINE, G_MEMSET}}, NULL, make_block_access},
    {{{0}}},
};
