// Aligns the code of two columns. Lines are alike if only their register numbers differ.
#include "mir/support/bits.h"
#include "mir/support/map.h"
#include "utils/workbench/compare/outputs.h"

enum { CONTEXT_LINES = 2 };

typedef struct {
    char sign; // ' ', '-' or '+'
    Text text;
} DiffLine;

typedef struct {
    Arena arena;
    const Code *codes[2];
    uint64_t *keys[2];
    VEC(DiffLine) lines;
} Alignment;

typedef struct {
    unsigned begin;
    unsigned end;
} Range;

static uint64_t key_of(Text line)
{
    uint64_t key = 0;
    while (line.size > 0) {
        key = hash_mix(key, hash_text(text_split(&line, '%')));
        text_take_digits(&line);
    }
    return key;
}

static void add_lines(Alignment *a, char sign, Range range)
{
    const Code *code = a->codes[sign != '-'];
    for (unsigned i = range.begin; i < range.end; i++)
        VEC_PUSH(&a->arena, &a->lines, (DiffLine){sign, code->lines.items[i].text});
}

// For each n, how many lines `old` has in common with the first n of `new`, or with its last n.
static unsigned *common_lengths(Alignment *a, Range old, Range new, bool from_end)
{
    unsigned count = new.end - new.begin;
    unsigned *row = ARENA_ARRAY(&a->arena, unsigned, count + 1);
    for (unsigned i = 0; i < old.end - old.begin; i++) {
        uint64_t key = a->keys[0][from_end ? old.end - 1 - i : old.begin + i];
        for (unsigned n = 1, diagonal = 0; n <= count; n++) {
            bool is_alike = key == a->keys[1][from_end ? new.end - n : new.begin + n - 1];
            unsigned length = is_alike ? diagonal + 1 : MAX(row[n], row[n - 1]);
            diagonal = row[n];
            row[n] = length;
        }
    }
    return row;
}

// Hirschberg's method, which needs only linear space.
static void align(Alignment *a, Range old, Range new)
{
    while (old.begin < old.end && new.begin < new.end &&
           a->keys[0][old.begin] == a->keys[1][new.begin]) {
        add_lines(a, ' ', (Range){new.begin, new.begin + 1});
        old.begin++;
        new.begin++;
    }
    unsigned count = new.end - new.begin;
    if (old.end - old.begin == 1 && common_lengths(a, old, new, false)[count] > 0) {
        add_lines(a, '+', (Range){new.begin, new.begin + 1});
        unsigned next = new.begin + 1;
        for (; a->keys[1][next] != a->keys[0][old.begin]; next++)
            add_lines(a, '+', (Range){next, next + 1});
        align(a, old, (Range){next, new.end});
        return;
    }
    if (old.end - old.begin <= 1 || count == 0) {
        add_lines(a, '-', old);
        add_lines(a, '+', new);
        return;
    }
    unsigned middle = (old.begin + old.end) / 2;
    const unsigned *above = common_lengths(a, (Range){old.begin, middle}, new, false);
    const unsigned *below = common_lengths(a, (Range){middle, old.end}, new, true);
    unsigned best = 0;
    for (unsigned n = 1; n <= count; n++)
        if (above[n] + below[count - n] > above[best] + below[count - best])
            best = n;
    align(a, (Range){old.begin, middle}, (Range){new.begin, new.begin + best});
    align(a, (Range){middle, old.end}, (Range){new.begin + best, new.end});
}

static bool is_near_change(const Alignment *a, unsigned index)
{
    unsigned end = MIN(index + CONTEXT_LINES + 1, a->lines.count);
    for (unsigned i = index - MIN(index, CONTEXT_LINES); i < end; i++)
        if (a->lines.items[i].sign != ' ')
            return true;
    return false;
}

static void put_aligned(Buffer *out, const Code *old, const Code *new, bool is_coloured)
{
    Alignment a = {.codes = {old, new}};
    for (unsigned side = 0; side < 2; side++) {
        a.keys[side] = ARENA_ARRAY(&a.arena, uint64_t, a.codes[side]->lines.count);
        for (unsigned i = 0; i < a.codes[side]->lines.count; i++)
            a.keys[side][i] = key_of(a.codes[side]->lines.items[i].text);
    }
    align(&a, (Range){0, old->lines.count}, (Range){0, new->lines.count});
    bool has_change = false;
    for (unsigned i = 0; i < a.lines.count; i++) {
        DiffLine line = a.lines.items[i];
        has_change |= line.sign != ' ';
        if (is_coloured && line.sign != ' ')
            put_format(out, "  \033[%dm%c %.*s\033[m\n", line.sign == '-' ? 31 : 32, line.sign,
                       TEXT_ARG(line.text));
        else if (is_near_change(&a, i))
            put_format(out, "  %c %.*s\n", line.sign, TEXT_ARG(line.text));
        else if (i == 0 || is_near_change(&a, i - 1))
            put_string(out, "  ...\n");
    }
    put_string(out, has_change ? "" : "  The lines differ only in which registers they use.\n");
    arena_release(&a.arena);
}

void put_diffs(const Comparison *comparison, const FunctionOutputs *function)
{
    Buffer *out = comparison->out;
    for (unsigned i = 1; i < function->columns.count; i++) {
        const ColumnOutput *old = &function->outputs[i - 1];
        const ColumnOutput *new = &function->outputs[i];
        if (!column_has_baseline(comparison, &function->columns, i) || old->same_as == new->same_as)
            continue;
        put_format(out, "\n  --- %s\n  +++ %s\n", function->columns.items[i - 1].label,
                   function->columns.items[i].label);
        put_aligned(out, &old->code, &new->code, wants_colour(comparison->call->output));
    }
}
