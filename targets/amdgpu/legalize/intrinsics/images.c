// Image intrinsics keep their operands, but get their address and their data in whole registers.
// Operands that were packed into an earlier one become $noreg.
#include "mir/support/bits.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/legalize/abi/abi.h"

// The numbers are indices of operands. An address has extras, such as an offset or a bias, then
// any gradients, and then the coordinates.
typedef struct {
    Instr *instr;
    bool is_store;
    bool is_atomic;
    bool has_sampler;
    unsigned extras;
    unsigned gradients;
    unsigned coordinates;
    unsigned descriptor;
    unsigned flags;
} Image;

static unsigned gradient_count(const Instr *instr)
{
    if (!intrinsic_name_has(instr, ".d.") && !intrinsic_name_has(instr, ".cd."))
        return 0;
    return intrinsic_name_has(instr, ".1d") ? 2 : intrinsic_name_has(instr, ".3d") ? 6 : 4;
}

static bool has_address_types(const Image *image)
{
    for (unsigned i = image->extras; i < image->descriptor; i++) {
        Type type = instr_type(image->instr, i);
        unsigned model = i < image->gradients     ? i
                         : i < image->coordinates ? image->gradients
                                                  : image->coordinates;
        if ((!type_equal(type, S16) && !type_equal(type, S32)) ||
            !type_equal(type, instr_type(image->instr, model)))
            return false;
    }
    return true;
}

static bool read_image(Instr *instr, Image *image)
{
    *image =
        (Image){instr, intrinsic_name_has(instr, ".store"), intrinsic_name_has(instr, ".atomic"),
                intrinsic_samples(instr_intrinsic(instr))};
    const char *start = image->is_store                         ? "=ri*"
                        : intrinsic_name_has(instr, ".cmpswap") ? "r=rr*"
                        : image->is_atomic                      ? "r=r*"
                        : intrinsic_name_has(instr, ".nortn")   ? "=i*"
                        : instr_result_count(instr) == 2        ? "r4=i*"
                                                                : "r=i*";
    unsigned tail = image->has_sampler ? 5 : 3;
    image->extras = (unsigned)strlen(start) - 1;
    image->gradients = image->extras + intrinsic_name_has(instr, ".o.") +
                       intrinsic_name_has(instr, ".b.") + intrinsic_name_has(instr, ".c.");
    image->coordinates = image->gradients + gradient_count(instr);
    if (!intrinsic_has_shape(instr, start) ||
        instr_explicit_count(instr) <= image->coordinates + tail)
        return false;
    image->descriptor = instr_explicit_count(instr) - tail;
    return has_address_types(image);
}

// Does the operand start a register that the next one cannot share? Each direction's gradients
// start a register of their own.
static bool stands_alone(const Image *image, unsigned index)
{
    unsigned direction = (image->coordinates - image->gradients) / 2;
    return index < image->gradients || index + 1 == image->descriptor ||
           index + 1 == image->gradients + direction || index + 1 == image->coordinates;
}

static RegList build_address_words(Builder *b, const Image *image)
{
    RegList words = {0};
    for (unsigned i = image->extras; i < image->descriptor; i++) {
        Reg part = instr_reg(image->instr, i);
        if (type_equal(type_of(b, part), S16)) {
            Type half = type_of(b, part);
            Reg next = stands_alone(image, i) ? build_undef(b, half) : instr_reg(image->instr, ++i);
            part = build_vector(b, vector_type(2, half), REGS(part, next));
        } else if (image->flags) {
            part = build_bitcast(b, vector_type(2, I16), part);
        }
        VEC_PUSH(b->arena, &words, part);
    }
    return words;
}

// How many registers of an address of `count` the NSA encoding can name one by one.
static unsigned separate_registers(const Builder *b, const Image *image, unsigned count)
{
    bool is_gfx12 = builds_for(b, FEATURE_GFX12_INSTS);
    bool is_partial = builds_for(b, FEATURE_PARTIAL_NSA_ENCODING);
    unsigned most = is_gfx12 && image->has_sampler                        ? 4
                    : !is_partial && builds_for(b, FEATURE_GFX10_3_INSTS) ? 13
                                                                          : 5;
    Text text;
    uint64_t least = 2;
    if (!is_gfx12 && ir_attribute(b->function->ir, "amdgpu-nsa-threshold", &text))
        text_to_unsigned(text, &least);
    if (!builds_for(b, FEATURE_NSA_ENCODING) || count < least || (count > most && !is_partial))
        return 1;
    return MIN(count, most);
}

