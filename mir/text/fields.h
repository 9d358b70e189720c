// Tables that describe the plain fields of a YAML mapping, for both reading and printing.
#pragma once

#include "mir/support/text.h"

typedef enum {
    FIELD_BOOL,
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_ALIGN,    // a power of two; 0 reads as 1
    FIELD_CHOICE,   // an index into `names`
    FIELD_REG,      // a physical register, or NO_REG
    FIELD_FRAME,    // a FrameReference
    FIELD_METADATA, // a pointer, or NULL
} FieldKind;

enum {
    FIELD_IN_FUNCTION = 1 << 0, // the offset is into the Function, not into the record
    FIELD_ALWAYS = 1 << 1,      // printed even under -simplify-mir
    FIELD_REQUIRED = 1 << 2,
    FIELD_IF_SET = 1 << 3, // never printed with its default
    FIELD_SINCE_23 = 1 << 4,
    FIELD_BEFORE_23 = 1 << 5,
};

// A table ends in an empty key.
typedef struct {
    Text key;
    uint8_t kind;
    uint8_t size;
    uint16_t offset;
    uint8_t flags;
    uint64_t fallback; // the default
    const char *const *names;
} Field;

// The last arguments are the kind, and then any of `.flags` and `.fallback`.
#define FIELD(name, Record, member, ...)                                        \
    {                                                                           \
        .key = {name, sizeof(name) - 1}, .size = sizeof(((Record *)0)->member), \
        .offset = offsetof(Record, member), .kind = __VA_ARGS__                 \
    }

static inline void *field_member(const Field *field, const void *record)
{
    return (char *)record + field->offset;
}

static inline bool field_is_in_release(const Field *field, unsigned release)
{
    return !(field->flags & (release >= 23 ? FIELD_BEFORE_23 : FIELD_SINCE_23));
}

static inline bool field_is_number(const Field *field)
{
    return field->kind <= FIELD_REG;
}

// For the kinds that are numbers.
uint64_t field_get(const Field *field, const void *record);
void field_set(const Field *field, void *record, uint64_t value);
