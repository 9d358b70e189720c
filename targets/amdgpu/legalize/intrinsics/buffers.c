// The raw and struct buffer intrinsics become opcodes that all have one layout: any data, the
// descriptor, an index, a vector and a scalar offset, and immediates.
#include "legalizer/actions/operands.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"
#include "targets/amdgpu/legalize/memory/resources.h"
#include "targets/amdgpu/regbank/offsets.h"

#include <ctype.h>

typedef struct {
    Instr *instr;
    bool is_typed;     // it names its own format
    bool is_formatted; // by that, or by the descriptor's
    bool has_index;
    unsigned first; // the index of the descriptor among the operands
    Reg descriptor;
    Reg index;
    Reg offset;
    uint32_t immediate;
} BufferAccess;

// Must the value be bitcast? Selection has patterns only for the common register types.
static bool has_awkward_type(const Builder *b, Type type, Type memory_type)
{
    unsigned bits = type_bits(type);
    unsigned element = type_element_bits(type);
    bool is_vector = type_is_vector(type);
    if (bits != type_bits(memory_type))
        return bits <= 32 && is_vector;
    if (bits > 32 && bits % 32 != 0)
        return false;
    if (is_vector && element != 16 && element % 32 != 0)
        return true;
    if (module_options(b->function->module)->new_load_legality)
        return false;
    if (is_vector && type_has_pointers(type))
        return true;
    return bits > 64 && !(is_vector && (element == 32 || element == 64));
}

static Type as_registers(Type type)
{
    return type_bits(type) <= 32 ? type_as_scalar(type) : vector_type(type_bits(type) / 32, S32);
}

void retype_buffer_result(Builder *b, Instr *load, Type memory_type)
{
    Type type = instr_type(load, 0);
    if (has_buffer_resources(type))
        load_resources_as_dwords(b, load);
    else if (has_awkward_type(b, type, memory_type))
        convert_result(b, load, 0, G_BITCAST, as_registers(type));
    builder_move(b, load->block, load);
}

Reg build_stored_halves(Builder *b, Reg halves)
{
    unsigned count = type_element_count(type_of(b, halves));
    if (!builds_for(b, FEATURE_UNPACKED_D16_VMEM))
        return count == 3 ? build_padded(b, vector_type(4, S16), halves) : halves;
    Type type = type_of(b, halves);
    if (type_kind(type) >= TYPE_FLOAT)
        halves = build_bitcast(b, type_with_kind(type, TYPE_INTEGER), halves);
    RegList narrow = build_unmerge(b, I16, halves);
    RegList words = {0};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(b->arena, &words, build_anyext(b, I32, narrow.items[i]));
    return build_vector(b, vector_type(count, I32), words);
}

static Reg build_stored_value(Builder *b, const BufferAccess *access, Reg value)
{
    Type type = type_of(b, value);
    if (has_buffer_resources(type))
        return build_dwords_of_resources(b, value);
    if (has_awkward_type(b, type, access->instr->memory[0]->type))
        value = build_bitcast(b, type = as_registers(type), value);
    if (type_equal(type, S8) || type_equal(type, S16))
        return build_anyext(b, I32, value);
    bool is_halves =
        type_is_vector(type) && type_element_bits(type) == 16 && type_element_count(type) <= 4;
    return is_halves && access->is_formatted ? build_stored_halves(b, value) : value;
}

static void build_descriptor_and_index(Builder *b, BufferAccess *access)
{
    Reg descriptor = instr_reg(access->instr, access->first);
    access->descriptor = has_buffer_resources(type_of(b, descriptor))
                             ? build_dwords_of_resources(b, descriptor)
                             : descriptor;
    access->index =
        access->has_index ? instr_reg(access->instr, access->first + 1) : build_constant(b, I32, 0);
}

