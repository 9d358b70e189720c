// Lengauer and Tarjan's algorithm, with path compression. Vertices are numbered from 1 in the order
// of a depth-first search, and 0 is none.
#include "mir/analysis/dominators.h"

typedef struct {
    Block *block;
    uint32_t parent; // in the search
    uint32_t next_successor;
    uint32_t semi;
    uint32_t dominator;
    uint32_t ancestor; // among the vertices that are done
    uint32_t least;    // the vertex with the least `semi` on the way to that ancestor
    uint32_t bucket;   // the first vertex whose `semi` is this one
    uint32_t next_in_bucket;
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t count;
    uint32_t *numbers; // by block number
    uint32_t *path;
    bool is_backward; // vertex 1 then has no block, and leads to the exits
} Search;

static uint32_t edge_count(const Block *block, bool is_backward)
{
    return is_backward ? block->predecessors.count : block->successors.count;
}

static Block *edge_end(const Block *block, bool is_backward, uint32_t index)
{
    return is_backward ? block->predecessors.items[index] : block->successors.items[index].block;
}

static uint32_t add_vertex(Search *s, Block *block, uint32_t parent)
{
    uint32_t v = s->numbers[block->number] = ++s->count;
    s->vertices[v] = (Vertex){.block = block, .parent = parent, .semi = v, .least = v};
    return v;
}

static void number_blocks(Search *s, Block *root, uint32_t parent)
{
    for (uint32_t v = add_vertex(s, root, parent); v != parent;) {
        Vertex *vertex = &s->vertices[v];
        if (vertex->next_successor == edge_count(vertex->block, s->is_backward)) {
            v = vertex->parent;
            continue;
        }
        Block *next = edge_end(vertex->block, s->is_backward, vertex->next_successor++);
        if (!s->numbers[next->number])
            v = add_vertex(s, next, v);
    }
}

static uint32_t least_above(Search *s, uint32_t v)
{
    Vertex *vertices = s->vertices;
    uint32_t length = 0;
    for (uint32_t u = v; vertices[vertices[u].ancestor].ancestor; u = vertices[u].ancestor)
        s->path[length++] = u;
    while (length > 0) {
        Vertex *vertex = &vertices[s->path[--length]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->least].semi < vertices[vertex->least].semi)
            vertex->least = above->least;
        vertex->ancestor = above->ancestor;
    }
    return vertices[v].least;
}

static void find_semidominator(Search *s, uint32_t v)
{
    Vertex *vertices = s->vertices;
    Vertex *vertex = &vertices[v];
    uint32_t least_semi = vertex->parent;
    for (unsigned i = 0; i < edge_count(vertex->block, !s->is_backward); i++) {
        uint32_t from = s->numbers[edge_end(vertex->block, !s->is_backward, i)->number];
        uint32_t semi = from ? vertices[least_above(s, from)].semi : v;
        if (semi < least_semi)
            least_semi = semi;
    }
    vertex->semi = least_semi;
    vertex->next_in_bucket = vertices[vertex->semi].bucket;
    vertices[vertex->semi].bucket = v;
    vertex->ancestor = vertex->parent;

    for (uint32_t u = vertices[vertex->parent].bucket; u; u = vertices[u].next_in_bucket) {
        uint32_t least = least_above(s, u);
        vertices[u].dominator = vertices[least].semi < vertices[u].semi ? least : vertex->parent;
    }
    vertices[vertex->parent].bucket = 0;
}

// A dominator has a lower number than what it dominates, so no recursion is needed. Children lie
// in the order of the search.
static void place_subtrees(const Search *s, DominatorNode *nodes)
{
    uint32_t *sizes = s->path;
    memset(sizes, 0, (s->count + 1) * sizeof *sizes);
    for (uint32_t v = s->count; v > 0; v--)
        sizes[s->vertices[v].dominator] += ++sizes[v];
    uint32_t *next_places = sizes;
    next_places[0] = 0;
    for (uint32_t v = 1; v <= s->count; v++) {
        const Vertex *vertex = &s->vertices[v];
        DominatorNode node = {s->vertices[vertex->dominator].block, next_places[vertex->dominator],
                              sizes[v]};
        next_places[vertex->dominator] += node.size;
        next_places[v] = node.first + 1;
        if (vertex->block)
            nodes[vertex->block->number] = node;
    }
}

static Search begin_search(const Function *function, bool is_backward)
{
    Arena *arena = function->arena;
    uint32_t count = function->block_count;
    return (Search){ARENA_ARRAY(arena, Vertex, count + 2), is_backward,
                    ARENA_ARRAY(arena, uint32_t, count), ARENA_ARRAY(arena, uint32_t, count + 2),
                    is_backward};
}

static Dominators finish_search(const Function *function, Search *s)
{
    for (uint32_t v = s->count; v > 1; v--)
        find_semidominator(s, v);
    for (uint32_t v = 2; v <= s->count; v++) {
        Vertex *vertex = &s->vertices[v];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = s->vertices[vertex->dominator].dominator;
    }
    Dominators dominators = {ARENA_ARRAY(function->arena, DominatorNode, function->block_count)};
    place_subtrees(s, dominators.nodes);
    return dominators;
}

Dominators find_dominators(const Function *function)
{
    Search s = begin_search(function, false);
    if (function->first_block)
        number_blocks(&s, function->first_block, 0);
    return finish_search(function, &s);
}

// Of a block that reaches no exit: the last one that a search from it finds.
static Block *furthest_block(Search *s, Block *start)
{
    uint32_t count = s->count;
    s->is_backward = false;
    number_blocks(s, start, 1);
    s->is_backward = true;
    Block *furthest = s->vertices[s->count].block;
    while (s->count > count)
        s->numbers[s->vertices[s->count--].block->number] = 0;
    return furthest;
}

Dominators find_post_dominators(const Function *function)
{
    Search s = begin_search(function, true);
    s.vertices[1] = (Vertex){.semi = 1, .least = 1};
    FOR_EACH_BLOCK(block, function)
        if (block->successors.count == 0)
            number_blocks(&s, block, 1);
    FOR_EACH_BLOCK(block, function)
        if (!s.numbers[block->number])
            number_blocks(&s, furthest_block(&s, block), 1);
    return finish_search(function, &s);
}

Block *common_dominator(const Dominators *dominators, Block *a, const Block *b)
{
    while (a && !block_dominates(dominators, a, b))
        a = immediate_dominator(dominators, a);
    return a;
}
