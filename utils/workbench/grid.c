#include "utils/workbench/grid.h"

#include "mir/core/type_spelling.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

static const char *const grid_types[] = {
    "s1",    "s8",     "s16",   "s24",   "s32",   "s48",   "s64",   "s96",   "s128",
    "s256",  "v2s8",   "v4s8",  "v2s16", "v3s16", "v4s16", "v2s32", "v3s32", "v4s32",
    "v8s32", "v16s32", "v2s64", "p0",    "p1",    "p3",    "p4",    "p5",    "v2p3",
};

static bool is_any(Type type)
{
    return type_is_valid(type);
}

static bool is_integer(Type type)
{
    return !type_has_pointers(type);
}

static bool is_real(Type type)
{
    unsigned bits = type_element_bits(type);
    return is_integer(type) && (bits == 16 || bits == 32 || bits == 64);
}

static bool is_real_scalar(Type type)
{
    return is_real(type) && type_is_scalar(type);
}

static bool is_real_vector(Type type)
{
    return is_real(type) && type_is_vector(type);
}

static bool is_integer_vector(Type type)
{
    return is_integer(type) && type_is_vector(type);
}

static bool has_several_bits(Type type)
{
    return is_integer(type) && type_element_bits(type) > 1;
}

static bool has_byte_pairs(Type type)
{
    return is_integer(type) && type_element_bits(type) % 16 == 0;
}

static bool is_wide_scalar(Type type)
{
    return type_is_scalar(type) && type_bits(type) > 8;
}

static bool is_divisible(Type type)
{
    return type_is_vector(type) || is_wide_scalar(type);
}

static bool halves_into_vectors(Type type)
{
    return type_lanes(type) >= 4;
}

static bool has_small_lanes(Type type)
{
    return type_is_vector(type) && type_element_bits(type) < 32;
}

static bool is_atomic_value(Type type)
{
    return type_equal(type, S32) || type_equal(type, S64) || type_equal(type, S16);
}

static bool is_atomic_real(Type type)
{
    return is_atomic_value(type) || type_equal(type, V2S16);
}

static bool keeps_lanes(Type result, Type source)
{
    return type_lanes(result) == type_lanes(source);
}

static bool grows(Type result, Type source)
{
    return keeps_lanes(result, source) && type_bits(result) > type_bits(source);
}

static bool shrinks(Type result, Type source)
{
    return grows(source, result);
}

static bool keeps_size(Type result, Type source)
{
    return type_bits(result) == type_bits(source) && !type_equal(result, source);
}

static bool changes_space(Type result, Type source)
{
    return !type_equal(result, source);
}

// For a range of opcodes; the first that fits counts. With `second`, pairs of types are tried.
typedef struct {
    Opcode first_opcode;
    Opcode last_opcode;
    bool (*first)(Type type);
    bool (*second)(Type type);
    bool (*relates)(Type first, Type second);
} Domain;

static const Domain domains[] = {
    {G_IMPLICIT_DEF, G_PHI, is_any},
    {G_CONSTANT, G_CONSTANT, type_is_scalar},
    {G_FCONSTANT, G_FCONSTANT, is_real_scalar},
    {G_FREEZE, G_SELECT, is_any},
    {G_ANYEXT, G_ZEXT, is_integer, is_integer, grows},
    {G_TRUNC, G_TRUNC_USAT_U, is_integer, is_integer, shrinks},
    {G_BITCAST, G_BITCAST, is_integer, is_integer, keeps_size},
    {G_PTRTOINT, G_PTRTOINT, is_real, type_has_pointers, keeps_lanes},
    {G_INTTOPTR, G_INTTOPTR, type_has_pointers, is_real, keeps_lanes},
    {G_ADDRSPACE_CAST, G_ADDRSPACE_CAST, type_is_pointer, type_is_pointer, changes_space},
    {G_SEXT_INREG, G_SEXT_INREG, has_several_bits},
    {G_EXTRACT, G_UNMERGE_VALUES, is_divisible},
    {G_MERGE_VALUES, G_MERGE_VALUES, is_wide_scalar},
    {G_BUILD_VECTOR_TRUNC, G_BUILD_VECTOR_TRUNC, has_small_lanes},
    {G_CONCAT_VECTORS, G_CONCAT_VECTORS, halves_into_vectors},
    {G_INSERT_SUBVECTOR, G_EXTRACT_SUBVECTOR, halves_into_vectors},
    {G_BUILD_VECTOR, G_SHUFFLE_VECTOR, type_is_vector},
    {G_VECREDUCE_SEQ_FADD, G_VECREDUCE_FMINIMUM, is_real_vector},
    {G_VECTOR_COMPRESS, G_VECREDUCE_UMIN, is_integer_vector},
    {G_PTR_ADD, G_PTRMASK, type_has_pointers},
    {G_SBFX, G_UBFX, type_is_scalar},
    {G_BSWAP, G_BSWAP, has_byte_pairs},
    {G_SMULFIX, G_UDIVFIXSAT, has_several_bits},
    {G_ICMP, G_ICMP, is_any},
    {G_ADD, G_UCMP, is_integer},
    {G_FPOWI, G_FPOWI, is_real_scalar},
    {G_FPEXT, G_FPEXT, is_real, is_real, grows},
    {G_FPTRUNC, G_FPTRUNC, is_real, is_real, shrinks},
    {G_INTRINSIC_FPTRUNC_ROUND, G_INTRINSIC_FPTRUNC_ROUND, is_real, is_real, shrinks},
    {G_SITOFP, G_UITOFP, is_real, is_integer, keeps_lanes},
    {G_FPTOSI, G_INTRINSIC_LLRINT, is_integer, is_real, keeps_lanes},
    {G_FADD, G_STRICT_FLDEXP, is_real},
    {G_SEXTLOAD, G_ZEXTLOAD, is_wide_scalar},
    {G_LOAD, G_STORE, is_any},
    {G_ATOMICRMW_FADD, G_ATOMICRMW_FMINIMUM, is_atomic_real},
    {G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_USUB_SAT, is_atomic_value},
};

