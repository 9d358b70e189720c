// Legal code with few kinds of instruction, in a random graph of blocks. The entry reaches every
// block, and nearly always every block reaches an exit.
#include "utils/workbench/generate/generator.h"

enum { MAX_BLOCKS = 11, MAX_PHIS = 3 };

// A bit for each block.
typedef uint32_t BlockSet;

typedef struct {
    unsigned successors[2];
    unsigned successor_count;
    BlockSet predecessors;
    BlockSet dominators;
    Values values; // its PHIs come first
    unsigned phi_count;
    TextList lines;
} GraphBlock;

typedef struct {
    Generator *g;
    GraphBlock blocks[MAX_BLOCKS];
    unsigned count;
    unsigned divergent_share;
} Graph;

static void add_edges(Graph *graph, unsigned number, unsigned backward_share)
{
    Generator *g = graph->g;
    GraphBlock *block = &graph->blocks[number];
    bool is_backward = number > 0 && chance(g, backward_share);
    unsigned other =
        is_backward ? 1 + below(g, number) : number + 1 + below(g, graph->count - number - 1);
    block->successor_count = other != number + 1 && chance(g, 80) ? 2 : 1;
    unsigned place = below(g, block->successor_count);
    block->successors[place] = number + 1;
    block->successors[!place] = other;
    if (graph->blocks[number + 1].predecessors && chance(g, 40)) {
        block->successors[0] = other;
        block->successor_count = chance(g, 85);
    }
    for (unsigned i = 0; i < block->successor_count; i++)
        graph->blocks[block->successors[i]].predecessors |= 1U << number;
}

static void find_dominators(Graph *graph)
{
    for (unsigned i = 0; i < graph->count; i++)
        graph->blocks[i].dominators = i == 0 ? 1 : UINT32_MAX;
    for (unsigned round = 0; round < graph->count; round++) {
        for (unsigned i = 1; i < graph->count; i++) {
            BlockSet common = UINT32_MAX;
            for (unsigned k = 0; k < graph->count; k++)
                if (graph->blocks[i].predecessors >> k & 1)
                    common &= graph->blocks[k].dominators;
            graph->blocks[i].dominators = common | 1U << i;
        }
    }
}

// Mostly a recent one.
static const char *known_value(Graph *graph, const GraphBlock *block, Type type)
{
    Values known = {0};
    for (unsigned i = 0; i < graph->count; i++)
        for (unsigned k = 0; (block->dominators >> i & 1) && k < graph->blocks[i].values.count; k++)
            if (type_equal(graph->blocks[i].values.items[k].type, type))
                VEC_PUSH(graph->g->arena, &known, graph->blocks[i].values.items[k]);
    unsigned reach = known.count > 3 && chance(graph->g, 60) ? 3 : known.count;
    return known.items[known.count - 1 - below(graph->g, reach)].name;
}

// In the line, W stands for a known word, B for a bit and P for a pointer, each after a '?'.
static const char *define(Graph *graph, GraphBlock *block, Type type, const char *line)
{
    Buffer text = {0};
    Text rest = text_of(line);
    for (put_text(&text, text_split(&rest, '?')); rest.size > 0;
         put_text(&text, text_split(&rest, '?'))) {
        Type wanted = text_consume(&rest, "W")   ? S32
                      : text_consume(&rest, "B") ? S1
                                                 : pointer_in(3);
        text_consume(&rest, "P");
        put_string(&text, known_value(graph, block, wanted));
    }
    Value value = emit(graph->g, type, "%s", buffer_keep(graph->g->arena, &text).data);
    VEC_PUSH(graph->g->arena, &block->values, value);
    return value.name;
}

static void add_instr(Graph *graph, GraphBlock *block)
{
    const struct {
        Type type;
        const char *line;
    } choices[] = {
        {S32, "G_ADD ?W, ?W"},
        {S32, "G_CONSTANT i32 5"},
        {S32, "G_SELECT ?B, ?W, %1"},
        {S32, "G_FCONSTANT float 1.0"},
        {S1, "G_XOR ?B, ?B"},
        {S1, "G_IMPLICIT_DEF"},
        {S32, "G_PTRTOINT ?P"},
        {pointer_in(3), "G_INTTOPTR ?W"},
        {S1, "G_ICMP intpred(eq), ?W, %1"},
    };
    unsigned choice = below(graph->g, COUNT_OF(choices));
    define(graph, block, choices[choice].type, choices[choice].line);
}

