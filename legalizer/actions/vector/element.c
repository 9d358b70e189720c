// G_EXTRACT_VECTOR_ELT and G_INSERT_VECTOR_ELT. In both the vector is operand 1 and the index is
// the last operand.
#include "legalizer/actions/vector/vector.h"

#include "mir/analysis/query.h"
#include "mir/support/bits.h"

enum { INDEX_TYPE = 2 }; // the type index of the element's index

static bool is_insert(const Instr *instr)
{
    return instr->opcode == G_INSERT_VECTOR_ELT;
}

static bool names_vector(const Instr *instr, unsigned type_index)
{
    return type_index == (is_insert(instr) ? 0 : 1);
}

static Outcome widen_element(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == INDEX_TYPE) {
        convert_source(b, instr, instr->operand_count - 1, G_ZEXT, type);
        return OUTCOME_CHANGED;
    }

    Type vector = type_with_element(instr_type(instr, 1), type);
    convert_source(b, instr, 1, G_ANYEXT, vector);
    if (is_insert(instr))
        convert_source(b, instr, 2, G_ANYEXT, type_element(type));
    convert_result(b, instr, 0, G_TRUNC, is_insert(instr) ? vector : type_element(type));
    return OUTCOME_CHANGED;
}

static Outcome narrow_element(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != INDEX_TYPE)
        return OUTCOME_UNABLE;
    convert_source(b, instr, instr->operand_count - 1, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome more_element(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (!names_vector(instr, type_index))
        return OUTCOME_UNABLE;
    pad_source(b, instr, 1, type);
    if (is_insert(instr))
        pad_result(b, instr, 0, type);
    return OUTCOME_CHANGED;
}

// Where a small element lies once its vector is cast to larger elements.
typedef struct {
    Reg index;     // of the large element
    Reg container; // the large element
    Reg offset;    // in bits, within it
} ElementPlace;

static ElementPlace build_element_place(Builder *b, Reg cast, Reg index, unsigned element_bits)
{
    Type type = type_of(b, cast);
    Type index_type = type_of(b, index);
    unsigned ratio = type_element_bits(type) / element_bits;

    ElementPlace place = {.container = cast};
    place.index =
        build_lshr(b, index_type, index, build_constant(b, index_type, log2_floor(ratio)));
    if (type_is_vector(type))
        place.container = build_op(b, G_EXTRACT_VECTOR_ELT, type_element(type), cast, place.index);
    Reg within = build_and(b, index_type, index, build_constant(b, index_type, ratio - 1));
    place.offset =
        build_shl(b, index_type, within, build_constant(b, index_type, log2_floor(element_bits)));
    return place;
}

// `container` with `field` in place of the bits at `offset`.
static Reg build_field_insert(Builder *b, Reg container, Reg field, Reg offset)
{
    Type type = type_of(b, container);
    Reg shifted = build_shl(b, type, build_zext(b, type, field), offset);
    WideInt ones = wide_mask(b->arena, type_bits(type), 0, type_bits(type_of(b, field)));
    Reg mask = build_shl(b, type, build_wide_constant(b, type, ones), offset);
    Reg rest = build_and(b, type, container, build_not(b, type, mask));
    return build_or(b, type, rest, shifted);
}

static void build_in_larger_elements(Builder *b, const Instr *instr, Reg cast)
{
    Type type = type_of(b, cast);
    unsigned element_bits = type_element_bits(instr_type(instr, 1));
    ElementPlace place = build_element_place(b, cast, instr_last_reg(instr), element_bits);
    if (!is_insert(instr)) {
        Reg shifted = build_lshr(b, type_element(type), place.container, place.offset);
        build_trunc(b, instr_result(instr), shifted);
        return;
    }

    Reg updated = build_field_insert(b, place.container, instr_reg(instr, 2), place.offset);
    if (type_is_vector(type))
        updated = build_op(b, G_INSERT_VECTOR_ELT, type, cast, updated, place.index);
    build_bitcast(b, instr_result(instr), updated);
}

// Extracts the `count` elements of `cast` that make up the element that is asked for.
static void build_from_smaller_elements(Builder *b, const Instr *extract, Reg cast, unsigned count)
{
    Type element = type_element(type_of(b, cast));
    Reg index = instr_last_reg(extract);
    Type index_type = type_of(b, index);
    Reg first = build_mul(b, index_type, index, build_constant(b, index_type, count));
    RegList elements = {0};
    for (unsigned i = 0; i < count; i++) {
        Reg position = build_add(b, index_type, first, build_constant(b, index_type, i));
        VEC_PUSH(b->arena, &elements, build_op(b, G_EXTRACT_VECTOR_ELT, element, cast, position));
    }
    build_bitcast(b, instr_result(extract), build_vector(b, vector_type(count, element), elements));
}

static Outcome bitcast_element(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (!names_vector(instr, type_index))
        return OUTCOME_UNABLE;
    unsigned old_elements = type_element_count(instr_type(instr, 1));
    unsigned elements = type_element_count(type);
    Reg cast = build_bitcast(b, type, instr_reg(instr, 1));

    if (elements < old_elements && old_elements % elements == 0 && is_pow2(old_elements / elements))
        build_in_larger_elements(b, instr, cast);
    else if (elements > old_elements && elements % old_elements == 0 && !is_insert(instr))
        build_from_smaller_elements(b, instr, cast, elements / old_elements);
    else
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}

Reg build_element_address(Builder *b, Reg base, Type vector, Reg index)
{
    Type type = type_of(b, index);
    WideInt known;
    if (!reg_constant(b->function, index, &known) ||
        wide_limited(known, UINT32_MAX) >= type_element_count(vector)) {
        Reg last = build_constant(b, type, type_element_count(vector) - 1);
        index =
            build_op(b, is_pow2(type_element_count(vector)) ? G_AND : G_UMIN, type, index, last);
    }

    Type offset_type = integer_type(type_bits(type_of(b, base)));
    if (!type_equal(type, offset_type))
        index = build_resize(b, G_SEXT, offset_type, index);
    else
        offset_type = type;
    Reg stride = build_constant(b, offset_type, type_element_bits(vector) / 8);
    return build_ptr_add(b, type_of(b, base), base, build_mul(b, offset_type, index, stride));
}

static const MemoryOperand *stack_access(Builder *b, MemoryOperand place, uint32_t direction,
                                         Type type, uint64_t align)
{
    place.flags = direction;
    place.type = type;
    place.base_align = align;
    return memory_copy(b->arena, &place);
}

// Stores the vector in a new stack object, and accesses the element there.
static void build_through_stack(Builder *b, const Instr *instr)
{
    Type vector = instr_type(instr, 1);
    Type element = type_element(vector);
    uint64_t align = pow2_ceil(type_bytes(vector));
    unsigned space = b->function->target->stack_address_space;
    int object = frame_add_object(b->arena, &b->function->frame, type_bytes(vector), align);

    Reg base = new_reg(b, target_pointer_type(b->function->target, space));
    Instr *address = build_bare(b, G_FRAME_INDEX);
    instr_add(address, def_operand(base));
    instr_add(address, (Operand){.kind = OPERAND_FRAME_INDEX, .index = object});
    MemoryOperand place = {.address_space = space,
                           .base = {.kind = BASE_STACK_OBJECT, .frame_index = object}};
    build_store(b, instr_reg(instr, 1), base, stack_access(b, place, MEMORY_STORE, vector, align));

    Reg element_address = build_element_address(b, base, vector, instr_last_reg(instr));
    uint64_t element_align = pow2_ceil(type_bytes(element));
    WideInt index;
    if (reg_constant(b->function, instr_last_reg(instr), &index)) {
        place.offset = (int32_t)((uint64_t)wide_to_signed(index) * type_bytes(element));
        element_align = align_at_offset(align, place.offset);
    } else {
        place.base = (MemoryBase){0};
    }

    Reg result = instr_result(instr);
    if (is_insert(instr)) {
        build_store(b, instr_reg(instr, 2), element_address,
                    stack_access(b, place, MEMORY_STORE, element, element_align));
        // As in llc, the reload names the element's place rather than the vector's.
        build_load(b, result, base, stack_access(b, place, MEMORY_LOAD, vector, align));
    } else {
        build_load(b, result, element_address,
                   stack_access(b, place, MEMORY_LOAD, element, element_align));
    }
}

static Outcome lower_element(Builder *b, Instr *instr)
{
    Type vector = instr_type(instr, 1);
    WideInt constant;
    // As in llc, an insertion just past the last element changes nothing.
    if (reg_constant(b->function, instr_last_reg(instr), &constant) &&
        wide_limited(constant, UINT32_MAX) < type_element_count(vector) + is_insert(instr)) {
        RegList elements = build_sub_vectors(b, instr_reg(instr, 1), 1);
        uint64_t index = wide_word(constant, 0);
        if (is_insert(instr)) {
            if (index < elements.count)
                elements.items[index] = instr_reg(instr, 2);
            build_merge(b, instr_result(instr), elements);
        } else {
            build_copy(b, instr_result(instr), elements.items[index]);
        }
        return OUTCOME_REPLACED;
    }

    if (type_element_bits(vector) % 8 != 0)
        return OUTCOME_UNABLE;
    build_through_stack(b, instr);
    return OUTCOME_REPLACED;
}

// Works on the one part of `part_type` that holds element `index`.
static void build_in_one_part(Builder *b, const Instr *instr, Type part_type, unsigned index)
{
    Type vector = instr_type(instr, 1);
    Type piece_type = common_piece_type(vector, part_type);
    RegList parts = {0};
    build_common_pieces(b, &parts, piece_type, instr_reg(instr, 1));
    Type filled = build_padded_parts(b, vector, part_type, piece_type, &parts, G_ANYEXT);

    Reg *part = &parts.items[index / type_element_count(part_type)];
    Reg within =
        build_constant(b, type_of(b, instr_last_reg(instr)), index % type_element_count(part_type));
    if (is_insert(instr)) {
        *part = build_op(b, G_INSERT_VECTOR_ELT, part_type, *part, instr_reg(instr, 2), within);
        build_from_padded_parts(b, instr_result(instr), filled, parts);
    } else {
        build_op(b, G_EXTRACT_VECTOR_ELT, instr_result(instr), *part, within);
    }
}

static Outcome fewer_element(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (!names_vector(instr, type_index) || !type_is_vector(type))
        return OUTCOME_UNABLE;
    WideInt constant;
    if (!reg_constant_through_casts(b->function, instr_last_reg(instr), &constant))
        return lower_element(b, instr);

    unsigned index = (unsigned)wide_limited(constant, UINT32_MAX);
    if (index < type_element_count(instr_type(instr, 1)))
        build_in_one_part(b, instr, type, index);
    else
        build_undef(b, instr_result(instr));
    return OUTCOME_REPLACED;
}

const ActionRow element_actions[] = {
    {{G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT},
     .widen = widen_element,
     .narrow = narrow_element,
     .fewer = fewer_element,
     .more = more_element,
     .bitcast = bitcast_element,
     .lower = lower_element},
    {{NO_OPCODE}},
};