// What the immediate cannot take stays a multiple of its range, so that accesses can share it. A
// negative offset must stay whole.
static void build_offset(Builder *b, BufferAccess *access)
{
    Reg whole = instr_reg(access->instr, access->first + 1 + access->has_index);
    OffsetSum sum = base_and_offset(b->function, whole, builds_for(b, FEATURE_GFX1250_INSTS));
    if (type_is_pointer(type_of(b, sum.base)))
        sum.base = build_ptrtoint(b, I32, sum.base);
    access->immediate =
        sum.offset > INT32_MAX ? 0 : sum.offset & max_buffer_immediate(b->function->subtarget);
    uint32_t rest = sum.offset - access->immediate;
    if (!reg_is_valid(sum.base))
        access->offset = build_constant(b, I32, rest);
    else
        access->offset =
            rest ? build_add(b, I32, sum.base, build_constant(b, I32, rest)) : sum.base;
}

// `data` is the result, if there is one, and the values to write.
static void build_access(Builder *b, const BufferAccess *access, Opcode opcode, RegList data)
{
    const Instr *intrinsic = access->instr;
    unsigned scalar_offset = access->first + 2 + access->has_index;
    Instr *instr = build_bare(b, opcode);
    for (unsigned i = 0; i < data.count; i++)
        instr_add(instr,
                  flagged_reg_operand(data.items[i],
                                      i < opcode_result_count(instr_info(instr)) ? REG_DEF : 0));
    instr_add(instr, use_operand(access->descriptor));
    instr_add(instr, use_operand(access->index));
    instr_add(instr, use_operand(access->offset));
    instr_add(instr, use_operand(instr_reg(intrinsic, scalar_offset)));
    instr_add(instr, imm_operand(access->immediate));
    for (unsigned i = scalar_offset + 1; i < instr_explicit_count(intrinsic); i++)
        instr_add(instr, imm_operand((uint32_t)instr_imm(intrinsic, i)));
    instr_add(instr, imm_operand(access->has_index ? -1 : 0));
    instr_add_memory(instr, intrinsic->memory[0]);
}

// Spells the opcode's name, as in G_AMDGPU_BUFFER_ + LOAD + _UBYTE + _TFE.
static Opcode buffer_opcode(const Builder *b, const BufferAccess *access, const char *verb,
                            const char *kind, const char *suffix)
{
    Buffer name = {0};
    put_format(&name, "G_AMDGPU_%sBUFFER_%s%s%s", access->is_typed ? "T" : "", verb, kind, suffix);
    for (size_t i = 0; i < name.size; i++)
        name.data[i] = name.data[i] == '.' ? '_' : (char)toupper((unsigned char)name.data[i]);
    Opcode opcode = b->function->target->opcode_named(buffer_text(&name));
    buffer_release(&name);
    return opcode;
}

static const char *access_kind(const BufferAccess *access, Type type, const char *byte,
                               const char *half)
{
    unsigned bytes = type_bytes(access->instr->memory[0]->type);
    if (access->is_formatted)
        return type_element_bits(type) == 16 ? "_FORMAT_D16" : "_FORMAT";
    return bytes == 1 ? byte : bytes == 2 ? half : "";
}

static Outcome lower_store(Builder *b, BufferAccess *access)
{
    Reg value = intrinsic_argument(access->instr, 0);
    const char *kind = access_kind(access, type_of(b, value), "_BYTE", "_SHORT");
    value = build_stored_value(b, access, value);
    build_descriptor_and_index(b, access);
    build_offset(b, access);
    build_access(b, access, buffer_opcode(b, access, "STORE", kind, ""), REGS(value));
    return OUTCOME_REPLACED;
}

// The status of a load that may fail follows its value, in a word of its own.
static void build_load_with_status(Builder *b, const BufferAccess *access, Opcode opcode)
{
    Reg result = instr_result(access->instr);
    unsigned bits = type_bits(type_of(b, result));
    unsigned count = (unsigned)divide_ceil(bits, 32);
    Reg loaded = new_reg(b, vector_type(count + 1, I32));
    build_access(b, access, opcode, REGS(loaded));
    RegList words = {0};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(b->arena, &words, bits == 32 ? result : new_reg(b, I32));
    VEC_PUSH(b->arena, &words, instr_reg(access->instr, 1));
    build_unmerge_into(b, words, loaded);
    if (bits < 32)
        build_trunc(b, result, words.items[0]);
    else if (bits > 32)
        build_merge(b, result, reg_list_slice(words, 0, count));
}

