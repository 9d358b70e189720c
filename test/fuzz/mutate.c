// Few changes of single bytes get past the verifier, so most mutations exchange whole words: a
// type, an opcode, a register or a bank.
#include "mir/support/random.h"
#include "test/fuzz/fuzz.h"

#include <ctype.h>

static const unsigned widths[] = {1, 2, 7, 8, 16, 16, 24, 32, 32, 33, 48, 64, 64, 96, 128, 256};
static const char *const banks[] = {"_", "sgpr", "vgpr", "vcc", "agpr", "sreg_32", "vreg_64"};

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '%';
}

// A word, a vector type, or one other byte.
static Text take_token(Text *rest)
{
    size_t size = 1;
    if (*rest->data == '<')
        while (size < rest->size && rest->data[size - 1] != '>' && rest->data[size] != '\n')
            size++;
    while (is_in_word(*rest->data) && size < rest->size && is_in_word(rest->data[size]))
        size++;
    *rest = (Text){rest->data + size, rest->size - size};
    return (Text){rest->data - size, size};
}

static bool is_type(Text token)
{
    return token.size > 1 && strchr("<sifp", *token.data) && isdigit((unsigned char)token.data[1]);
}

static void put_random_type(Buffer *out, Random *random)
{
    bool is_vector = random_below(random, 3) == 0;
    if (is_vector)
        put_format(out, "<%u x ", 2 + random_below(random, 8));
    if (random_below(random, 5) == 0)
        put_format(out, "p%u", random_below(random, 10));
    else
        put_format(out, "s%u", widths[random_below(random, COUNT_OF(widths))]);
    put_repeated(out, '>', is_vector);
}

// Puts nothing for a token of another kind.
static void put_alternative(Buffer *out, Text token, Random *random)
{
    if (is_type(token))
        put_random_type(out, random);
    else if (text_starts_with(token, "G_"))
        put_string(out, shared_opcodes[1 + random_below(random, FIRST_TARGET_OPCODE - 1)].name);
    else if (text_starts_with(token, "%"))
        put_format(out, "%%%u", random_below(random, 6));
    for (size_t i = 0; i < COUNT_OF(banks); i++)
        if (text_is(token, banks[i]))
            put_string(out, banks[random_below(random, COUNT_OF(banks))]);
}

// Replaces the first suitable token after a random place, and a type often wherever it stands.
static void put_mutant(Buffer *out, Text input, Random *random)
{
    const char *place = input.data + random_below(random, (unsigned)input.size);
    Buffer alternative = {0};
    Text chosen = {0};
    for (Text rest = input; rest.size > 0 && alternative.size == 0;) {
        chosen = take_token(&rest);
        if (chosen.data >= place)
            put_alternative(&alternative, chosen, random);
    }
    bool is_everywhere = is_type(chosen) && random_below(random, 4) > 0;
    for (Text rest = input; rest.size > 0 && alternative.size > 0;) {
        Text token = take_token(&rest);
        bool is_replaced = is_everywhere ? text_equal(token, chosen) : token.data == chosen.data;
        put_text(out, is_replaced ? buffer_text(&alternative) : token);
    }
    buffer_release(&alternative);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Random random = {seed};
    Buffer mutant = {0};
    if (size > 0 && random_below(&random, 8) > 0)
        put_mutant(&mutant, (Text){(const char *)data, size}, &random);
    if (mutant.size > 0 && mutant.size <= capacity)
        memcpy(data, mutant.data, size = mutant.size);
    else
        size = LLVMFuzzerMutate(data, size, capacity);
    buffer_release(&mutant);
    return size;
}
