// Access to a record's members through a table.
#include "mir/text/fields.h"

uint64_t field_get(const Field *field, const void *record)
{
    const void *member = field_member(field, record);
    if (field->size == sizeof(uint64_t))
        return *(const uint64_t *)member;
    if (field->size == sizeof(uint8_t))
        return *(const uint8_t *)member;
    if (field->kind == FIELD_SIGNED)
        return (uint64_t) * (const int32_t *)member;
    return *(const uint32_t *)member;
}

void field_set(const Field *field, void *record, uint64_t value)
{
    void *member = field_member(field, record);
    if (field->size == sizeof(uint64_t))
        *(uint64_t *)member = value;
    else if (field->size == sizeof(uint8_t))
        *(uint8_t *)member = (uint8_t)value;
    else
        *(uint32_t *)member = (uint32_t)value;
}
