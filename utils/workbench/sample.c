// Sample functions.
#include "utils/workbench/sample.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

// How a type follows from the main one.
typedef enum {
    SAME,
    UNKNOWN,
    BIT,
    WORD,
    BITS,  // one for each lane
    WORDS, // likewise
    ELEMENT,
    NARROWER,
    WIDER,
    HALF,
    INTEGER,
    POINTER,
} Derivation;

// For a range of opcodes. One that is not listed has the same type at every index.
typedef struct {
    Opcode first;
    Opcode last;
    Derivation types[3];
    unsigned main_index;
    const char *constant; // the operand that is no register; empty where it depends on the types
} Family;

static const Family families[] = {
    {G_CONSTANT, G_FCONSTANT, .constant = ""},
    {G_SELECT, G_SELECT, {SAME, BIT}},
    {G_ANYEXT, G_ZEXT, {SAME, NARROWER}},
    {G_TRUNC, G_TRUNC_USAT_U, {SAME, WIDER}},
    {G_BITCAST, G_BITCAST, {SAME, UNKNOWN}},
    {G_PTRTOINT, G_PTRTOINT, {INTEGER}, 1},
    {G_INTTOPTR, G_INTTOPTR, {SAME, INTEGER}},
    {G_ADDRSPACE_CAST, G_ADDRSPACE_CAST, {SAME, UNKNOWN}},
    {G_SEXT_INREG, G_SEXT_INREG, .constant = "1"},
    {G_EXTRACT, G_EXTRACT, {HALF}, 1, "0"},
    {G_INSERT, G_INSERT, {SAME, HALF}, 0, "0"},
    {G_UNMERGE_VALUES, G_UNMERGE_VALUES, {HALF}, 1},
    {G_MERGE_VALUES, G_MERGE_VALUES, {SAME, HALF}},
    {G_BUILD_VECTOR, G_BUILD_VECTOR, {SAME, ELEMENT}},
    {G_BUILD_VECTOR_TRUNC, G_BUILD_VECTOR_TRUNC, {SAME, WORD}},
    {G_CONCAT_VECTORS, G_CONCAT_VECTORS, {SAME, HALF}},
    {G_INSERT_VECTOR_ELT, G_INSERT_VECTOR_ELT, {SAME, ELEMENT, WORD}},
    {G_EXTRACT_VECTOR_ELT, G_EXTRACT_VECTOR_ELT, {ELEMENT, SAME, WORD}, 1},
    {G_INSERT_SUBVECTOR, G_INSERT_SUBVECTOR, {SAME, HALF}, 0, "0"},
    {G_EXTRACT_SUBVECTOR, G_EXTRACT_SUBVECTOR, {HALF}, 1, "0"},
    {G_SHUFFLE_VECTOR, G_SHUFFLE_VECTOR, .constant = ""},
    {G_VECTOR_COMPRESS, G_VECTOR_COMPRESS, {SAME, BITS}},
    {G_VECREDUCE_SEQ_FADD, G_VECREDUCE_SEQ_FMUL, {ELEMENT, ELEMENT}, 2},
    {G_VECREDUCE_FADD, G_VECREDUCE_UMIN, {ELEMENT}, 1},
    {G_UADDO, G_SSUBE, {SAME, BITS}},
    {G_SMULFIX, G_UDIVFIXSAT, .constant = "1"},
    {G_SHL, G_ROTR, {SAME, WORDS}},
    {G_PTR_ADD, G_PTRMASK, {SAME, INTEGER}},
    {G_SBFX, G_UBFX, {SAME, WORDS}},
    {G_ICMP, G_ICMP, {BITS}, 1, "intpred(slt)"},
    {G_SCMP, G_UCMP, {WORDS}, 1},
    {G_FPOWI, G_FLDEXP, {SAME, WORDS}},
    {G_FFREXP, G_FFREXP, {SAME, WORDS}},
    {G_FPEXT, G_FPEXT, {SAME, NARROWER}},
    {G_FPTRUNC, G_FPTRUNC, {SAME, WIDER}},
    {G_INTRINSIC_FPTRUNC_ROUND, G_INTRINSIC_FPTRUNC_ROUND, {SAME, WIDER}, 0, "0"},
    {G_IS_FPCLASS, G_IS_FPCLASS, {BITS}, 1, "3"},
    {G_FCMP, G_FCMP, {BITS}, 1, "floatpred(olt)"},
    {G_STRICT_FLDEXP, G_STRICT_FLDEXP, {SAME, WORDS}},
    {G_LOAD, G_STORE, {SAME, POINTER}},
    {G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMIC_CMPXCHG_WITH_SUCCESS, {SAME, BIT, POINTER}},
    {G_ATOMIC_CMPXCHG, G_ATOMICRMW_USUB_SAT, {SAME, POINTER}},
    {G_DYN_STACKALLOC, G_DYN_STACKALLOC, {SAME, INTEGER}, 0, "4"},
};

