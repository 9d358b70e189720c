// The types and operands of a sample, and its name.
#include "utils/workbench/samples/sample.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/explain/describe.h"

// How a type follows from the main one.
typedef enum {
    SAME,
    UNKNOWN,
    BIT,
    WORD,
    BITS,  // one for each element
    WORDS, // likewise
    ELEMENT,
    NARROWER,
    WIDER,
    HALF,
    INTEGER,
    POINTER,
} Derivation;

// An opcode that is not listed has the same type at every index.
typedef struct {
    OpcodeSet opcodes;
    Derivation types[3];
    unsigned main_index;
    const char *constant; // the operand that is no register; empty where it depends on the types
} Family;

static const Family families[] = {
    {{{G_CONSTANT, G_FCONSTANT}}, .constant = ""},
    {{{G_SELECT}}, {SAME, BIT}},
    {{{G_ANYEXT, G_SEXT, G_ZEXT}}, {SAME, NARROWER}},
    {{{G_TRUNC, G_TRUNC_SSAT_S, G_TRUNC_SSAT_U, G_TRUNC_USAT_U}}, {SAME, WIDER}},
    {{{G_BITCAST}}, {SAME, UNKNOWN}},
    {{{G_PTRTOINT}}, {INTEGER}, 1},
    {{{G_INTTOPTR}}, {SAME, INTEGER}},
    {{{G_ADDRSPACE_CAST}}, {SAME, UNKNOWN}},
    {{{G_SEXT_INREG}}, .constant = "1"},
    {{{G_EXTRACT}}, {HALF}, 1, "0"},
    {{{G_INSERT}}, {SAME, HALF}, 0, "0"},
    {{{G_UNMERGE_VALUES}}, {HALF}, 1},
    {{{G_MERGE_VALUES}}, {SAME, HALF}},
    {{{G_BUILD_VECTOR}}, {SAME, ELEMENT}},
    {{{G_BUILD_VECTOR_TRUNC}}, {SAME, WORD}},
    {{{G_CONCAT_VECTORS}}, {SAME, HALF}},
    {{{G_INSERT_VECTOR_ELT}}, {SAME, ELEMENT, WORD}},
    {{{G_EXTRACT_VECTOR_ELT}}, {ELEMENT, SAME, WORD}, 1},
    {{{G_INSERT_SUBVECTOR}}, {SAME, HALF}, 0, "0"},
    {{{G_EXTRACT_SUBVECTOR}}, {HALF}, 1, "0"},
    {{{G_SHUFFLE_VECTOR}}, .constant = ""},
    {{{G_VECTOR_COMPRESS}}, {SAME, BITS}},
    {{{G_VECREDUCE_SEQ_FADD, G_VECREDUCE_SEQ_FMUL}}, {ELEMENT, ELEMENT}, 2},
    {{.family = OPCODE_REDUCES}, {ELEMENT}, 1},
    {{{G_UADDO, G_SADDO, G_UMULO, G_SMULO, G_USUBO, G_SSUBO, G_UADDE, G_SADDE, G_USUBE, G_SSUBE}},
     {SAME, BITS}},
    {{{G_SMULFIX, G_UMULFIX, G_SMULFIXSAT, G_UMULFIXSAT, G_SDIVFIX, G_UDIVFIX, G_SDIVFIXSAT,
       G_UDIVFIXSAT}},
     .constant = "1"},
    {{{G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR}}, {SAME, WORDS}},
    {{{G_PTR_ADD, G_PTRMASK}}, {SAME, INTEGER}},
    {{{G_SBFX, G_UBFX}}, {SAME, WORDS}},
    {{{G_ICMP}}, {BITS}, 1, "intpred(slt)"},
    {{{G_SCMP, G_UCMP}}, {WORDS}, 1},
    {{{G_FPOWI, G_FLDEXP}}, {SAME, WORDS}},
    {{{G_FFREXP}}, {SAME, WORDS}},
    {{{G_FPEXT}}, {SAME, NARROWER}},
    {{{G_FPTRUNC}}, {SAME, WIDER}},
    {{{G_INTRINSIC_FPTRUNC_ROUND}}, {SAME, WIDER}, 0, "0"},
    {{{G_IS_FPCLASS}}, {BITS}, 1, "3"},
    {{{G_FCMP}}, {BITS}, 1, "floatpred(olt)"},
    {{{G_STRICT_FLDEXP}}, {SAME, WORDS}},
    {{{G_LOAD, G_SEXTLOAD, G_ZEXTLOAD, G_STORE}}, {SAME, POINTER}},
    {{{G_ATOMIC_CMPXCHG_WITH_SUCCESS}}, {SAME, BIT, POINTER}},
    {{.family = OPCODE_ATOMIC}, {SAME, POINTER}},
    {{{G_DYN_STACKALLOC}}, {SAME, INTEGER}, 0, "4"},
};

