// Branches and loops, nested, with PHIs of any type.
#include "utils/workbench/generate/operands.h"

enum { MAX_PHIS = 2, MAX_DEPTH = 2 };

typedef struct {
    Type types[MAX_PHIS];
    unsigned count;
    bool is_divergent; // and marked as such
    Type mask;
} Region;

typedef struct {
    Value values[MAX_PHIS];
    unsigned block;
} Edge;

static void start_block(Generator *g, unsigned number)
{
    g->block = number;
    add_line(g, "bb.%u:", number);
}

static Edge edge_from_here(Generator *g, const Region *region)
{
    Edge edge = {.block = g->block};
    for (unsigned i = 0; i < region->count; i++)
        edge.values[i] = value_of(g, region->types[i], 8);
    return edge;
}

// In executable code, only a branch that is marked as divergent may depend on a VGPR.
static Value branch_input(Generator *g, const Region *region)
{
    if (!g->recipe->is_executable)
        return value_of(g, S32, 8);
    unsigned share = g->uniform_share;
    g->uniform_share = region->is_divergent ? 0 : 100;
    Value word = argument_of(g, S32);
    g->uniform_share = share;
    return emit(g, S32, "G_AND %s, %s", word.name, constant_of(g, S32, 3).name);
}

// For blocks that do not dominate what follows. What they leave unused gets its use there.
static Edge add_arm(Generator *g, const Region *region, unsigned block, unsigned next)
{
    Scope outer = g->scope;
    g->scope.unused = (Values){0};
    start_block(g, block);
    g->depth++;
    add_operations(g, g->depth < MAX_DEPTH ? ONE_OF(g, unsigned, 0, 1, 1, 2) : 0);
    Edge edge = edge_from_here(g, region);
    for (unsigned i = 0; i < g->scope.unused.count; i++)
        add_line(g, "S_NOP 0, implicit %s", pass_on(g, g->scope.unused.items[i]));
    add_line(g, "G_BR %%bb.%u", next);
    g->depth--;
    g->scope = outer;
    return edge;
}

static void add_phi(Generator *g, Type type, const char *sources)
{
    emit_operation(g, (Operation){G_PHI, {type}, 1, text_format(g->arena, "G_PHI %s", sources)});
}

static void add_end_of_divergence(Generator *g, Value mask)
{
    add_line(g, "G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), %s", mask.name);
}

static void add_diamond(Generator *g, const Region *region)
{
    bool has_else = !region->is_divergent && chance(g, 50);
    Edge other = has_else ? (Edge){0} : edge_from_here(g, region);
    unsigned then = g->block_count;
    unsigned join = then + 1 + has_else;
    g->block_count = join + 1;
    Value word = branch_input(g, region);
    Value limit = g->recipe->is_executable ? constant_of(g, S32, 2) : value_of(g, S32, 50);
    Value condition = emit(g, S1, "G_ICMP intpred(ult), %s, %s", word.name, limit.name);
    Value mask = {0};
    if (region->is_divergent) {
        Value taken = new_value(g, S1);
        mask = new_value(g, region->mask);
        add_line(g,
                 "%s:_(s1), %s:_(%s) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.if), %s",
                 taken.name, mask.name, type_text(g, mask.type), condition.name);
        condition = taken;
    }
    add_line(g, "G_BRCOND %s, %%bb.%u", condition.name, then);
    add_line(g, "G_BR %%bb.%u", then + 1);
    Edge first = add_arm(g, region, then, join);
    if (has_else)
        other = add_arm(g, region, then + 1, join);

    start_block(g, join);
    for (unsigned i = 0; i < region->count; i++)
        add_phi(g, region->types[i],
                text_format(g->arena, "%s, %%bb.%u, %s, %%bb.%u", other.values[i].name, other.block,
                            first.values[i].name, first.block)
                    .data);
    if (region->is_divergent)
        add_end_of_divergence(g, mask);
}

// The PHI's line gets its second source once that is known.
static void complete_phi(Generator *g, unsigned line, Value value)
{
    g->lines.items[line] =
        text_format(g->arena, "%s, %s, %%bb.%u", g->lines.items[line].data, value.name, g->block);
}

// It runs one to four times.
static Value add_exit_test(Generator *g, Value round, Value rounds, unsigned phi_line)
{
    complete_phi(g, phi_line,
                 emit(g, S32, "G_ADD %s, %s", round.name, constant_of(g, S32, 1).name));
    return emit(g, S1, "G_ICMP intpred(uge), %s, %s", round.name, rounds.name);
}

// As in llc's input, a value leaves a divergent loop only through a PHI.
static void close_divergent_loop(Generator *g, Scope outer, Value left, unsigned latch)
{
    Value mask = emit(g, left.type, "G_PHI %s, %%bb.%u", left.name, latch);
    Values inner = g->scope.unused;
    g->scope = outer;
    for (unsigned i = 0; i < inner.count; i++)
        add_phi(g, inner.items[i].type,
                text_format(g->arena, "%s, %%bb.%u", inner.items[i].name, latch).data);
    add_end_of_divergence(g, mask);
}

static void add_loop(Generator *g, const Region *region)
{
    Edge entry = edge_from_here(g, region);
    Value rounds = branch_input(g, region);
    Value zero = constant_of(g, S32, 0);
    Value none = region->is_divergent ? constant_of(g, region->mask, 0) : zero;
    Scope outer = g->scope;
    unsigned header = g->block_count++;
    add_line(g, "G_BR %%bb.%u", header);
    start_block(g, header);
    if (region->is_divergent)
        g->scope.unused = (Values){0};

    unsigned first_phi = g->lines.count;
    for (unsigned i = 0; i < region->count; i++)
        add_phi(g, region->types[i],
                text_format(g->arena, "%s, %%bb.%u", entry.values[i].name, entry.block).data);
    Value round = emit(g, S32, "G_PHI %s, %%bb.%u", zero.name, entry.block);
    Value left = region->is_divergent
                     ? emit(g, none.type, "G_PHI %s, %%bb.%u", none.name, entry.block)
                     : none;
    g->depth++;
    add_operations(g, g->depth < MAX_DEPTH ? 1 + below(g, 2) : 0);
    g->depth--;
    Edge latch = edge_from_here(g, region);
    for (unsigned i = 0; i < region->count; i++) {
        complete_phi(g, first_phi + i, latch.values[i]);
        VEC_PUSH(g->arena, &g->scope.unused, latch.values[i]);
    }
    Value is_done = add_exit_test(g, round, rounds, first_phi + region->count);
    if (region->is_divergent) {
        left = emit(g, left.type, "G_INTRINSIC intrinsic(@llvm.amdgcn.if.break), %s, %s",
                    is_done.name, left.name);
        complete_phi(g, first_phi + region->count + 1, left);
        is_done =
            emit(g, S1, "G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.loop), %s", left.name);
    }
    unsigned exit = g->block_count++;
    add_line(g, "G_BRCOND %s, %%bb.%u", is_done.name, exit);
    add_line(g, "G_BR %%bb.%u", header);
    start_block(g, exit);
    if (region->is_divergent)
        close_divergent_loop(g, outer, left, latch.block);
}

void add_control_flow(Generator *g)
{
    Region region = {.mask = scalar_type(g->recipe->wave_size)};
    region.count = ONE_OF(g, unsigned, 1, 1, 2);
    region.is_divergent = g->recipe->may_diverge && chance(g, 60);
    for (unsigned i = 0; i < region.count; i++)
        region.types[i] = chance(g, 15) ? S1 : random_type(g, NULL);
    (chance(g, 35) ? add_loop : add_diamond)(g, &region);
}
