// Expands G_MEMCPY and its kin into loads and stores. Operand 0 is the destination, 1 the source
// or the byte, and 2 the length; the memory operands are the destination's and the source's.
#include "legalizer/actions/memory/memory.h"

#include "mir/analysis/query.h"
#include "mir/core/limits.h"
#include "mir/support/bits.h"

enum { WIDEST_CHUNK = 8 }; // in bytes

typedef struct {
    Type type;
    int64_t offset;
} Chunk;

typedef VEC(Chunk) ChunkList;

typedef struct {
    const Subtarget *subtarget;
    AccessTest test;
    unsigned address_space;
    uint64_t align;
    StackObject *object; // the destination, if its alignment may still be raised
    bool may_overlap;    // may the last chunk repeat some bytes?
} Destination;

static bool is_memset(const Instr *instr)
{
    return instr->opcode == G_MEMSET || instr->opcode == G_MEMSET_INLINE;
}

static StackObject *movable_stack_object(Function *function, Reg pointer)
{
    const Instr *def = def_with_opcode(function, pointer, G_FRAME_INDEX);
    if (!def || def->operands[1].kind != OPERAND_FRAME_INDEX || def->operands[1].index < 0)
        return NULL;
    return frame_object(&function->frame, def->operands[1].index);
}

static Destination destination_of(const Instr *instr, AccessTest test)
{
    const MemoryOperand *last = instr->memory[instr->memory_count - 1];
    return (Destination){
        .subtarget = instr->function->subtarget,
        .test = test,
        .address_space = instr->memory[0]->address_space,
        .align = MIN(instr->memory[0]->base_align, last->base_align),
        .object = movable_stack_object(instr->function, instr_reg(instr, 0)),
        .may_overlap = instr->opcode != G_MEMMOVE && !(last->flags & MEMORY_VOLATILE),
    };
}

static AccessSpeed chunk_speed(const Destination *to, unsigned bytes)
{
    return to->test(to->subtarget, 8 * bytes, to->address_space, to->object ? 1 : to->align);
}

static ChunkList plan_chunks(Arena *arena, const Destination *to, uint64_t length)
{
    // As in llc, single bytes are the only alternative to the widest chunk.
    unsigned bytes = WIDEST_CHUNK;
    if (!to->object && to->align < bytes && chunk_speed(to, bytes) == ACCESS_FORBIDDEN)
        bytes = 1;

    ChunkList chunks = {0};
    for (uint64_t done = 0; done < length; done += bytes) {
        while (bytes > length - done) {
            if (done > 0 && to->may_overlap && bytes / 2 < length - done &&
                chunk_speed(to, bytes) == ACCESS_FAST)
                done = length - bytes;
            else
                bytes /= 2;
        }
        VEC_PUSH(arena, &chunks, (Chunk){integer_type(8 * bytes), (int64_t)done});
    }
    return chunks;
}

static void raise_alignment(Frame *frame, const Destination *to, uint64_t align)
{
    if (!to->object || align <= to->align || align <= to->object->align)
        return;
    to->object->align = align;
    frame->max_align = MAX(frame->max_align, align);
}

// NO_REG for the chunk at the start.
static Reg build_chunk_offset(Builder *b, Reg pointer, Chunk chunk, TypeKind kind)
{
    if (chunk.offset == 0)
        return NO_REG;
    return build_constant(b, type_with_kind(type_as_scalar(type_of(b, pointer)), kind),
                          chunk.offset);
}

static Reg build_chunk_address(Builder *b, Reg pointer, Reg offset)
{
    if (!reg_is_valid(offset))
        return pointer;
    return build_flagged(b, G_PTR_ADD, type_of(b, pointer), FLAGS_WITHIN_OBJECT, pointer, offset);
}

static Reg build_chunk_load(Builder *b, const Instr *instr, Chunk chunk, Reg offset)
{
    Reg address = build_chunk_address(b, instr_reg(instr, 1), offset);
    return build_load(
        b, chunk.type, address,
        memory_piece(b->arena, instr->memory[1], chunk.offset, type_as_scalar(chunk.type)));
}

