// Low-level types.
#include "mir/core/type.h"

const char *const type_kind_prefixes[] = {"s", "i", "f", "bf", NULL};

void put_type(Buffer *out, Type type)
{
    if (!type_is_valid(type)) {
        put_string(out, "LLT_invalid");
        return;
    }
    if (type_is_vector(type)) {
        put_string(out, type_is_scalable(type) ? "<vscale x " : "<");
        put_unsigned(out, type_element_count(type));
        put_string(out, " x ");
    }
    if (type_kind(type) == TYPE_ANY)
        put_char(out, type_has_pointers(type) ? 'p' : 's');
    else
        put_string(out, type_kind_prefixes[type_kind(type)]);
    put_unsigned(out, type_has_pointers(type) ? type_address_space(type) : type_element_bits(type));
    if (type_is_vector(type))
        put_char(out, '>');
}
