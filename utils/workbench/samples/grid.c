#include "utils/workbench/samples/grid.h"

#include "mir/core/type_spelling.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/samples/intrinsics.h"
#include "utils/workbench/samples/type_filters.h"

static const char *const grid_types[] = {
    "s1",    "s8",     "s16",   "s24",   "s32",   "s48",   "s64",   "s96",   "s128",
    "s256",  "v2s8",   "v4s8",  "v2s16", "v3s16", "v4s16", "v2s32", "v3s32", "v4s32",
    "v8s32", "v16s32", "v2s64", "p0",    "p1",    "p3",    "p4",    "p5",    "v2p3",
};

static bool is_any(Type type)
{
    return type_is_valid(type);
}

static bool is_integer_vector(Type type)
{
    return is_integer_type(type) && type_is_vector(type);
}

static bool is_divisible(Type type)
{
    return type_is_vector(type) || is_wide_scalar(type);
}

static bool halves_into_vectors(Type type)
{
    return type_element_count(type) >= 4;
}

static bool has_small_elements(Type type)
{
    return type_is_vector(type) && type_element_bits(type) < 32;
}

static bool is_atomic_value(Type type)
{
    return type_equal(type, S32) || type_equal(type, S64) || type_equal(type, S16);
}

static bool is_atomic_float(Type type)
{
    return is_atomic_value(type) || type_equal(type, V2S16);
}

static bool keeps_element_count(Type result, Type source)
{
    return type_element_count(result) == type_element_count(source);
}

