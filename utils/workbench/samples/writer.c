// Writes a sample as a function.
#include "mir/core/type_spelling.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/samples/sample.h"
#include "utils/workbench/samples/type_filters.h"

enum { VGPR_COUNT = 256, SGPR_COUNT = 96 };

typedef struct {
    const Sample *sample;
    Buffer code;
    Buffer live_ins;
    unsigned reg_count;
    unsigned vgpr_count;
    unsigned sgpr_count;
} Writer;

// The type in which a value travels in VGPRs; NO_TYPE if there is none.
static Type carrier_of(Type type)
{
    if (type_is_scalable(type))
        return NO_TYPE;
    // The legalizer cannot take a register apart into elements smaller than its halves.
    if (fills_registers(type_bits(type)) && type_element_bits(type) >= 16)
        return type;
    Type wider = type_with_element_bits(type, (unsigned)round_up(type_element_bits(type), 32));
    return fills_registers(type_bits(wider)) ? wider : NO_TYPE;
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

static void put_physical(Buffer *out, Reg reg)
{
    put_char(out, '$');
    amdgpu_put_reg_name(out, reg);
}

// NO_REG where none are left. Tuples of SGPRs are aligned.
static Reg take_registers(Writer *writer, bool is_scalar, Type type)
{
    unsigned count = type_bits(type) / 32;
    unsigned *next = is_scalar ? &writer->sgpr_count : &writer->vgpr_count;
    unsigned first = is_scalar ? (unsigned)round_up(*next, MIN(pow2_ceil(count), 4)) : *next;
    if (first + count > (is_scalar ? SGPR_COUNT : VGPR_COUNT))
        return NO_REG;
    *next = first + count;
    return amdgpu_regs(is_scalar ? FILE_SGPR : FILE_VGPR, first, count);
}

static unsigned put_source(Writer *writer, Type type)
{
    Type carrier = carrier_of(type);
    Reg physical = type_is_valid(carrier)
                       ? take_registers(writer, writer->sample->is_uniform, carrier)
                       : NO_REG;
    if (!reg_is_valid(physical))
        return put_definition(writer, type, "G_IMPLICIT_DEF\n");
    unsigned reg = put_definition(writer, carrier, "COPY ");
    put_physical(&writer->code, physical);
    put_char(&writer->code, '\n');
    put_string(&writer->live_ins, writer->live_ins.size > 0 ? ", " : "    liveins: ");
    put_physical(&writer->live_ins, physical);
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
    put_physical(&writer->code, take_registers(writer, false, carrier));
    put_format(&writer->code, " = COPY %%%u\n", reg);
}

static void put_constant(Buffer *out, const Sample *sample)
{
    unsigned bits = type_element_bits(sample->types[0]);
    if (sample->opcode == G_CONSTANT) {
        put_format(out, "i%u 1", bits);
    } else if (sample->opcode == G_FCONSTANT) {
        put_format(out, "%s 1.0", bits == 16 ? "half" : bits == 32 ? "float" : "double");
    } else if (sample->opcode == G_SHUFFLE_VECTOR) { // interleaves the sources
        unsigned count = type_element_count(sample->types[1]);
        for (unsigned i = 0; i < type_element_count(sample->types[0]); i++)
            put_format(out, "%s%u", i > 0 ? ", " : "shufflemask(", i / 2 % count + i % 2 * count);
        put_char(out, ')');
    } else {
        put_string(out, sample_constant(sample));
    }
}

static void put_memory(Buffer *out, const Sample *sample)
{
    Opcode opcode = sample->opcode;
    MemoryQuery memory = sample_query(sample).memory;
    if (!type_is_valid(memory.type))
        return;
    put_format(out, " :: (%s%s (",
               opcode_is(opcode, OPCODE_ATOMIC) ? "load store"
               : opcode == G_STORE              ? "store"
                                                : "load",
               memory.ordering ? " seq_cst" : "");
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
               ? type_element_count(types[0])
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

Type shape_type(const Sample *sample, Text word)
{
    return text_is(word, "T") ? sample->types[0] : type_from_spelling(&amdgpu_target, word);
}

static void put_intrinsic_code(Writer *writer)
{
    const Sample *sample = writer->sample;
    Text arguments = text_of(sample->shape);
    Text results = text_split(&arguments, '=');
    Buffer operands = {0};
    while (arguments.size > 0) {
        Text word = text_split(&arguments, ',');
        if (type_is_valid(shape_type(sample, word)))
            put_format(&operands, ", %%%u", put_source(writer, shape_type(sample, word)));
        else
            put_format(&operands, ", %.*s", TEXT_ARG(word));
    }

    unsigned reg = writer->reg_count;
    put_string(&writer->code, "    ");
    for (Text rest = results; rest.size > 0;) {
        put_new_reg(writer, shape_type(sample, text_split(&rest, ',')));
        put_string(&writer->code, rest.size > 0 ? ", " : " = ");
    }
    put_format(&writer->code, "%s intrinsic(@%.*s)%.*s\n", shared_opcodes[sample->opcode].name,
               TEXT_ARG(sample_name(sample)), TEXT_ARG(buffer_text(&operands)));
    buffer_release(&operands);
    writer->vgpr_count = 0;
    while (results.size > 0)
        put_sink(writer, reg++, shape_type(sample, text_split(&results, ',')));
}

void put_sample(Buffer *out, const Sample *sample, Text name)
{
    Writer writer = {sample};
    (sample->intrinsic ? put_intrinsic_code : put_code)(&writer);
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
