// Images and rays. An opcode's name says how many dwords its data and its address have, and how the
// address is encoded, so it is spelt out here and looked up in the instruction table.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/machine.h"

#include <ctype.h>

enum { REPORTS_FAULT = 1, WARNS_OF_LOD = 2 };
enum { MAX_ADDRESS_REGS = 12, MAX_IMAGE_ARGUMENTS = 32 };

// In the order of the `dim` field.
static const char *const dimensions[] = {"1d",      "2d",      "3d",     "cube",
                                         "1darray", "2darray", "2dmsaa", "2darraymsaa"};

typedef struct {
    const Instr *instr;
    Text operation; // as in `sample.c.lz`
    unsigned dimension;
    bool has_sampler;
    bool is_atomic;
    bool is_d16;
    Reg result; // NO_REG where none is wanted
    Reg data;
    unsigned data_dwords;
    int64_t channels;
    RegList address;
    unsigned address_dwords;
    unsigned descriptor; // the index of that operand
    int64_t status;
    int64_t policy;
    int64_t flags;
} Image;

typedef struct {
    Argument items[MAX_IMAGE_ARGUMENTS];
    unsigned count;
} Arguments;

static unsigned dwords_of(const Function *function, Reg reg)
{
    return (reg_bits(function, reg) + 31) / 32;
}

static bool read_name(Image *image, Text name)
{
    if (!text_consume(&name, "llvm.amdgcn.image."))
        return false;
    for (Text rest = name; rest.size;) {
        Text word = text_split(&rest, '.');
        for (image->dimension = 0; image->dimension < COUNT_OF(dimensions); image->dimension++) {
            if (text_is(word, dimensions[image->dimension])) {
                image->operation = text_between(name.data, word.data - 1);
                return true;
            }
        }
    }
    return false;
}

// The generic instruction has the intrinsic's operands, and then the legalizer's flags.
static bool read_operands(Image *image, unsigned at)
{
    const Instr *instr = image->instr;
    unsigned tail = image->has_sampler ? 6 : 4;
    if (instr->operand_count < at + 2 + tail)
        return false;
    image->descriptor = instr->operand_count - tail;
    for (unsigned i = image->descriptor; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) != (i <= image->descriptor + image->has_sampler))
            return false;
    if (operand_is_reg(&instr->operands[at]))
        image->data = instr_reg(instr, at++);
    if (!image->is_atomic)
        image->channels = instr_imm(instr, at++);
    for (; at < image->descriptor; at++) {
        if (!operand_is_reg(&instr->operands[at]))
            return false;
        if (!reg_is_valid(instr_reg(instr, at)))
            continue;
        VEC_PUSH(instr->function->arena, &image->address, instr_reg(instr, at));
        image->address_dwords += dwords_of(instr->function, instr_reg(instr, at));
    }
    image->status = instr_imm(instr, instr->operand_count - 3);
    image->policy = instr_imm(instr, instr->operand_count - 2);
    image->flags = instr_imm(instr, instr->operand_count - 1);
    return image->address.count > 0 && image->address.count <= MAX_ADDRESS_REGS;
}

static void measure_data(const Selector *s, Image *image)
{
    if (reg_is_valid(image->data)) {
        image->data_dwords = dwords_of(s->function, image->data);
        if (image->is_atomic)
            image->channels = (int64_t)low_bits_mask(MIN(image->data_dwords, 4U));
    } else {
        bool gathers =
            text_starts_with(image->operation, "gather4") || text_is(image->operation, "msaa.load");
        unsigned count = gathers ? 4 : (unsigned)__builtin_popcountll((uint64_t)image->channels);
        bool is_packed = image->is_d16 && !selector_has(s, FEATURE_UNPACKED_D16_VMEM);
        image->data_dwords = is_packed ? (count + 1) / 2 : count;
    }
    image->data_dwords += image->status != 0;
}

static bool read_image(const Selector *s, const Instr *instr, Image *image)
{
    unsigned at = instr_result_count(instr);
    if (at > 1 || at == instr->operand_count || instr->operands[at].kind != OPERAND_INTRINSIC)
        return false;
    IntrinsicId intrinsic = instr->operands[at].intrinsic;
    *image = (Image){instr, .has_sampler = intrinsic_samples(intrinsic)};
    if (!read_name(image, text_of(amdgpu_target.intrinsics[intrinsic].name)))
        return false;
    image->is_atomic = text_starts_with(image->operation, "atomic");
    image->is_d16 = instr->opcode == G_AMDGPU_INTRIN_IMAGE_LOAD_D16 ||
                    instr->opcode == G_AMDGPU_INTRIN_IMAGE_STORE_D16;
    if (at && (!image->is_atomic || reg_is_used(s->function, instr_result(instr))))
        image->result = instr_result(instr);
    if (!read_operands(image, at + 1))
        return false;
    measure_data(s, image);
    return true;
}