static const Domain *domain_of(Opcode opcode)
{
    if (shared_opcodes[opcode].properties & OPCODE_SINCE_23)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        if (opcode >= domains[i].first_opcode && opcode <= domains[i].last_opcode)
            return &domains[i];
    return NULL;
}

static void add_alignments(Arena *arena, Samples *samples, Sample sample)
{
    for (sample.align = 1; sample.align <= 16; sample.align *= 2)
        VEC_PUSH(arena, samples, sample);
}

static void add_accesses(Arena *arena, Samples *samples, Sample sample)
{
    Type value = sample.types[0];
    unsigned pointer_index = opcode_type_count(&shared_opcodes[sample.opcode]) - 1;
    bool extends = sample.opcode == G_SEXTLOAD || sample.opcode == G_ZEXTLOAD;
    for (unsigned space = SPACE_FLAT; space <= SPACE_CONSTANT_32BIT; space++) {
        sample.types[pointer_index] = target_pointer_type(&amdgpu_target, space);
        sample.memory_type = value;
        if (sample.opcode > G_STORE) {
            VEC_PUSH(arena, samples, sample);
            continue;
        }
        if (!extends)
            add_alignments(arena, samples, sample);
        for (unsigned bits = 8; bits < type_bits(value) && bits <= 32 && is_real_scalar(value);
             bits *= 2) {
            sample.memory_type = scalar_type(bits);
            add_alignments(arena, samples, sample);
        }
    }
}

static Type grid_type(size_t index)
{
    return type_from_spelling(&amdgpu_target, text_of(grid_types[index]));
}

Samples grid_samples(Arena *arena, Opcode opcode)
{
    const Domain *domain = domain_of(opcode);
    Samples samples = {0};
    for (size_t i = 0; domain && i < COUNT_OF(grid_types); i++) {
        Sample sample = {opcode, {grid_type(i)}};
        if (!domain->first(sample.types[0]))
            continue;
        for (size_t j = 0; domain->second && j < COUNT_OF(grid_types); j++) {
            sample.types[1] = grid_type(j);
            if (domain->second(sample.types[1]) &&
                domain->relates(sample.types[0], sample.types[1]))
                VEC_PUSH(arena, &samples, sample);
        }
        if (domain->second || !sample_complete(&sample, 1))
            continue;
        if (opcode >= G_LOAD)
            add_accesses(arena, &samples, sample);
        else
            VEC_PUSH(arena, &samples, sample);
    }
    return samples;
}

bool grid_opcodes(Call *call, Opcodes *opcodes)
{
    for (unsigned i = 0; i < call->operands.count; i++) {
        Opcode opcode = NO_OPCODE;
        if (!call_opcode(call, call->operands.items[i], &opcode))
            return false;
        if (!domain_of(opcode)) {
            call_refuse(call, "%s has no grid of types; 'mirlab explain' answers for one query",
                        call->operands.items[i]);
            return false;
        }
        VEC_PUSH(call->arena, opcodes, opcode);
    }
    for (Opcode opcode = 0; call->operands.count == 0 && opcode < FIRST_TARGET_OPCODE; opcode++)
        if (domain_of(opcode))
            VEC_PUSH(call->arena, opcodes, opcode);
    return true;
}
