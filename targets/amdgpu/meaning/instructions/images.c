// Images are not modelled. A load is an unknown function of its operands, and a store or an atomic
// operation is an event. Intrinsic, generic opcode and instruction are first brought into one form.
#include "targets/amdgpu/meaning/instructions/instructions.h"

#include <ctype.h>

typedef struct {
    const char *name;
    unsigned coordinates;
    unsigned gradients;
    bool is_array;
} Dimension;

// In the order of the `dim` operand.
static const Dimension dimensions[] = {{"1d", 1, 2},
                                       {"2d", 2, 4},
                                       {"3d", 3, 6},
                                       {"cube", 3, 4, true},
                                       {"1darray", 2, 2, true},
                                       {"2darray", 3, 4, true},
                                       {"2dmsaa", 3, 4},
                                       {"2darraymsaa", 4, 4, true}};

typedef struct {
    Machine *machine;
    const Instr *instr;
    Text name;
    const Dimension *dimension;
    bool a16;
    bool g16;
    bool d16;
    bool unorm;
    bool has_status;
    int64_t dmask;
    TermList address; // a part each, or else whole registers
    bool is_packed;   // it has whole registers
    TermList descriptors;
    Term data;
} Image;

static const Dimension *dimension_named(Text name)
{
    for (size_t i = 0; i < COUNT_OF(dimensions); i++)
        if (has_word(name, dimensions[i].name))
            return &dimensions[i];
    return NULL;
}

// A hash of the operation's name, without the words that say how its operands look.
static uint64_t operation_of(Text name)
{
    uint64_t hash = 1;
    text_consume(&name, "amdgcn.");
    while (name.size > 0) {
        Text word = text_split(&name, text_contains(name, ".") ? '.' : '_');
        if (dimension_named(word) || has_word(word, "nortn") || has_word(word, "G16") ||
            has_word(word, "flt") ||
            (word.size > 1 && word.data[0] == 'V' && is_digit(word.data[1])))
            continue;
        for (size_t i = has_word(word, "fmin") || has_word(word, "fmax"); i < word.size; i++)
            hash = hash_mix(hash, (uint64_t)tolower((unsigned char)word.data[i]));
    }
    return hash;
}

static unsigned gradient_count(const Image *image)
{
    return has_word(image->name, "d") || has_word(image->name, "cd") ? image->dimension->gradients
                                                                     : 0;
}

static unsigned coordinate_count(const Image *image)
{
    Text name = image->name;
    return has_word(name, "getresinfo") || has_word(name, "RESINFO")
               ? 1
               : image->dimension->coordinates +
                     (has_word(name, "l") || has_word(name, "cl") || has_word(name, "mip"));
}

// Where each part of the address lies in the registers. A group of parts starts a register.
typedef struct {
    unsigned lows[16];
    unsigned sizes[16];
    unsigned count;
    unsigned words;
} Layout;

static void add_group(Layout *layout, unsigned count, bool has_halves)
{
    unsigned bits = has_halves ? 16 : 32;
    for (unsigned i = 0; i < count; i++, layout->count++) {
        layout->lows[layout->count] = 32 * layout->words + i * bits;
        layout->sizes[layout->count] = bits;
    }
    layout->words += (unsigned)divide_ceil((uint64_t)count * bits, 32);
}

static Layout layout_of(const Image *image)
{
    Layout layout = {0};
    add_group(&layout, has_word(image->name, "o"), false);
    add_group(&layout, has_word(image->name, "b"), image->a16);
    add_group(&layout, has_word(image->name, "c"), false);
    add_group(&layout, gradient_count(image) / 2, image->g16);
    add_group(&layout, gradient_count(image) / 2, image->g16);
    add_group(&layout, coordinate_count(image), image->a16);
    return layout;
}

static void push_operand(Image *image, TermList *list, const Operand *operand)
{
    if (!operand || (operand_is_reg(operand) && !reg_is_valid(operand->reg)))
        return;
    Term x = settled(image->machine, operand_value(image->machine, operand));
    VEC_PUSH(image->machine->arena, list, x);
}