static bool grows(Type result, Type source)
{
    return keeps_element_count(result, source) && type_bits(result) > type_bits(source);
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

// The first that has the opcode counts. With `second`, pairs of types are tried.
typedef struct {
    OpcodeSet opcodes;
    TypeFilter first;
    TypeFilter second;
    bool (*relates)(Type first, Type second);
} Domain;

static const Domain domains[] = {
    {{{G_IMPLICIT_DEF, G_PHI}}, is_any},
    {{{G_CONSTANT}}, type_is_scalar},
    {{{G_FCONSTANT}}, is_float_scalar},
    {{{G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_SELECT}}, is_any},
    {{{G_ANYEXT, G_SEXT, G_ZEXT}}, is_integer_type, is_integer_type, grows},
    {{{G_TRUNC, G_TRUNC_SSAT_S, G_TRUNC_SSAT_U, G_TRUNC_USAT_U}},
     is_integer_type,
     is_integer_type,
     shrinks},
    {{{G_BITCAST}}, is_integer_type, is_integer_type, keeps_size},
    {{{G_PTRTOINT}}, is_float_type, type_has_pointers, keeps_element_count},
    {{{G_INTTOPTR}}, type_has_pointers, is_float_type, keeps_element_count},
    {{{G_ADDRSPACE_CAST}}, type_is_pointer, type_is_pointer, changes_space},
    {{{G_SEXT_INREG}}, has_several_bits},
    {{{G_EXTRACT, G_INSERT, G_UNMERGE_VALUES}}, is_divisible},
    {{{G_MERGE_VALUES}}, is_wide_scalar},
    {{{G_BUILD_VECTOR_TRUNC}}, has_small_elements},
    {{{G_CONCAT_VECTORS}}, halves_into_vectors},
    {{{G_INSERT_SUBVECTOR, G_EXTRACT_SUBVECTOR}}, halves_into_vectors},
    {{{G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS, G_INSERT_VECTOR_ELT,
       G_EXTRACT_VECTOR_ELT, G_INSERT_SUBVECTOR, G_EXTRACT_SUBVECTOR, G_SHUFFLE_VECTOR}},
     type_is_vector},
    {{.family = OPCODE_REDUCES | OPCODE_FLOAT}, is_float_vector},
    {{{G_VECTOR_COMPRESS}, OPCODE_REDUCES}, is_integer_vector},
    {{{G_PTR_ADD, G_PTRMASK}}, type_has_pointers},
    {{{G_SBFX, G_UBFX}}, type_is_scalar},
    {{{G_BSWAP}}, has_byte_pairs},
    {{{G_SMULFIX, G_UMULFIX, G_SMULFIXSAT, G_UMULFIXSAT, G_SDIVFIX, G_UDIVFIX, G_SDIVFIXSAT,
       G_UDIVFIXSAT}},
     has_several_bits},
    {{{G_ICMP}}, is_any},
    {{.family = OPCODE_INTEGER}, is_integer_type},
    {{{G_FPOWI}}, is_float_scalar},
    {{{G_FPEXT}}, is_float_type, is_float_type, grows},
    {{{G_FPTRUNC}}, is_float_type, is_float_type, shrinks},
    {{{G_INTRINSIC_FPTRUNC_ROUND}}, is_float_type, is_float_type, shrinks},
    {{{G_SITOFP, G_UITOFP}}, is_float_type, is_integer_type, keeps_element_count},
    {{{G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT, G_SITOFP, G_UITOFP, G_LROUND, G_LLROUND,
       G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT}},
     is_integer_type,
     is_float_type,
     keeps_element_count},
    {{{G_SEXTLOAD, G_ZEXTLOAD}}, is_wide_scalar},
    {{{G_LOAD, G_SEXTLOAD, G_ZEXTLOAD, G_STORE}}, is_any},
    {{.family = OPCODE_ATOMIC | OPCODE_FLOAT}, is_atomic_float},
    {{.family = OPCODE_ATOMIC}, is_atomic_value},
    {{.family = OPCODE_FLOAT}, is_float_type},
};

static const Domain *domain_of(Opcode opcode)
{
    if (opcode_is(opcode, OPCODE_SINCE_23))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        if (opcode_set_has(&domains[i].opcodes, opcode))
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
        if (opcode_is(sample.opcode, OPCODE_ATOMIC)) {
            VEC_PUSH(arena, samples, sample);
            continue;
        }
        if (!extends)
            add_alignments(arena, samples, sample);
        for (unsigned bits = 8; bits < type_bits(value) && bits <= 32 && is_float_scalar(value);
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

static void add_opcode_samples(Arena *arena, Samples *samples, Sample model)
{
    const Domain *domain = domain_of(model.opcode);
    for (size_t i = 0; domain && i < COUNT_OF(grid_types); i++) {
        Sample sample = model;
        if (!domain->first(sample.types[0] = grid_type(i)))
            continue;
        for (size_t j = 0; domain->second && j < COUNT_OF(grid_types); j++) {
            sample.types[1] = grid_type(j);
            if (domain->second(sample.types[1]) &&
                domain->relates(sample.types[0], sample.types[1]))
                VEC_PUSH(arena, samples, sample);
        }
        if (domain->second || !sample_complete(&sample, 1))
            continue;
        if (opcode_is(model.opcode, OPCODE_LOADS | OPCODE_STORES))
            add_accesses(arena, samples, sample);
        else
            VEC_PUSH(arena, samples, sample);
    }
}

static void add_intrinsic_samples(Arena *arena, Samples *samples, Sample sample)
{
    const IntrinsicShape *row = intrinsic_shape(sample.intrinsic);
    if (!row)
        return;
    sample.shape = row->operands;
    for (Text rest = text_of(row->types); rest.size > 0;) {
        sample.types[0] = type_from_spelling(&amdgpu_target, text_split(&rest, ' '));
        VEC_PUSH(arena, samples, sample);
    }
}

Samples grid_samples(Arena *arena, Sample model, bool with_uniform)
{
    Samples samples = {0};
    (model.intrinsic ? add_intrinsic_samples : add_opcode_samples)(arena, &samples, model);
    for (unsigned i = 0, count = samples.count; with_uniform && i < count; i++) {
        Sample uniform = samples.items[i];
        uniform.is_uniform = true;
        VEC_PUSH(arena, &samples, uniform);
    }
    return samples;
}

// A final star stands for any rest of the name.
static bool add_intrinsics(Arena *arena, Text name, Samples *models)
{
    unsigned before = models->count;
    bool is_prefix = text_ends_with(name, "*");
    const char *prefix = text_copy(arena, (Text){name.data, name.size - is_prefix}).data;
    for (IntrinsicId id = 1; id < amdgpu_target.intrinsic_count; id++) {
        Text own = text_of(amdgpu_target.intrinsics[id].name);
        if ((is_prefix ? text_starts_with(own, prefix) : text_is(own, prefix)) &&
            intrinsic_shape(id))
            VEC_PUSH(arena, models, sample_of_intrinsic(id));
    }
    return models->count > before;
}

bool grid_operations(Call *call, bool with_intrinsics, Samples *models)
{
    for (unsigned i = 0; i < call->operands.count; i++) {
        const char *name = call->operands.items[i];
        Sample model = {0};
        if (add_intrinsics(call->arena, text_of(name), models))
            continue;
        if (!call_operation(call, name, &model))
            return false;
        if (!domain_of(model.opcode)) {
            call_refuse(call, "%s has no grid of types; 'mirlab explain' answers for one query",
                        name);
            return false;
        }
        VEC_PUSH(call->arena, models, model);
    }
    for (Opcode opcode = 0; call->operands.count == 0 && opcode < FIRST_TARGET_OPCODE; opcode++)
        if (domain_of(opcode))
            VEC_PUSH(call->arena, models, (Sample){opcode});
    if (call->operands.count == 0 && with_intrinsics)
        add_intrinsics(call->arena, TEXT("llvm.*"), models);
    return true;
}

void grid_make_atomic(Samples *models)
{
    for (unsigned i = 0; i < models->count; i++)
        models->items[i].is_atomic = opcode_is_plain_access(models->items[i].opcode);
}
