// Follows a recipe, and writes the function down.
#include "mir/support/bits.h"
#include "mir/support/map.h"
#include "utils/workbench/generate/generator.h"

static void fill(Generator *g)
{
    const Recipe *recipe = g->recipe;
    if (recipe->kind == GENERATE_IDIOMS) {
        g->float_flags = ONE_OF(g, const char *, "", "contract ", "contract reassoc ", "nnan ",
                                "nsz ", "nnan ninf nsz arcp contract afn reassoc ");
        perhaps_kept(g, chance(g, 25) ? random_shape(g) : random_idiom(g), 100);
        return;
    }
    if (recipe->kind == GENERATE_PATTERNS) {
        add_pattern(g, recipe->rule->pattern);
        return;
    }
    unsigned length = recipe->length ? recipe->length : ONE_OF(g, unsigned, 1, 2, 2, 3, 3, 4, 5);
    if (recipe->opcode || recipe->intrinsic) {
        add_operation(g, recipe->opcode, recipe->intrinsic);
        length--;
    }
    add_operations(g, length);
}

// llc loops for ever on building a vector that fills registers but that no class holds.
static bool hangs_llc(const Generator *g)
{
    for (unsigned i = 0; i < g->values.count; i++) {
        Type type = g->values.items[i].type;
        unsigned words = type_element_count(type) * MAX(type_element_bits(type), 32) / 32;
        if (type_is_vector(type) && words > 12 && words != 16 && words != 32)
            return true;
    }
    return false;
}

static void add_return(Generator *g)
{
    Buffer uses = {0};
    Map named = {0};
    const Values *lists[] = {&g->kept, &g->scope.unused};
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        for (unsigned i = 0; i < lists[k]->count; i++) {
            Text reg = text_of(pass_on(g, lists[k]->items[i]));
            if (!map_get(&named, reg))
                put_format(&uses, ", implicit %s", reg.data);
            map_put(g->arena, &named, reg, g);
        }
    }
    add_line(g, "S_ENDPGM 0%s", buffer_keep(g->arena, &uses).data);
}

static void put_live_ins(Buffer *out, const Generator *g)
{
    Map named = {0};
    const TextList *lists[] = {&g->arguments, &g->lines};
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        for (unsigned i = 0; i < lists[k]->count; i++) {
            const char *copy = strstr(lists[k]->items[i].data, "COPY $");
            Text reg = text_of(copy ? copy + strlen("COPY ") : "");
            if (!copy || map_get(&named, reg))
                continue;
            put_format(out, "%s%s", named.count > 0 ? ", " : "    liveins: ", reg.data);
            map_put(g->arena, &named, reg, out);
        }
    }
    put_string(out, named.count > 0 ? "\n" : "");
}

static void put_body_of(Buffer *out, const Generator *g)
{
    put_string(out, "  bb.0:\n");
    put_live_ins(out, g);
    for (unsigned i = 0; i < g->arguments.count; i++)
        put_format(out, "    %s\n", g->arguments.items[i].data);
    for (unsigned i = 0; i < g->lines.count; i++)
        put_format(out, "%s%s\n", text_starts_with(g->lines.items[i], "bb.") ? "  " : "    ",
                   g->lines.items[i].data);
}

static Generator start(Arena *arena, const Recipe *recipe, Random random)
{
    Generator g = {recipe, arena, random, .block_count = 1, .float_flags = ""};
    // An odd type often makes a pass give up.
    g.oddness = !recipe->length && chance(&g, recipe->is_executable ? 15 : 33) ? 100 : 0;
    g.sharing = ONE_OF(&g, unsigned, 0, 50, 90);
    g.uniform_share = ONE_OF(&g, unsigned, 0, 0, 40, 100);
    return g;
}

void put_random_function(Buffer *out, Text name, const Recipe *recipe)
{
    enum { MAX_TRIES = 20 };
    Arena arena = {0};
    Generator g = start(&arena, recipe, (Random){recipe->seed});
    put_format(out, "---\nname: %.*s\n%stracksRegLiveness: true\nbody: |\n", TEXT_ARG(name),
               recipe->kind == GENERATE_GRAPHS ? "legalized: true\n" : "");
    if (recipe->kind == GENERATE_GRAPHS) {
        put_random_graph(out, &g);
    } else {
        fill(&g);
        for (unsigned tries = 1; tries < MAX_TRIES && hangs_llc(&g); tries++) {
            g = start(&arena, recipe, g.random);
            fill(&g);
        }
        add_return(&g);
        put_body_of(out, &g);
    }
    put_string(out, "...\n");
    arena_release(&arena);
}
