#include "mir/core/type_spelling.h"

#include "mir/core/limits.h"

static bool consume_number(Text *text, uint64_t most, unsigned *number)
{
    Text rest = *text;
    uint64_t value = 0;
    if (!text_to_unsigned(text_take_digits(&rest), &value) || value > most)
        return false;
    *text = rest;
    *number = (unsigned)value;
    return true;
}

static Type element_from_spelling(const Target *target, Text text)
{
    unsigned number = 0;
    TypeKind kind = TYPE_ANY;
    while (type_kind_prefixes[kind] && !text_consume(&text, type_kind_prefixes[kind]))
        kind++;
    if (type_kind_prefixes[kind] || text_consume(&text, "ppcf")) {
        kind = type_kind_prefixes[kind] ? kind : TYPE_FLOAT;
        bool is_whole = consume_number(&text, MAX_SCALAR_BITS, &number) && text.size == 0;
        return is_whole && number > 0 ? type_with_kind(scalar_type(number), kind) : NO_TYPE;
    }
    if (text_consume(&text, "p") && consume_number(&text, MAX_ADDRESS_SPACE, &number) &&
        text.size == 0)
        return target_pointer_type(target, number);
    return NO_TYPE;
}

static bool consume_word(Text *text, const char *word)
{
    *text = text_trim(*text);
    bool is_there = text_consume(text, word);
    *text = text_trim(*text);
    return is_there;
}

Type type_from_spelling(const Target *target, Text spelling)
{
    Text text = spelling;
    bool is_bracketed = text_ends_with(text, ">") && consume_word(&text, "<");
    bool is_scalable = false;
    if (is_bracketed) {
        text.size--;
        is_scalable = consume_word(&text, "vscale") && consume_word(&text, "x");
    } else {
        is_scalable = text_consume(&text, "nx");
        if (!text_consume(&text, "v"))
            return element_from_spelling(target, spelling);
    }

    unsigned elements = 0;
    if (!consume_number(&text, MAX_VECTOR_ELEMENTS, &elements) || elements == 0 ||
        (is_bracketed && !consume_word(&text, "x")))
        return NO_TYPE;
    Type element = element_from_spelling(target, text);
    if (!type_is_valid(element) || (uint64_t)elements * type_bits(element) > MAX_TYPE_BITS)
        return NO_TYPE;
    return is_scalable ? scalable_vector_type(elements, element) : vector_type(elements, element);
}

void put_short_type(Buffer *out, Type type)
{
    if (type_is_vector(type))
        put_format(out, "%sv%u", type_is_scalable(type) ? "nx" : "", type_element_count(type));
    put_type(out, type_element(type));
}