static Family family_of(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (opcode >= families[i].first && opcode <= families[i].last)
            return families[i];
    return (Family){opcode, opcode};
}

bool opcode_has_sample(Opcode opcode)
{
    if (!opcode_needs_legalizing(opcode))
        return false;
    const OpcodeInfo *info = &shared_opcodes[opcode];
    bool is_control = info->properties & (OPCODE_PHI | OPCODE_BRANCH);
    return !is_control && (opcode < G_MEMCPY || opcode > G_BZERO) && opcode_type_count(info) > 0 &&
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
        [HALF] = type_is_vector(main)
                     ? vector_type(type_lanes(main) % 2 ? 1 : type_lanes(main) / 2, main)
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

typedef struct {
    const Sample *sample;
    Buffer code;
    Buffer live_ins;
    unsigned reg_count;
    unsigned vgpr_count;
} Writer;

static bool fills_vgprs(unsigned bits)
{
    return bits % 32 == 0 && (bits <= 384 || bits == 512 || bits == 1024);
}

// The type in which a value travels in VGPRs; NO_TYPE if there is none.
static Type carrier_of(Type type)
{
    if (type_is_scalable(type))
        return NO_TYPE;
    // The legalizer cannot take a register apart into lanes smaller than its halves.
    if (fills_vgprs(type_bits(type)) && type_element_bits(type) >= 16)
        return type;
    Type wider = type_with_element_bits(type, (unsigned)round_up(type_element_bits(type), 32));
    return fills_vgprs(type_bits(wider)) ? wider : NO_TYPE;
}

static unsigned put_new_reg(Writer *writer, Type type)
{
    put_format(&writer->code, "%%%u:_(", writer->reg_count);
    put_type(&writer->code, type);
    put_char(&writer->code, ')');
    return writer->reg_count++;
}

static unsigned put_definition(Writer *writer, Type type, const char *opcode)
{
    put_string(&writer->code, "    ");
    unsigned reg = put_new_reg(writer, type);
    put_format(&writer->code, " = %s", opcode);
    return reg;
}

static void put_vgprs(Buffer *out, unsigned first, Type type)
{
    put_char(out, '$');
    amdgpu_put_reg_name(out, amdgpu_vgprs(first, type_bits(type) / 32));
}

static unsigned put_source(Writer *writer, Type type)
{
    enum { VGPR_COUNT = 256 };
    Type carrier = carrier_of(type);
    if (!type_is_valid(carrier) || writer->vgpr_count + type_bits(carrier) / 32 > VGPR_COUNT)
        return put_definition(writer, type, "G_IMPLICIT_DEF\n");
    unsigned reg = put_definition(writer, carrier, "COPY ");
    put_vgprs(&writer->code, writer->vgpr_count, carrier);
    put_char(&writer->code, '\n');
    put_string(&writer->live_ins, writer->vgpr_count > 0 ? ", " : "    liveins: ");
    put_vgprs(&writer->live_ins, writer->vgpr_count, carrier);
    writer->vgpr_count += type_bits(carrier) / 32;
    if (type_equal(carrier, type))
        return reg;
    put_definition(writer, type, "G_TRUNC");
    put_format(&writer->code, " %%%u\n", reg);
    return reg + 1;
}

static void put_sink(Writer *writer, unsigned reg, Type type)
{
    Type carrier = carrier_of(type);
    if (!type_is_valid(carrier) || writer->vgpr_count >= 128) {
        put_format(&writer->code, "    S_NOP 0, implicit %%%u\n", reg);
        return;
    }
    if (!type_equal(carrier, type)) {
        unsigned wide = put_definition(writer, carrier, "G_ANYEXT");
        put_format(&writer->code, " %%%u\n", reg);
        reg = wide;
    }
    put_string(&writer->code, "    ");
    put_vgprs(&writer->code, writer->vgpr_count, carrier);
    put_format(&writer->code, " = COPY %%%u\n", reg);
    writer->vgpr_count += type_bits(carrier) / 32;
}

static void put_constant(Buffer *out, const Sample *sample)
{
    unsigned bits = type_element_bits(sample->types[0]);
    if (sample->opcode == G_CONSTANT) {
        put_format(out, "i%u 1", bits);
    } else if (sample->opcode == G_FCONSTANT) {
        put_format(out, "%s 1.0", bits == 16 ? "half" : bits == 32 ? "float" : "double");
    } else if (sample->opcode == G_SHUFFLE_VECTOR) { // interleaves the sources
        unsigned lanes = type_lanes(sample->types[1]);
        for (unsigned i = 0; i < type_lanes(sample->types[0]); i++)
            put_format(out, "%s%u", i > 0 ? ", " : "shufflemask(", i / 2 % lanes + i % 2 * lanes);
        put_char(out, ')');
    } else {
        put_string(out, family_of(sample->opcode).constant);
    }
}

static MemoryQuery memory_of(const Sample *sample)
{
    Opcode opcode = sample->opcode;
    bool is_atomic = opcode >= G_ATOMIC_CMPXCHG_WITH_SUCCESS && opcode <= G_ATOMICRMW_USUB_SAT;
    if (!is_atomic && (opcode < G_LOAD || opcode > G_STORE))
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
    Query query = {.opcode = sample->opcode, .memory = memory_of(sample)};
    memcpy(query.types, sample->types, sizeof query.types);
    return query;
}

static void put_memory(Buffer *out, const Sample *sample)
{
    Opcode opcode = sample->opcode;
    MemoryQuery memory = memory_of(sample);
    if (!type_is_valid(memory.type))
        return;
    put_format(out, " :: (%s (",
               memory.ordering     ? "load store seq_cst"
               : opcode == G_STORE ? "store"
                                   : "load");
    put_type(out, memory.type);
    put_char(out, ')');
    if (sample->align)
        put_format(out, ", align %u", sample->align);
    Type pointer = sample->types[opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS ? 2 : 1];
    put_format(out, ", addrspace %u)", type_address_space(pointer));
}

// How often the operand stands in the instruction.
static unsigned repeat_count(const Sample *sample, bool is_result)
{
    const Type *types = sample->types;
    if (sample->opcode == G_UNMERGE_VALUES)
        return is_result ? MAX(type_bits(types[1]) / type_bits(types[0]), 1) : 1;
    if (is_result || !opcode_is_variadic(&shared_opcodes[sample->opcode]))
        return 1;
    return sample->opcode == G_BUILD_VECTOR_TRUNC
               ? type_lanes(types[0])
               : MAX(type_bits(types[0]) / type_bits(types[1]), 1);
}

// Puts what defines the sources, and gathers the operands.
static void put_sources(Writer *writer, const char *letters, Buffer *operands)
{
    const Sample *sample = writer->sample;
    for (; *letters && *letters != '*'; letters++) {
        for (unsigned i = repeat_count(sample, false); i > 0; i--) {
            put_string(operands, operands->size > 0 ? ", " : " ");
            if (*letters == '_' || *letters == 'i')
                put_constant(operands, sample);
            else
                put_format(operands, "%%%u", put_source(writer, sample->types[*letters - '0']));
        }
    }
}

static void put_code(Writer *writer)
{
    const Sample *sample = writer->sample;
    const OpcodeInfo *info = &shared_opcodes[sample->opcode];
    unsigned letters = opcode_result_count(info);
    Buffer operands = {0};
    put_sources(writer, info->signature + letters + 1, &operands);

    unsigned first = writer->reg_count;
    unsigned count = letters * repeat_count(sample, true);
    put_string(&writer->code, "    ");
    for (unsigned i = 0; i < count; i++) {
        put_new_reg(writer, sample->types[info->signature[i % letters] - '0']);
        put_string(&writer->code, i + 1 < count ? ", " : " = ");
    }
    put_format(&writer->code, "%s%.*s", info->name, TEXT_ARG(buffer_text(&operands)));
    buffer_release(&operands);
    put_memory(&writer->code, sample);
    put_char(&writer->code, '\n');

    writer->vgpr_count = 0;
    for (unsigned i = 0; i < count; i++)
        put_sink(writer, first + i, sample->types[info->signature[i % letters] - '0']);
}

void put_sample(Buffer *out, const Sample *sample, Text name)
{
    Writer writer = {sample};
    put_code(&writer);
    put_format(out, "---\nname: %.*s\nbody: |\n  bb.0:\n", TEXT_ARG(name));
    put_text(out, buffer_text(&writer.live_ins));
    put_string(out, writer.live_ins.size > 0 ? "\n\n" : "");
    put_text(out, buffer_text(&writer.code));
    put_string(out, "...\n");
    buffer_release(&writer.code);
    buffer_release(&writer.live_ins);
}

const Job *sample_job(Arena *arena, const Pipeline *pipeline, const Sample *sample,
                      Diagnostics *diagnostics)
{
    Buffer text = {0};
    put_sample(&text, sample, TEXT("sample"));
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){"<sample>", buffer_keep(arena, &text)};

    const MirFile *file = mir_file_read(arena, source, &amdgpu_target, diagnostics);
    return file ? job_create(arena, pipeline, file, diagnostics) : NULL;
}
