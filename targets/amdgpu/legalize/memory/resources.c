// Buffer resources as the vectors of dwords that instructions take.
#include "targets/amdgpu/legalize/memory/resources.h"

enum { RESOURCE_DWORDS = 4 };

static Type resource_dwords(Type resources)
{
    return vector_type(RESOURCE_DWORDS * type_element_count(resources), S32);
}

static void build_resources_from_dwords(Builder *b, Reg resources, Reg dwords)
{
    Type type = type_of(b, resources);
    if (type_is_vector(type)) {
        build_inttoptr(b, resources, build_bitcast(b, type_with_element(type, S128), dwords));
        return;
    }
    RegList elements = {0};
    for (unsigned i = 0; i < RESOURCE_DWORDS; i++) {
        Reg element = build_op(b, G_EXTRACT_VECTOR_ELT, S32, dwords, build_constant(b, I32, i));
        VEC_PUSH(b->arena, &elements, element);
    }
    build_merge(b, resources, elements);
}

Reg build_dwords_of_resources(Builder *b, Reg resources)
{
    Type type = type_of(b, resources);
    if (!type_is_vector(type))
        return build_vector(b, resource_dwords(type), build_unmerge(b, S32, resources));
    Reg integers = build_ptrtoint(b, type_with_element(type, S128), resources);
    return build_bitcast(b, resource_dwords(type), integers);
}

void load_resources_as_dwords(Builder *b, Instr *load)
{
    Reg resources = instr_result(load);
    Reg dwords = new_reg(b, resource_dwords(type_of(b, resources)));
    builder_move_after(b, load);
    build_resources_from_dwords(b, resources, dwords);
    instr_set_reg(load, 0, dwords);
}