static bool read_generic(Image *image)
{
    Machine *machine = image->machine;
    const Instr *instr = image->instr;
    TermList data = {0};
    unsigned next = 0;
    bool is_atomic = has_word(image->name, "atomic");
    bool samples = has_word(image->name, "sample") || has_word(image->name, "gather4") ||
                   has_word(image->name, "getlod");
    if (!(image->dimension = dimension_named(image->name)))
        return false;
    for (unsigned i =
             (is_atomic || has_word(image->name, "store")) + has_word(image->name, "cmpswap");
         i > 0; i--)
        push_operand(image, &data, source_operand(machine, instr, next++));
    image->data = data.count ? term_concat(data.items, data.count) : NULL;
    image->dmask = is_atomic ? 0 : source_immediate(machine, instr, next++);
    for (unsigned i = layout_of(image).count; i > 0; i--)
        push_operand(image, &image->address, source_operand(machine, instr, next++));
    for (unsigned i = 0; i < 1U + samples; i++)
        push_operand(image, &image->descriptors, source_operand(machine, instr, next++));
    image->unorm = samples && source_immediate(machine, instr, next++);
    image->has_status = source_immediate(machine, instr, next) & 3;
    if (machine->obstacle || image->address.count == 0)
        return false;
    if (image->is_packed) {
        int64_t flags = source_immediate(machine, instr, next + 2);
        image->a16 = flags & ADDRESS_IS_16_BIT;
        image->g16 = flags & GRADIENTS_ARE_16_BIT;
        image->d16 = has_word(text_of(instr_info(instr)->name), "D16");
        return true;
    }
    if (image->address.count != layout_of(image).count)
        return false;
    image->a16 = VEC_LAST(&image->address)->bits == 16;
    image->g16 =
        gradient_count(image) &&
        image->address.items[image->address.count - coordinate_count(image) - 1]->bits == 16;
    image->d16 =
        !is_atomic && type_element_bits(instr_type(instr, instr_result_count(instr) ? 0 : 1)) == 16;
    return true;
}

static uint64_t shape_key(const Image *image, bool is_array, unsigned words)
{
    return hash_mix(operation_of(image->name), words << 2 | image->a16 << 1 | is_array);
}

// Before GFX10 an instruction does not say how many coordinates it reads, so it is taken to have
// the dimension that the reference gave the same operation.
static const Dimension *dimension_like(const Image *image)
{
    bool is_array = role_immediate(image->instr, ROLE_DA);
    const Dimension *found = NULL;
    for (unsigned words = image->address.items[0]->bits / 32; words > 0 && !found; words--)
        found = map_get_number(&image->machine->world->notes, shape_key(image, is_array, words));
    return found;
}

static bool read_instruction(Image *image)
{
    static const Role addresses[] = {ROLE_VADDR0, ROLE_VADDR1, ROLE_VADDR2,  ROLE_VADDR3,
                                     ROLE_VADDR4, ROLE_VADDR5, ROLE_VADDR6,  ROLE_VADDR7,
                                     ROLE_VADDR8, ROLE_VADDR9, ROLE_VADDR10, ROLE_VADDR11};
    Machine *machine = image->machine;
    const Instr *instr = image->instr;
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        push_operand(image, &image->address, isa_operand(instr, addresses[i]));
    push_operand(image, &image->descriptors, isa_operand(instr, ROLE_SRSRC));
    push_operand(image, &image->descriptors, isa_operand(instr, ROLE_SSAMP));
    if (image->address.count == 0 || !isa_operand(instr, ROLE_DMASK))
        return false;
    bool is_atomic = has_word(image->name, "ATOMIC");
    if (is_atomic || has_word(image->name, "STORE"))
        image->data =
            settled(machine, operand_value(machine, &instr->operands[instr_result_count(instr)]));
    image->dmask = is_atomic ? 0 : role_immediate(instr, ROLE_DMASK);
    image->a16 = role_immediate(instr, isa_operand(instr, ROLE_A16) ? ROLE_A16 : ROLE_R128);
    image->g16 = has_word(image->name, "G16") ||
                 (image->a16 && !has_feature(machine->function->subtarget, FEATURE_G16));
    image->d16 = role_immediate(instr, ROLE_D16);
    image->unorm = image->descriptors.count == 2 && role_immediate(instr, ROLE_UNORM);
    image->has_status = role_immediate(instr, ROLE_TFE) || role_immediate(instr, ROLE_LWE);
    image->dimension = isa_operand(instr, ROLE_DIM)
                           ? &dimensions[role_immediate(instr, ROLE_DIM) & 7]
                           : dimension_like(image);
    return image->dimension;
}