static void add_conditional_branch(Graph *graph, GraphBlock *block)
{
    Generator *g = graph->g;
    const char *condition =
        define(graph, block, S1,
               chance(g, graph->divergent_share) ? "G_ICMP intpred(ult), %0, ?W"
                                                 : "G_ICMP intpred(ult), ?W, ?W");
    if (!chance(g, graph->divergent_share / 2)) {
        add_line(g, "G_BRCOND %s, %%bb.%u", condition, block->successors[0]);
        return;
    }
    unsigned wave_size = g->recipe->wave_size;
    const char *mask = wave_size == 32 ? "sreg_32_xm0_xexec" : "sreg_64_xexec";
    const char *copy = new_value(g, S1).name;
    add_line(g, "%s:%s(s1) = COPY %s", copy, mask, condition);
    add_line(
        g, "%s:%s(s%u) = SI_IF %s, %%bb.%u, implicit-def $exec, implicit-def $scc, implicit $exec",
        new_value(g, scalar_type(wave_size)).name, mask, wave_size, copy, block->successors[0]);
}

static void fill_block(Graph *graph, GraphBlock *block)
{
    Generator *g = graph->g;
    block->phi_count = __builtin_popcount(block->predecessors) > 1 ? below(g, MAX_PHIS + 1) : 0;
    for (unsigned i = 0; i < block->phi_count; i++) {
        Value phi = new_value(g, chance(g, 66) ? S1 : S32);
        VEC_PUSH(g->arena, &block->values, phi);
    }
    for (unsigned i = below(g, 4); i > 0; i--)
        add_instr(graph, block);
    if (block->successor_count == 2)
        add_conditional_branch(graph, block);
    if (block->successor_count > 0) {
        add_line(g, "G_BR %%bb.%u", block->successors[block->successor_count - 1]);
    } else {
        Buffer uses = {0};
        for (unsigned i = 0; i < 4; i++)
            put_format(&uses, ", implicit %s", known_value(graph, block, i % 2 ? S1 : S32));
        add_line(g, "S_ENDPGM 0%s", buffer_keep(g->arena, &uses).data);
    }
    block->lines = g->lines;
    g->lines = (TextList){0};
}

static void put_phi(Buffer *out, Graph *graph, const GraphBlock *block, Value phi)
{
    put_format(out, "    %s:_(%s) = G_PHI", phi.name, type_text(graph->g, phi.type));
    unsigned start = below(graph->g, graph->count);
    const char *separator = " ";
    for (unsigned i = 0; i < graph->count; i++) {
        unsigned from = (start + i) % graph->count;
        if (!(block->predecessors >> from & 1))
            continue;
        put_format(out, "%s%s, %%bb.%u", separator,
                   known_value(graph, &graph->blocks[from], phi.type), from);
        separator = ", ";
    }
    put_char(out, '\n');
}

void put_random_graph(Buffer *out, Generator *g)
{
    Graph graph = {g, .count = 3 + below(g, MAX_BLOCKS - 2)};
    graph.divergent_share = ONE_OF(g, unsigned, 10, 40, 80);
    unsigned backward_share = ONE_OF(g, unsigned, 0, 20, 50);
    for (unsigned i = 0; i + 1 < graph.count; i++)
        add_edges(&graph, i, backward_share);
    find_dominators(&graph);
    define(&graph, graph.blocks, S32, "COPY $vgpr0");
    define(&graph, graph.blocks, S32, "COPY $sgpr0");
    define(&graph, graph.blocks, S1, "G_CONSTANT i1 true");
    define(&graph, graph.blocks, pointer_in(3), "G_INTTOPTR %1");
    for (unsigned i = 0; i < graph.count; i++)
        fill_block(&graph, &graph.blocks[i]);

    for (unsigned i = 0; i < graph.count; i++) {
        const GraphBlock *block = &graph.blocks[i];
        put_format(out, "  bb.%u:\n%s", i, i == 0 ? "    liveins: $vgpr0, $sgpr0\n" : "");
        for (unsigned k = 0; k < block->phi_count; k++)
            put_phi(out, &graph, block, block->values.items[k]);
        for (unsigned k = 0; k < block->lines.count; k++)
            put_format(out, "    %s\n", block->lines.items[k].data);
    }
}