static void build_plain_load(Builder *b, const BufferAccess *access, Opcode opcode)
{
    Reg result = instr_result(access->instr);
    Type type = type_of(b, result);
    bool is_d16 = access->is_formatted && type_element_bits(type) == 16;
    bool is_unpacked = is_d16 && type_is_vector(type) && builds_for(b, FEATURE_UNPACKED_D16_VMEM);
    if (type_bits(type) >= 32 && !is_unpacked) {
        build_access(b, access, opcode, REGS(result));
        return;
    }
    Reg loaded = new_reg(b, is_unpacked ? type_resized(type, 32) : type_with_element(type, I32));
    build_access(b, access, opcode, REGS(loaded));
    builder_move_after(b, access->instr);
    if (!is_unpacked) {
        build_trunc(b, result, loaded);
        return;
    }
    RegList words = build_unmerge(b, I32, loaded);
    RegList halves = {0};
    for (unsigned i = 0; i < words.count; i++)
        VEC_PUSH(b->arena, &halves, build_trunc(b, S16, words.items[i]));
    build_merge(b, result, halves);
}

static Outcome lower_load(Builder *b, BufferAccess *access)
{
    Instr *instr = access->instr;
    bool has_status = instr_result_count(instr) == 2;
    build_descriptor_and_index(b, access);
    retype_buffer_result(b, instr, instr->memory[0]->type);
    build_offset(b, access);
    const char *kind = access_kind(access, instr_type(instr, 0), "_UBYTE", "_USHORT");
    Opcode opcode = buffer_opcode(b, access, "LOAD", kind, has_status ? "_TFE" : "");
    if (opcode == NO_OPCODE)
        return OUTCOME_UNABLE;
    if (has_status)
        build_load_with_status(b, access, opcode);
    else
        build_plain_load(b, access, opcode);
    return OUTCOME_REPLACED;
}

static Outcome lower_atomic(Builder *b, BufferAccess *access, const char *operation)
{
    const Instr *instr = access->instr;
    Opcode opcode = buffer_opcode(b, access, operation, "", "");
    if (opcode == NO_OPCODE)
        return OUTCOME_UNABLE;
    build_descriptor_and_index(b, access);
    build_offset(b, access);
    RegList data =
        REGS(instr_result(instr), intrinsic_argument(instr, 0), intrinsic_argument(instr, 1));
    build_access(b, access, opcode, reg_list_slice(data, 0, access->first - 1));
    return OUTCOME_REPLACED;
}

// `data` is the shape up to the descriptor.
static bool has_access_shape(BufferAccess *access, const char *data)
{
    Text shape = text_format(access->instr->function->arena, "%sr%s44%si", data,
                             access->has_index ? "4" : "", access->is_typed ? "i" : "");
    access->first = (unsigned)strlen(data);
    return intrinsic_has_shape(access->instr, shape.data) && access->instr->memory_count > 0;
}

Outcome lower_buffer_access(Builder *b, Instr *instr)
{
    BufferAccess access = {instr, intrinsic_name_has(instr, ".tbuffer."),
                           intrinsic_name_has(instr, ".tbuffer.") ||
                               intrinsic_name_has(instr, ".format"),
                           intrinsic_name_has(instr, ".struct.")};
    const char *atomic = strstr(intrinsic_name(instr), "buffer.atomic.");
    if (atomic) {
        const char *data = intrinsic_name_has(instr, ".cmpswap") ? "r=rr" : "r=r";
        return has_access_shape(&access, data)
                   ? lower_atomic(b, &access, atomic + strlen("buffer."))
                   : OUTCOME_UNABLE;
    }
    if (intrinsic_name_has(instr, ".store"))
        return has_access_shape(&access, "=r") ? lower_store(b, &access) : OUTCOME_UNABLE;
    return has_access_shape(&access, "r=") || has_access_shape(&access, "r4=")
               ? lower_load(b, &access)
               : OUTCOME_UNABLE;
}
