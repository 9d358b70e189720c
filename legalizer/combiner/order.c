// The options give each combiner a list of switches, of which the last that fits a combine decides.
// A switch is a name, a number, a range of either, or `*`. It disables, or after `!` enables.
#include "legalizer/combiner/order.h"

#include "mir/support/map.h"

struct CombineOrder {
    CombineOrder *next;
    Rulebook *book;
    const CombineRow *rows;
    CombinerKind kind;
    Text switches;
    FeatureSet features;
    bool is_since_23;
    const RuleList *by_opcode[FIRST_TARGET_OPCODE];
    Map by_other_root; // of RuleList, for intrinsics and the target's opcodes
};

// The row of the rule's block; NULL for a name of the user's own, which every combiner tries first.
static const CombineRow *combine_row(const CombineRow *rows, Text name)
{
    while (rows->name && (rows->name[0] != name.data[0] || !text_is(name, rows->name)))
        rows++;
    return rows->name ? rows : NULL;
}

// The rules of all combiners for this opcode, in the order in which they are tried.
static RuleList combines_in_order(Arena *arena, const CombineRow *rows, RuleList rules)
{
    RuleList sorted = {0};
    ptrdiff_t *places = ARENA_ARRAY(arena, ptrdiff_t, rules.count);
    for (unsigned i = 0; i < rules.count; i++) {
        const CombineRow *row = combine_row(rows, rules.items[i]->name);
        ptrdiff_t place = row ? row - rows : -1;
        unsigned k = sorted.count;
        VEC_PUSH(arena, &sorted, NULL);
        for (; k > 0 && places[k - 1] > place; k--) {
            sorted.items[k] = sorted.items[k - 1];
            places[k] = places[k - 1];
        }
        sorted.items[k] = rules.items[i];
        places[k] = place;
    }
    return sorted;
}

static int64_t row_number(const CombineOrder *order, const CombineRow *row)
{
    return (order->is_since_23 ? row->numbers_since_23 : row->numbers)[order->kind];
}

// Negative for a name without a number.
static int64_t number_of(const CombineOrder *order, Text word)
{
    uint64_t number = 0;
    if (text_to_unsigned(word, &number))
        return (int64_t)MIN(number, INT16_MAX);
    const CombineRow *row = word.size > 0 ? combine_row(order->rows, word) : NULL;
    return row ? row_number(order, row) : COMBINE_ABSENT;
}

static bool find_range(const CombineOrder *order, Text word, int64_t *first, int64_t *last)
{
    Text start = text_split(&word, '-');
    *first = number_of(order, start);
    *last = word.size > 0 ? number_of(order, word) : *first;
    return *first >= 0 && *last >= *first;
}

static bool is_known_switch(const CombineOrder *order, Text word)
{
    int64_t first = 0;
    int64_t last = 0;
    if (text_is(word, "*") || find_range(order, word, &first, &last))
        return true;
    const CombineRow *row = word.size > 0 ? combine_row(order->rows, word) : NULL;
    return row ? row_number(order, row) != COMBINE_ABSENT
               : rulebook_roots_of(order->book, RULES_COMBINE, word).count > 0;
}

static bool is_enabled(const CombineOrder *order, Text name)
{
    const CombineRow *row = combine_row(order->rows, name);
    int64_t number = row ? row_number(order, row) : COMBINE_UNNUMBERED;
    bool is_on = true;
    for (Text rest = order->switches; rest.size > 0;) {
        Text word = text_split(&rest, ',');
        bool enables = text_consume(&word, "!");
        int64_t first = 0;
        int64_t last = 0;
        if (text_equal(word, name) || (text_is(word, "*") && (!row || number >= 0)) ||
            (find_range(order, word, &first, &last) && number >= first && number <= last))
            is_on = enables;
    }
    return is_on && number != COMBINE_ABSENT;
}

static bool has_known_switches(const CombineOrder *order, Text *unknown)
{
    for (Text rest = order->switches; rest.size > 0;) {
        Text word = *unknown = text_split(&rest, ',');
        text_consume(&word, "!");
        if (word.size > 0 && !is_known_switch(order, word))
            return false;
    }
    return true;
}

CombineOrder *open_combine_order(Rulebook *book, const Function *function, const CombineRow *rows,
                                 CombinerKind kind, Text *unknown)
{
    const char *given = module_options(function->module)->combine_switches[kind];
    Text switches = text_of(given ? given : "");
    const FeatureSet *features = &function->subtarget->features;
    CombineOrder **first = (CombineOrder **)rulebook_cache(book, RULES_COMBINE, sizeof(void *));
    for (CombineOrder *order = *first; order; order = order->next)
        if (order->kind == kind && text_equal(order->switches, switches) &&
            memcmp(&order->features, features, sizeof *features) == 0)
            return order;

    Arena *arena = rulebook_arena(book);
    CombineOrder order = {
        *first, book, rows, kind, text_copy(arena, switches), *features, is_since_23(function)};
    if (!has_known_switches(&order, unknown))
        return NULL;
    return *first = arena_copy(arena, &order, sizeof order);
}

static RuleList *enabled_combines(const CombineOrder *order, const Instr *instr)
{
    Arena *arena = rulebook_arena(order->book);
    RuleList all =
        combines_in_order(arena, order->rows, rules_for_instr(order->book, RULES_COMBINE, instr));
    RuleList *enabled = ARENA_NEW(arena, RuleList);
    for (unsigned i = 0; i < all.count; i++)
        if (is_enabled(order, all.items[i]->name))
            VEC_PUSH(arena, enabled, all.items[i]);
    return enabled;
}

RuleList combines_for(CombineOrder *order, const Instr *instr)
{
    if (instr->opcode < FIRST_TARGET_OPCODE && !opcode_is_intrinsic(instr->opcode)) {
        const RuleList **known = &order->by_opcode[instr->opcode];
        if (!*known)
            *known = enabled_combines(order, instr);
        return **known;
    }
    uint64_t key = (uint64_t)instr_intrinsic(instr) << 16 | instr->opcode;
    RuleList *enabled = map_get_number(&order->by_other_root, key);
    if (!enabled) {
        enabled = enabled_combines(order, instr);
        map_put_number(rulebook_arena(order->book), &order->by_other_root, key, enabled);
    }
    return *enabled;
}