static unsigned channel_count(const Image *image)
{
    bool gathers = has_word(image->name, "gather4") ||
                   (has_word(image->name, "msaa") && !has_word(image->name, "x"));
    return gathers ? MAX_CHANNELS
                   : MIN((unsigned)__builtin_popcountll((uint64_t)image->dmask), MAX_CHANNELS);
}

static unsigned channel_bits(const Image *image)
{
    return image->d16 ? 16 : 32;
}

static unsigned channel_stride(const Image *image)
{
    return image->is_packed &&
                   has_feature(image->machine->function->subtarget, FEATURE_UNPACKED_D16_VMEM)
               ? 32
               : channel_bits(image);
}

static Term piece_of(Machine *machine, Term x, unsigned low, unsigned bits)
{
    return term_zext(
        low + bits <= x->bits ? term_extract(x, low, bits) : machine_undefined(machine, bits), 32);
}

static Value operands_of(const Image *image)
{
    Machine *machine = image->machine;
    Layout layout = layout_of(image);
    Term packed = term_concat(image->address.items, image->address.count);
    TermList words = {image->descriptors.items, image->descriptors.count};
    for (unsigned i = 0; i < layout.count; i++) {
        Term part = image->is_packed ? piece_of(machine, packed, layout.lows[i], layout.sizes[i])
                                     : term_zext(image->address.items[i], 32);
        VEC_PUSH(machine->arena, &words, part);
    }
    for (unsigned i = 0; image->data && i < channel_count(image); i++) {
        Term channel =
            piece_of(machine, image->data, i * channel_stride(image), channel_bits(image));
        VEC_PUSH(machine->arena, &words, channel);
    }
    if (has_word(image->name, "atomic") && image->data)
        VEC_PUSH(machine->arena, &words, image->data);
    int64_t dimension = is_since(machine, GENERATION_GFX10) ? image->dimension - dimensions
                                                            : image->dimension->is_array;
    Term flags = machine_number(machine, 32,
                                image->dmask << 16 | dimension << 4 | image->a16 << 8 |
                                    image->d16 << 9 | image->unorm << 10 | image->has_status << 11);
    VEC_PUSH(machine->arena, &words, flags);
    return exact(term_concat(words.items, words.count));
}

// The status follows the channels, or is a result of its own.
static void set_channels(const Image *image, Term digest)
{
    Machine *machine = image->machine;
    Term result = machine_undefined(machine, result_bits(machine, image->instr, 0));
    unsigned stride = channel_stride(image);
    for (unsigned i = 0;
         i < channel_count(image) && i * stride + channel_bits(image) <= result->bits; i++)
        result = term_insert(result, machine_outcome(digest, i, channel_bits(image)), i * stride);
    unsigned end = (unsigned)round_up((uint64_t)channel_count(image) * stride, 32);
    Term status = machine_outcome(digest, MAX_CHANNELS, 32);
    if (instr_result_count(image->instr) == 2)
        set_result(machine, image->instr, 1, exact(status));
    else if (image->has_status && end + 32 <= result->bits)
        result = term_insert(result, status, end);
    set_result(machine, image->instr, 0, exact(result));
}

static Text name_of(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_INTRINSIC)
            return text_of(amdgpu_target.intrinsics[instr->operands[i].intrinsic].name +
                           strlen("llvm."));
    return stem_of(instr);
}

bool run_image_access(Machine *machine, const Instr *instr)
{
    Image image = {machine, instr, name_of(instr), .is_packed = !instr_intrinsic(instr)};
    if (!(instr_is(instr, OPCODE_GENERIC) ? read_generic : read_instruction)(&image))
        return false;
    bool has_result = instr_result_count(instr) > 0;
    bool is_atomic = has_word(image.name, "atomic");
    if (image.has_status && !image.dmask && !is_atomic)
        image.dmask = 1;
    if (machine->side == SIDE_REFERENCE)
        map_put_number(machine->arena, &machine->world->notes,
                       shape_key(&image, image.dimension->is_array, layout_of(&image).words),
                       (void *)image.dimension);
    Term digest = (has_result && !is_atomic ? machine_unknown : machine_event)(
        machine, operation_of(image.name), operands_of(&image));
    if (has_result && is_atomic)
        set_result(machine, instr, 0,
                   exact(machine_outcome(digest, 0, result_bits(machine, instr, 0))));
    else if (has_result)
        set_channels(&image, digest);
    return true;
}
