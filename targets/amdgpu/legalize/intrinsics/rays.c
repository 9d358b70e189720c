// Ray-tracing intrinsics get the parts of their ray in the registers that the instruction reads.
#include "targets/amdgpu/legalize/abi/abi.h"

// llc's generic instruction carries llc's own number for the machine opcode. These count from the
// first ray instruction, in the order of their names. Selection does not need them.
enum { FIRST_RAY_NUMBER = 20321, LONG_NODE = 0, BVH8 = 10, BVH_DUAL = 11, SHORT_NODE = 12 };
enum { FORM_GFX12, FORM_SEPARATE, FORM_TUPLE = 3, FORM_COUNT = 5 };

typedef struct {
    Reg node;
    Reg extent;
    Reg origin;
    Reg direction;
    Reg inverse;
    bool has_halves;
} Ray;

static void append(Builder *b, RegList *list, RegList more)
{
    for (unsigned i = 0; i < more.count; i++)
        VEC_PUSH(b->arena, list, more.items[i]);
}

// From GFX11 on, each vector of the ray is a tuple.
static RegList build_ray_tuples(Builder *b, const Ray *ray)
{
    Type tuple = vector_type(3, S32);
    RegList parts = {0};
    append(b, &parts, REGS(ray->node, ray->extent));
    const Reg vectors[] = {ray->origin, ray->direction, ray->inverse};
    for (unsigned i = 0; i < (ray->has_halves ? 1 : COUNT_OF(vectors)); i++)
        VEC_PUSH(b->arena, &parts, build_merge(b, tuple, build_unmerge(b, S32, vectors[i])));
    if (!ray->has_halves)
        return parts;
    RegList direction = build_unmerge(b, S16, ray->direction);
    RegList inverse = build_unmerge(b, S16, ray->inverse);
    Reg pairs[3];
    for (unsigned i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = build_bitcast(
            b, S32, build_vector(b, V2S16, REGS(inverse.items[i], direction.items[i])));
    VEC_PUSH(b->arena, &parts, build_merge(b, tuple, REGS(pairs[0], pairs[1], pairs[2])));
    return parts;
}

static RegList build_ray_words(Builder *b, const Ray *ray)
{
    RegList words = {0};
    bool is_long = type_bits(type_of(b, ray->node)) == 64;
    append(b, &words, is_long ? build_unmerge(b, S32, ray->node) : REGS(ray->node));
    VEC_PUSH(b->arena, &words, ray->extent);
    append(b, &words, build_unmerge(b, S32, ray->origin));
    RegList elements = {0};
    append(b, &elements, build_unmerge(b, ray->has_halves ? S16 : S32, ray->direction));
    append(b, &elements, build_unmerge(b, ray->has_halves ? S16 : S32, ray->inverse));
    if (!ray->has_halves) {
        append(b, &words, elements);
        return words;
    }
    Reg pairs[3];
    for (unsigned i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = new_reg(b, S32);
    for (unsigned i = 0; i < COUNT_OF(pairs); i++)
        VEC_PUSH(b->arena, &words, build_merge(b, pairs[i], reg_list_slice(elements, 2 * i, 2)));
    return words;
}

static Instr *build_intersection(Builder *b, Opcode opcode, const Instr *intrinsic, int number,
                                 RegList address)
{
    Instr *instr = build_bare(b, opcode);
    for (unsigned i = 0; i < instr_result_count(intrinsic); i++)
        instr_add(instr, def_operand(instr_reg(intrinsic, i)));
    instr_add(instr, imm_operand(FIRST_RAY_NUMBER + number));
    for (unsigned i = 0; i < address.count; i++)
        instr_add(instr, use_operand(address.items[i]));
    instr_add(instr, use_operand(instr_last_reg(intrinsic)));
    copy_memory_operands(instr, intrinsic);
    return instr;
}

static bool read_ray(const Builder *b, const Instr *instr, Ray *ray)
{
    if (!intrinsic_has_shape(instr, "r=44rrrr") && !intrinsic_has_shape(instr, "r=84rrrr"))
        return false;
    *ray = (Ray){intrinsic_argument(instr, 0), intrinsic_argument(instr, 1),
                 intrinsic_argument(instr, 2), intrinsic_argument(instr, 3),
                 intrinsic_argument(instr, 4)};
    ray->has_halves = type_element_bits(type_of(b, ray->direction)) == 16;
    Type direction = vector_type(3, ray->has_halves ? S16 : S32);
    return type_equal(type_of(b, ray->origin), vector_type(3, S32)) &&
           type_equal(type_of(b, ray->direction), direction) &&
           type_equal(type_of(b, ray->inverse), direction);
}

Outcome lower_ray_intersection(Builder *b, Instr *instr)
{
    Ray ray;
    if (!read_ray(b, instr, &ray))
        return OUTCOME_UNABLE;
    bool is_gfx11 = builds_for(b, FEATURE_GFX11_INSTS);
    bool is_gfx12 = builds_for(b, FEATURE_GFX12_INSTS);
    bool is_separate =
        is_gfx12 || (builds_for(b, FEATURE_NSA_ENCODING) && builds_for(b, FEATURE_GFX10_3_INSTS));
    RegList address =
        is_separate && is_gfx11 ? build_ray_tuples(b, &ray) : build_ray_words(b, &ray);
    Reg tuple = is_separate ? NO_REG : build_merge(b, vector_type(address.count, S32), address);

    int number = type_bits(type_of(b, ray.node)) == 64 ? LONG_NODE : SHORT_NODE;
    number += ray.has_halves ? 0 : FORM_COUNT;
    number += is_gfx12 ? FORM_GFX12 : (is_separate ? FORM_SEPARATE : FORM_TUPLE) + is_gfx11;
    instr_add(build_intersection(b, G_AMDGPU_BVH_INTERSECT_RAY, instr, number,
                                 is_separate ? address : REGS(tuple)),
              imm_operand(ray.has_halves));
    return OUTCOME_REPLACED;
}

Outcome lower_wide_ray_intersection(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "rrr=84rrrrr") ||
        type_bits(type_of(b, intrinsic_argument(instr, 2))) != 8)
        return OUTCOME_UNABLE;
    Reg mask = build_anyext(b, S32, intrinsic_argument(instr, 2));
    Reg pair = build_vector(b, vector_type(2, S32), REGS(intrinsic_argument(instr, 1), mask));
    bool is_dual = instr_intrinsic(instr) == INTRINSIC_AMDGCN_IMAGE_BVH_DUAL_INTERSECT_RAY;
    build_intersection(b, is_dual ? G_AMDGPU_BVH_DUAL_INTERSECT_RAY : G_AMDGPU_BVH8_INTERSECT_RAY,
                       instr, is_dual ? BVH_DUAL : BVH8,
                       REGS(intrinsic_argument(instr, 0), pair, intrinsic_argument(instr, 3),
                            intrinsic_argument(instr, 4), intrinsic_argument(instr, 5)));
    return OUTCOME_REPLACED;
}