// The last of the separate registers is a tuple of all that remain.
static void build_address(Builder *b, const Image *image)
{
    RegList words = build_address_words(b, image);
    unsigned count = separate_registers(b, image, words.count);
    if (words.count > count) {
        RegList rest = reg_list_slice(words, count - 1, words.count - count + 1);
        Type word = type_is_vector(type_of(b, rest.items[0])) ? vector_type(2, F16) : I32;
        for (unsigned i = 0; i < rest.count; i++)
            if (type_is_same(type_of(b, rest.items[i]), F32))
                rest.items[i] = build_bitcast(b, I32, rest.items[i]);
        words.items[count - 1] =
            build_merge(b, vector_type(rest.count * type_element_count(word), word), rest);
    }
    for (unsigned i = 0; image->extras + i < image->descriptor; i++)
        instr_set_reg(image->instr, image->extras + i, i < count ? words.items[i] : NO_REG);
}

static RegList build_filled(Builder *b, RegList parts, unsigned count)
{
    RegList filled = reg_list_slice(parts, 0, parts.count);
    Reg undefined = parts.count < count ? build_undef(b, type_of(b, parts.items[0])) : NO_REG;
    while (filled.count < count)
        VEC_PUSH(b->arena, &filled, undefined);
    return filled;
}

// Some processors pack the halves, but still read a register for each.
static Reg build_overlong_halves(Builder *b, Reg halves)
{
    unsigned count = type_element_count(type_of(b, halves));
    Type words = vector_type(count, I32);
    if (count == 3) {
        RegList parts = build_filled(b, build_unmerge(b, I16, halves), 6);
        return build_bitcast(b, words, build_vector(b, vector_type(6, I16), parts));
    }
    Reg packed = build_bitcast(b, vector_type(count / 2, I32), halves);
    RegList parts = count == 2 ? REGS(packed) : build_unmerge(b, I32, packed);
    return build_vector(b, words, build_filled(b, parts, count));
}

static void pack_stored_halves(Builder *b, Instr *store)
{
    Reg halves = instr_reg(store, 1);
    bool is_overlong =
        builds_for(b, FEATURE_IMAGE_STORE_D16_BUG) && !builds_for(b, FEATURE_UNPACKED_D16_VMEM);
    instr_set_reg(store, 1,
                  is_overlong ? build_overlong_halves(b, halves) : build_stored_halves(b, halves));
}

// `words` are s32 or <2 x s16>, as loaded, and channels that were not loaded stay undefined.
static void build_loaded_vector(Builder *b, Reg result, Reg loaded, RegList words, bool has_status)
{
    Type type = type_of(b, result);
    bool is_d16 = type_element_bits(type) == 16;
    bool is_packed = is_d16 && !builds_for(b, FEATURE_UNPACKED_D16_VMEM);
    for (unsigned i = 0; is_d16 && i < words.count; i++) {
        if (!is_packed)
            words.items[i] = build_trunc(b, I16, words.items[i]);
        else if (has_status)
            words.items[i] = build_bitcast(b, V2S16, words.items[i]);
    }
    if (!is_packed || type_element_count(type) != 3) {
        build_merge(
            b, result,
            build_filled(b, words,
                         is_packed ? type_element_count(type) / 2 : type_element_count(type)));
        return;
    }
    if (has_status)
        loaded = words.count == 1 ? words.items[0] : build_merge(b, vector_type(4, I16), words);
    if (words.count == 2)
        build_first_elements(b, result, loaded);
    else
        build_padded(b, result, loaded);
}

// The instruction writes a register for each channel that it loads, or each two, and then one for
// any status.
static void convert_loaded(Builder *b, Instr *load, unsigned channels)
{
    Reg result = instr_result(load);
    Type type = type_of(b, result);
    bool has_status = instr_result_count(load) == 2;
    bool is_packed = type_element_bits(type) == 16 && !builds_for(b, FEATURE_UNPACKED_D16_VMEM);
    unsigned count = is_packed ? (channels + 1) / 2 : channels;
    Type word = has_status                      ? I32
                : is_packed                     ? vector_type(2, type)
                : type_element_bits(type) == 16 ? I32
                                                : type_element(type);
    Type loaded_type = vector_type((count + has_status) * type_element_count(word), word);
    if (!has_status && (type_equal(loaded_type, type) || !type_is_vector(type)))
        return;

    builder_move_after(b, load);
    Reg loaded = new_reg(b, loaded_type);
    instr_set_reg(load, 0, loaded);
    RegList words = {0};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(b->arena, &words,
                 type_equal(type, S32)     ? result
                 : count + has_status == 1 ? loaded
                                           : new_reg(b, word));
    if (has_status) {
        VEC_PUSH(b->arena, &words, instr_reg(load, 1));
        instr_remove_operand(load, 1);
    }
    if (words.count > 1)
        build_unmerge_into(b, words, loaded);
    words.count = count;
    if (type_equal(type, S16))
        build_trunc(b, result, words.items[0]);
    else if (type_equal(type, V2S16) && is_packed)
        build_bitcast(b, result, words.items[0]);
    else if (type_is_vector(type))
        build_loaded_vector(b, result, loaded, words, has_status);
}