static void build_chunk_store(Builder *b, const Instr *instr, Chunk chunk, Reg offset, Reg value)
{
    Reg address = build_chunk_address(b, instr_reg(instr, 0), offset);
    Type type = is_memset(instr) ? chunk.type : type_as_scalar(chunk.type);
    build_store(b, value, address, memory_piece(b->arena, instr->memory[0], chunk.offset, type));
}

// As in llc, the source's offset serves the destination too, whatever the size of its pointer.
static void build_memcpy(Builder *b, const Instr *instr, ChunkList chunks)
{
    for (unsigned i = 0; i < chunks.count; i++) {
        Reg offset = build_chunk_offset(b, instr_reg(instr, 1), chunks.items[i], TYPE_INTEGER);
        Reg value = build_chunk_load(b, instr, chunks.items[i], offset);
        build_chunk_store(b, instr, chunks.items[i], offset, value);
    }
}

static void build_memmove(Builder *b, const Instr *instr, ChunkList chunks)
{
    RegList values = {0};
    for (unsigned i = 0; i < chunks.count; i++) {
        Reg offset = build_chunk_offset(b, instr_reg(instr, 1), chunks.items[i], TYPE_ANY);
        VEC_PUSH(b->arena, &values, build_chunk_load(b, instr, chunks.items[i], offset));
    }
    for (unsigned i = 0; i < chunks.count; i++) {
        Reg offset = build_chunk_offset(b, instr_reg(instr, 0), chunks.items[i], TYPE_ANY);
        build_chunk_store(b, instr, chunks.items[i], offset, values.items[i]);
    }
}

static Reg build_repeated_byte(Builder *b, Type type, Reg byte)
{
    const uint64_t each_byte = UINT64_MAX / UINT8_MAX;
    WideInt constant;
    if (reg_constant_through_casts(b->function, byte, &constant))
        return build_constant(b, type, (int64_t)((wide_word(constant, 0) & UINT8_MAX) * each_byte));

    Reg extended = build_resize(b, G_ZEXT, type, byte);
    if (type_bits(type) == 8)
        return byte;
    return build_mul(b, type, extended, build_constant(b, type, (int64_t)each_byte));
}

static void build_memset(Builder *b, const Instr *instr, ChunkList chunks)
{
    Reg byte = instr_reg(instr, 1);
    Reg widest = build_repeated_byte(b, chunks.items[0].type, byte);
    for (unsigned i = 0; i < chunks.count; i++) {
        Chunk chunk = chunks.items[i];
        Reg value = widest;
        if (!type_equal(chunk.type, chunks.items[0].type))
            value = type_bits(chunk.type) % 32 == 0 ? build_trunc(b, chunk.type, widest)
                                                    : build_repeated_byte(b, chunk.type, byte);
        build_chunk_store(b, instr, chunk,
                          build_chunk_offset(b, instr_reg(instr, 0), chunk, TYPE_ANY), value);
    }
}

Outcome lower_memcpy_family(Builder *b, Instr *instr, AccessTest test)
{
    WideInt constant;
    if (instr->memory_count != (is_memset(instr) ? 1 : 2) ||
        !reg_constant_through_casts(b->function, instr_reg(instr, 2), &constant))
        return OUTCOME_UNABLE;
    uint64_t length = wide_limited(constant, MAX_EXPANSION);
    if (length == MAX_EXPANSION)
        return OUTCOME_UNABLE;
    if (length == 0)
        return OUTCOME_REPLACED;

    // As in llc, the expansion reuses no constants.
    Builder plain = *b;
    plain.cse = NULL;
    b = &plain;
    Destination to = destination_of(instr, test);
    ChunkList chunks = plan_chunks(b->arena, &to, length);
    if (chunks.count * 8 > MAX_EXPANSION)
        return OUTCOME_UNABLE;
    raise_alignment(&b->function->frame, &to, type_bytes(chunks.items[0].type));
    if (is_memset(instr))
        build_memset(b, instr, chunks);
    else if (instr->opcode == G_MEMMOVE)
        build_memmove(b, instr, chunks);
    else
        build_memcpy(b, instr, chunks);
    return OUTCOME_REPLACED;
}