static Text operation_in_opcode(const Selector *s, const Image *image)
{
    static const char *const renamed[][2] = {{"getresinfo", "get.resinfo"}, {"getlod", "get.lod"}};
    Text operation = image->operation;
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (text_is(operation, renamed[i][0]))
            operation = text_of(renamed[i][1]);
    char *upper = ARENA_ARRAY(s->function->arena, char, operation.size + 1);
    for (size_t i = 0; i < operation.size; i++)
        upper[i] = (char)(operation.data[i] == '.' ? '_' : toupper(operation.data[i]));
    return text_of(upper);
}

static const char *encoding_in_opcode(const Selector *s, bool is_separate, const char *tuple,
                                      bool is_atomic)
{
    Arena *arena = s->function->arena;
    if (selector_has(s, FEATURE_GFX12_INSTS))
        return "_gfx12";
    if (selector_has(s, FEATURE_GFX10_INSTS))
        return text_format(arena, "%s_gfx%d", is_separate ? "_nsa" : tuple,
                           selector_has(s, FEATURE_GFX11_INSTS) ? 11 : 10)
            .data;
    if (selector_has(s, FEATURE_GFX90A_INSTS))
        return "_gfx90a";
    return !is_atomic ? "" : selector_has(s, FEATURE_GFX8_INSTS) ? "_vi" : "_si";
}

static Opcode image_opcode(const Selector *s, const Image *image)
{
    Arena *arena = s->function->arena;
    bool is_g16 = (image->flags & GRADIENTS_ARE_16_BIT) && selector_has(s, FEATURE_G16);
    bool is_unwanted = image->is_atomic && !reg_is_valid(image->result);
    Text data = image->instr->opcode == G_AMDGPU_INTRIN_IMAGE_LOAD_NORET
                    ? TEXT("nortn")
                    : text_format(arena, "%sV%u", is_unwanted ? "NORTN_" : "", image->data_dwords);
    return isa_opcode_named(
        text_format(arena, "IMAGE_%s%s_%s_V%u%s", operation_in_opcode(s, image).data,
                    is_g16 ? "_G16" : "", data.data, image->address_dwords,
                    encoding_in_opcode(s, image->address.count > 1, "", image->is_atomic)));
}

static void add(Arguments *arguments, Argument argument)
{
    arguments->items[arguments->count++] = argument;
}