static bool read_address_flags(const Builder *b, Image *image)
{
    bool has_gradients = image->coordinates > image->gradients;
    bool a16 = type_equal(instr_type(image->instr, image->coordinates), S16);
    bool g16 = type_equal(instr_type(image->instr, image->gradients), S16) &&
               (has_gradients || !builds_for(b, FEATURE_G16));
    image->flags = (a16 ? ADDRESS_IS_16_BIT : 0U) | (g16 ? GRADIENTS_ARE_16_BIT : 0U);
    return (a16 == g16 || !has_gradients || builds_for(b, FEATURE_G16)) &&
           (!a16 || builds_for(b, FEATURE_A16) || builds_for(b, FEATURE_R128_A16));
}

static void convert_operands(Builder *b, const Image *image, Type data)
{
    Instr *instr = image->instr;
    bool is_d16 = type_element_bits(data) == 16 && !image->is_atomic;
    if (image->is_store)
        instr_set_opcode(instr,
                         is_d16 ? G_AMDGPU_INTRIN_IMAGE_STORE_D16 : G_AMDGPU_INTRIN_IMAGE_STORE);
    else if (!type_is_valid(data))
        instr_set_opcode(instr, G_AMDGPU_INTRIN_IMAGE_LOAD_NORET);
    else
        instr_set_opcode(instr,
                         is_d16 ? G_AMDGPU_INTRIN_IMAGE_LOAD_D16 : G_AMDGPU_INTRIN_IMAGE_LOAD);
    if (image->is_atomic && image->extras == 4) {
        instr_set_reg(
            instr, 2,
            build_vector(b, vector_type(2, data), REGS(instr_reg(instr, 2), instr_reg(instr, 3))));
        instr_set_reg(instr, 3, NO_REG);
    }
    build_address(b, image);
    instr_add(instr, imm_operand(image->flags));
    if (image->is_store && is_d16 && type_is_vector(data))
        pack_stored_halves(b, instr);
}

static bool is_image_data(const Image *image, Type data)
{
    unsigned element = type_element_bits(data);
    if (image->is_atomic)
        return !type_is_vector(data) || intrinsic_name_has(image->instr, ".pk.add.");
    return !type_is_valid(data) ||
           ((element == 16 || element == 32) && type_element_count(data) <= MAX_CHANNELS);
}

static Outcome lower_image_load(Builder *b, Image *image, Type data)
{
    Instr *instr = image->instr;
    bool has_status = instr_result_count(instr) == 2;
    uint64_t mask = (uint64_t)instr_imm(instr, image->extras - 1);
    bool gathers =
        intrinsic_name_has(instr, ".gather4") || intrinsic_name_has(instr, "image.msaa.load.2");
    unsigned channels = gathers ? MAX_CHANNELS : (unsigned)__builtin_popcountll(mask);
    if (channels == 0 && !has_status) {
        build_undef(b, instr_result(instr));
        return OUTCOME_REPLACED;
    }
    if (channels > type_element_count(data) || !read_address_flags(b, image))
        return OUTCOME_UNABLE;
    // There is no status without a channel.
    if (mask == 0 && has_status) {
        instr_set_operand(instr, image->extras - 1, imm_operand(1));
        channels = 1;
    }
    convert_operands(b, image, data);
    convert_loaded(b, instr, channels);
    return OUTCOME_SETTLED;
}

Outcome lower_image_access(Builder *b, Instr *instr)
{
    Image image;
    if (!read_image(instr, &image))
        return OUTCOME_UNABLE;
    Type data = instr_type(instr, image.is_store ? 1 : 0);
    if (!is_image_data(&image, data))
        return OUTCOME_UNABLE;
    if (instr_result_count(instr) > 0 && !image.is_atomic)
        return lower_image_load(b, &image, data);
    if (!read_address_flags(b, &image))
        return OUTCOME_UNABLE;
    convert_operands(b, &image, data);
    return OUTCOME_SETTLED;
}
