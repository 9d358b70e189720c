// Mutates a rule file word by word, so that most results are sound and get to run.
#include "mir/support/random.h"
#include "targets/amdgpu/language/language.h"
#include "test/fuzz/fuzz.h"

#include <ctype.h>

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static Text word_at(Text text, size_t offset)
{
    size_t end = offset;
    while (offset > 0 && is_word_character(text.data[offset - 1]))
        offset--;
    while (end < text.size && is_word_character(text.data[end]))
        end++;
    return (Text){text.data + offset, end - offset};
}

static int shape_of(Text word)
{
    return text_starts_with(word, "G_")           ? 0
           : isupper((unsigned char)word.data[0]) ? 1
           : is_digit(word.data[word.size - 1])   ? 2
                                                  : 3;
}

// From the input itself, or from a built-in file with rules of its kind.
static Text word_like(Random *random, Text input, Text old)
{
    Text rest = input;
    text_split(&rest, '\n');
    Text keyword = word_at(rest, 0);
    unsigned file_count = 0;
    while (amdgpu_rule_files[file_count].name)
        file_count++;
    for (unsigned tries = 0; tries < 200; tries++) {
        Text from = random_below(random, 8) == 0
                        ? input
                        : amdgpu_rule_files[random_below(random, file_count)].text;
        size_t offset = random_below(random, from.size);
        size_t line = offset;
        while (line > 0 && (from.data[line - 1] != '\n' || !is_word_character(from.data[line])))
            line--;
        Text word = word_at(from, offset);
        if (word.size > 0 && shape_of(word) == shape_of(old) &&
            text_equal(word_at(from, line), keyword))
            return word;
    }
    return old;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Random random = {seed};
    Text input = {(const char *)data, size};
    Text old = size > 0 ? word_at(input, random_below(&random, size)) : input;
    if (old.size == 0 || random_below(&random, 6) == 0)
        return LLVMFuzzerMutate(data, size, capacity);

    Buffer mutant = {0};
    Text rest = text_between(old.data + old.size, input.data + size);
    put_text(&mutant, text_between(input.data, old.data));
    if (text_is(old, "if") || text_is(old, "with")) { // without its guard, a rule meets more
        text_split(&rest, '\n');
        put_char(&mutant, '\n');
    } else {
        put_text(&mutant, word_like(&random, input, old));
    }
    put_text(&mutant, rest);
    if (mutant.size <= capacity)
        memcpy(data, mutant.data, size = mutant.size);
    buffer_release(&mutant);
    return size;
}
