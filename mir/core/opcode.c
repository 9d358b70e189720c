// The table of shared opcodes, and the reading of signatures.
#include "mir/core/opcode.h"

const OpcodeInfo shared_opcodes[FIRST_TARGET_OPCODE] = {
    {"<no opcode>", "=", 1},
#define STANDARD(name, signature, properties) {#name, signature, sizeof(signature) - 1, properties},
#define GENERIC(name, signature, properties) \
    STANDARD(name, signature, OPCODE_GENERIC | (properties))
#include "mir/core/opcodes.def"
#undef STANDARD
#undef GENERIC
};

// Few names are equally long, so a search skips to those with memchr.
static const unsigned char name_lengths[FIRST_TARGET_OPCODE] = {
    0,
#define STANDARD(name, signature, properties) sizeof #name - 1,
#define GENERIC STANDARD
#include "mir/core/opcodes.def"
#undef STANDARD
#undef GENERIC
};

static const struct {
    Opcode opcode;
    const char *name;
} renamed_in_23[] = {{G_CTLZ_ZERO_UNDEF, "G_CTLZ_ZERO_POISON"},
                     {G_CTTZ_ZERO_UNDEF, "G_CTTZ_ZERO_POISON"}};

const char *opcode_name(Opcode opcode, const OpcodeInfo *info, unsigned release)
{
    for (size_t i = 0; release >= 23 && i < COUNT_OF(renamed_in_23); i++)
        if (renamed_in_23[i].opcode == opcode)
            return renamed_in_23[i].name;
    return info->name;
}

Opcode shared_opcode_named(Text name)
{
    if (name.size < 3 || name.size > UINT8_MAX)
        return NO_OPCODE;
    const unsigned char *end = name_lengths + FIRST_TARGET_OPCODE;
    for (const unsigned char *found = name_lengths;
         (found = memchr(found, (int)name.size, (size_t)(end - found))); found++) {
        const char *candidate = shared_opcodes[found - name_lengths].name;
        if (candidate[2] == name.data[2] && candidate[name.size - 1] == name.data[name.size - 1] &&
            memcmp(candidate, name.data, name.size) == 0)
            return (Opcode)(found - name_lengths);
    }
    for (size_t i = 0; i < COUNT_OF(renamed_in_23); i++)
        if (text_is(name, renamed_in_23[i].name))
            return renamed_in_23[i].opcode;
    return NO_OPCODE;
}

unsigned opcode_type_count(const OpcodeInfo *info)
{
    unsigned count = 0;
    for (const char *letter = info->signature; *letter; letter++)
        if (is_digit(*letter) && (unsigned)(*letter - '0') >= count)
            count = (unsigned)(*letter - '0') + 1;
    return count;
}
