// Buffer resources as the vectors of dwords that instructions take.
#pragma once

#include "legalizer/actions/actions.h"
#include "targets/amdgpu/subtarget/address_space.h"

static inline bool has_buffer_resources(Type type)
{
    return type_has_pointers(type) && type_address_space(type) == SPACE_BUFFER_RESOURCE;
}

Reg build_dwords_of_resources(Builder *b, Reg resources);
// Changes the type of the result in place, and leaves the builder behind the conversion.
void load_resources_as_dwords(Builder *b, Instr *load);
