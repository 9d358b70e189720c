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
} Search;

static uint32_t add_vertex(Search *s, Block *block, uint32_t parent)
{
    uint32_t v = s->numbers[block->number] = ++s->count;
    s->vertices[v] = (Vertex){.block = block, .parent = parent, .semi = v, .least = v};
    return v;
}

static void number_blocks(Search *s, Block *entry)
{
    for (uint32_t v = add_vertex(s, entry, 0); v != 0;) {
        Vertex *vertex = &s->vertices[v];
        if (vertex->next_successor == vertex->block->successors.count) {
            v = vertex->parent;
            continue;
        }
        Block *next = vertex->block->successors.items[vertex->next_successor++].block;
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
    for (unsigned i = 0; i < vertex->block->predecessors.count; i++) {
        uint32_t from = s->numbers[vertex->block->predecessors.items[i]->number];
        uint32_t semi = from ? vertices[least_above(s, from)].semi : v;
        if (semi < vertex->semi)
            vertex->semi = semi;
    }
    vertex->next_in_bucket = vertices[vertex->semi].bucket;
    vertices[vertex->semi].bucket = v;
    vertex->ancestor = vertex->parent;

    for (uint32_t u = vertices[vertex->parent].bucket; u; u = vertices[u].next_in_bucket) {
        uint32_t least = least_above(s, u);
        vertices[u].dominator = vertices[least].semi < vertices[u].semi ? least : vertex->parent;
    }
    vertices[vertex->parent].bucket = 0;
}

// A dominator has a lower number than what it dominates, so no recursion is needed.
static void place_subtrees(const Search *s, DominatorNode *nodes)
{
    for (uint32_t v = s->count; v > 0; v--) {
        DominatorNode *node = &nodes[s->vertices[v].block->number];
        node->size++;
        node->parent = s->vertices[s->vertices[v].dominator].block;
        if (node->parent) {
            node->first = 1 + nodes[node->parent->number].size;
            nodes[node->parent->number].size += node->size;
        }
    }
    for (uint32_t v = 2; v <= s->count; v++) {
        DominatorNode *node = &nodes[s->vertices[v].block->number];
        node->first += nodes[node->parent->number].first;
    }
}

Dominators find_dominators(const Function *function)
{
    Arena *arena = function->arena;
    uint32_t count = function->block_count;
    Search s = {.vertices = ARENA_ARRAY(arena, Vertex, count + 1),
                .numbers = ARENA_ARRAY(arena, uint32_t, count),
                .path = ARENA_ARRAY(arena, uint32_t, count)};
    if (function->first_block)
        number_blocks(&s, function->first_block);
    for (uint32_t v = s.count; v > 1; v--)
        find_semidominator(&s, v);
    for (uint32_t v = 2; v <= s.count; v++) {
        Vertex *vertex = &s.vertices[v];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = s.vertices[vertex->dominator].dominator;
    }
    Dominators dominators = {ARENA_ARRAY(arena, DominatorNode, count)};
    place_subtrees(&s, dominators.nodes);
    return dominators;
}