static const OpcodeSet block_accesses = {
    {G_MEMCPY, G_MEMMOVE, G_MEMCPY_INLINE, G_MEMSET, G_MEMSET_INLINE, G_BZERO}};

bool opcode_set_has(const OpcodeSet *set, Opcode opcode)
{
    for (unsigned i = 0; i < COUNT_OF(set->listed) && set->listed[i]; i++)
        if (set->listed[i] == opcode)
            return true;
    return set->family && (shared_opcodes[opcode].properties & set->family) == set->family;
}

static Family family_of(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (opcode_set_has(&families[i].opcodes, opcode))
            return families[i];
    return (Family){0};
}

bool sample_can_be_written(const Sample *sample)
{
    Opcode opcode = sample->opcode;
    if (sample->intrinsic || !opcode_needs_legalizing(opcode))
        return sample->shape != NULL;
    const OpcodeInfo *info = &shared_opcodes[opcode];
    bool is_control = info->properties & (OPCODE_PHI | OPCODE_BRANCH);
    return !is_control && !opcode_set_has(&block_accesses, opcode) && opcode_type_count(info) > 0 &&
           (family_of(opcode).constant || !strpbrk(info->signature, "_i"));
}

static Type derive(Derivation derivation, Type main)
{
    unsigned bits = type_element_bits(main);
    const Type derived[] = {
        [SAME] = main,
        [BIT] = S1,
        [WORD] = S32,
        [BITS] = type_with_element(main, S1),
        [WORDS] = type_with_element(main, S32),
        [ELEMENT] = type_element(main),
        [NARROWER] = type_with_element_bits(main, (unsigned)MAX(pow2_ceil(bits) / 2, 1)),
        [WIDER] = type_with_element_bits(main, (unsigned)pow2_ceil(bits + 1)),
        [HALF] =
            type_is_vector(main)
                ? vector_type(type_element_count(main) % 2 ? 1 : type_element_count(main) / 2, main)
                : scalar_type(MAX(bits / 2, 1)),
        [INTEGER] = type_with_element_bits(main, bits),
        [POINTER] = target_pointer_type(&amdgpu_target, SPACE_GLOBAL),
    };
    return derived[derivation];
}

bool sample_complete(Sample *sample, unsigned count)
{
    Family family = family_of(sample->opcode);
    Type main = sample->types[family.main_index < count ? family.main_index : count - 1];
    for (unsigned i = count == 1 ? 0 : count;
         i < opcode_type_count(&shared_opcodes[sample->opcode]); i++)
        if (!type_is_valid(sample->types[i] = derive(family.types[i], main)))
            return false;
    return true;
}

Sample sample_of_intrinsic(IntrinsicId intrinsic)
{
    static const Opcode opcodes[] = {
        G_INTRINSIC, [INTRINSIC_SIDE_EFFECTS] = G_INTRINSIC_W_SIDE_EFFECTS,
        [INTRINSIC_CONVERGENT] = G_INTRINSIC_CONVERGENT,
        [INTRINSIC_SIDE_EFFECTS | INTRINSIC_CONVERGENT] = G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS};
    uint32_t properties = amdgpu_target.intrinsics[intrinsic].properties;
    return (Sample){opcodes[properties & (INTRINSIC_SIDE_EFFECTS | INTRINSIC_CONVERGENT)],
                    .intrinsic = intrinsic};
}

Type sample_main_type(const Sample *sample)
{
    return sample->types[family_of(sample->opcode).main_index];
}

const char *sample_constant(const Sample *sample)
{
    return family_of(sample->opcode).constant;
}

static MemoryQuery memory_of(const Sample *sample)
{
    Opcode opcode = sample->opcode;
    bool is_atomic = sample->is_atomic || opcode_is(opcode, OPCODE_ATOMIC);
    if (!opcode_is(opcode, OPCODE_ATOMIC) && !opcode_is_plain_access(opcode))
        return (MemoryQuery){0};
    Type type = sample->memory_type;
    if (!type_is_valid(type))
        type = derive(opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD ? NARROWER : SAME,
                      sample->types[0]);
    return (MemoryQuery){type, sample->align ? sample->align : pow2_ceil(type_bytes(type)),
                         is_atomic ? ORDERING_SEQ_CST : ORDERING_NOT_ATOMIC};
}

Query sample_query(const Sample *sample)
{
    Query query = {sample->opcode, sample->intrinsic, .memory = memory_of(sample)};
    memcpy(query.types, sample->types, sizeof query.types);
    return query;
}

Text sample_name(const Sample *sample)
{
    return rule_root_name(&amdgpu_target, sample->opcode, sample->intrinsic);
}

void put_sample_types(Buffer *out, const Sample *sample)
{
    Query query = sample_query(sample);
    put_string(out, sample->is_uniform ? "uniform " : "");
    put_query_types(out, &query);
}