// Those that the opcode has no operand for are ignored.
static void add_image_flags(const Selector *s, const Image *image, Arguments *arguments)
{
    const char *dimension = dimensions[image->dimension];
    bool is_a16 = image->flags & ADDRESS_IS_16_BIT;
    bool returns = image->is_atomic && reg_is_valid(image->result);
    const struct {
        Role role;
        int64_t value;
    } flags[] = {
        {ROLE_DMASK, image->channels},
        {ROLE_DIM, image->dimension},
        {ROLE_UNORM, !image->has_sampler || instr_imm(image->instr, image->descriptor + 2)},
        {ROLE_CPOL, image->policy | (returns ? POLICY_RETURNS : 0)},
        {ROLE_R128, -(is_a16 && selector_has(s, FEATURE_R128_A16))},
        {ROLE_A16, -is_a16},
        {ROLE_TFE, (image->status & REPORTS_FAULT) != 0},
        {ROLE_LWE, (image->status & WARNS_OF_LOD) != 0},
        {ROLE_DA, -(strstr(dimension, "array") || strstr(dimension, "cube"))},
        {ROLE_D16, -image->is_d16},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        add(arguments, with_role(flags[i].role, imm(flags[i].value)));
}

// Where tuples are aligned, so must a single register of address be.
static void align_address(Selector *s, Instr *instr)
{
    const Operand *address = isa_operand(instr, ROLE_VADDR0);
    if (!selector_has(s, FEATURE_VGPR_ALIGN2) || reg_bits(s->function, address->reg) > 32)
        return;
    builder_at(&s->builder, instr);
    Reg pair = build_padded_pair(s, address->reg, CLASS_VGPR_32, CLASS_VREG_64_ALIGN2);
    instr_set_operand(instr, operand_index(address), use_part(pair, SUB_REG_SUB0).operand);
    instr_add(instr, flagged_reg_operand(pair, REG_IMPLICIT));
}

static bool is_valid_access(const Selector *s, const Image *image)
{
    int64_t policies = selector_has(s, FEATURE_CACHE_SCOPES) ? 0x1f : 0x17;
    bool reports_fault = image->status & REPORTS_FAULT;
    return !(image->status & ~(REPORTS_FAULT | WARNS_OF_LOD)) &&
           !(image->policy & ~(policies | POLICY_VOLATILE)) &&
           !(reports_fault && selector_has(s, FEATURE_GFX90A_INSTS));
}

static Instr *build_access(Selector *s, Opcode opcode, const Arguments *arguments,
                           const Instr *generic)
{
    Instr *instr = build_constrained(s, opcode, arguments->items, arguments->count);
    copy_memory_operands(instr, generic);
    return instr;
}

bool select_image(Selector *s, Instr *instr)
{
    Image image;
    if (!read_image(s, instr, &image) || !is_valid_access(s, &image))
        return false;
    Opcode opcode = image_opcode(s, &image);
    bool is_swap = text_ends_with(image.operation, "cmpswap") && reg_is_valid(image.result);
    unsigned reg_count =
        reg_is_valid(image.result) + reg_is_valid(image.data) + image.address.count;
    if (opcode == NO_OPCODE || isa_operand_index(opcode, ROLE_SRSRC) != (int)reg_count)
        return false;

    // A compare-and-swap returns as many registers as it takes, with the old value first.
    Reg result = is_swap ? new_class_reg(s, class_on_bank(s->function, image.data, BANK_VGPR))
                         : image.result;
    Arguments arguments = {0};
    if (reg_is_valid(result))
        add(&arguments, def(result));
    if (reg_is_valid(image.data))
        add(&arguments, use(image.data));
    for (unsigned i = 0; i < image.address.count; i++)
        add(&arguments, use(image.address.items[i]));
    for (unsigned i = 0; i <= image.has_sampler; i++)
        add(&arguments, use(instr_reg(instr, image.descriptor + i)));
    add_image_flags(s, &image, &arguments);
    Instr *access = build_access(s, opcode, &arguments, instr);
    if (is_swap) {
        Argument old = use_part(result, amdgpu_sub_reg_at(0, reg_bits(s->function, image.result)));
        old.operand.reg_flags = REG_KILLED;
        build_loose(s, OP_COPY, def(image.result), old);
    }
    align_address(s, access);
    return replaced(instr);
}

// The first source of the generic instruction is llc's number for the opcode.
bool select_ray_intersection(Selector *s, Instr *instr)
{
    unsigned results = instr_result_count(instr);
    bool is_plain = instr->opcode == G_AMDGPU_BVH_INTERSECT_RAY;
    if (instr->operand_count > MAX_IMAGE_ARGUMENTS || instr->operand_count < results + 3 + is_plain)
        return false;
    unsigned descriptor = instr->operand_count - 1 - is_plain;
    unsigned dwords = 0;
    Arguments arguments = {0};
    for (unsigned i = 0; i < instr->operand_count; i++) {
        if (i == results)
            continue;
        if (operand_is_reg(&instr->operands[i]) != (i <= descriptor))
            return false;
        add(&arguments, operand_argument(instr->operands[i]));
        dwords += i > results && i < descriptor ? dwords_of(s->function, instr_reg(instr, i)) : 0;
    }
    bool is_a16 = is_plain && instr_imm(instr, descriptor + 1);
    const char *kind = instr->opcode == G_AMDGPU_BVH8_INTERSECT_RAY ? "8"
                       : !is_plain                                  ? "_DUAL"
                       : dwords == (is_a16 ? 9 : 12)                ? "64"
                                                                    : "";
    Opcode opcode = isa_opcode_named(
        text_format(s->function->arena, "IMAGE_BVH%s_INTERSECT_RAY%s%s", kind, is_a16 ? "_a16" : "",
                    encoding_in_opcode(s, descriptor > results + 2, "_sa", false)));
    if (opcode == NO_OPCODE || opcode_operand_count(isa_info(opcode)) != arguments.count)
        return false;
    build_access(s, opcode, &arguments, instr);
    return replaced(instr);
}
