// Where the elements of matrices lie in a wave's registers. Each sum is rounded once.
#include "mir/meaning/term/compute.h"
#include "targets/amdgpu/meaning/instructions/matrix.h"

typedef double (*Elements)[MAX_WAVE_SIZE]; // by their place in the registers, and by lane

typedef struct {
    const Product *product;
    bool is_mfma;
    unsigned lanes;
    unsigned blocks; // products that one instruction works out side by side
    unsigned held;   // elements of a row of A, or a column of B, in each lane
    unsigned stride; // of C's elements, in bits
} Shape;

typedef struct {
    unsigned block;
    unsigned row;
} Place;

static Term as_double(Machine *machine, const Matrix *m, Term x)
{
    if (m->kind == ELEMENT_INTEGER)
        return term_from_int(x, m->is_signed, 64);
    return term_convert(m->kind == ELEMENT_FLOAT ? x
                        : m->kind == ELEMENT_BF16
                            ? term_from_bfloat(x)
                            : term_from_float8(machine, x, m->kind == ELEMENT_BF8),
                        64);
}

static Elements elements_of(Machine *machine, const Matrix *m, unsigned first, unsigned stride)
{
    Elements elements = arena_alloc(machine->arena, m->registers->bits / stride * sizeof *elements);
    for (unsigned i = 0; i < m->registers->bits / stride; i++) {
        Term x = as_double(machine, m,
                           term_extract(term_plain(m->registers), first + i * stride, m->bits));
        for (unsigned lane = 0; lane < machine->pool->wave_size; lane++)
            elements[i][lane] = real_of_bits(term_value(x, lane).word, 64);
    }
    return elements;
}

// MFMA deals out runs of four rows to the groups of lanes in turn.
static Place place_of(const Machine *machine, const Shape *s, unsigned lane, unsigned item)
{
    unsigned size = s->product->size;
    unsigned group = lane / size;
    unsigned groups = s->lanes / size;
    if (!s->is_mfma && !is_since(machine, GENERATION_GFX12))
        return (Place){0, item * groups + group};
    if (!s->is_mfma)
        return (Place){0, group % 2 * 8 + group / 2 * 4 + item};
    unsigned run = s->product->c.bits == 64 ? 1 : 4;
    unsigned index = (item / run * groups + group) * run + item % run;
    return (Place){index / size, index % size};
}

static double sum_at(const Shape *s, Elements a, Elements b, Place place, unsigned column,
                     double sum)
{
    const Product *p = s->product;
    unsigned a_block = (place.block >> p->cbsz << p->cbsz) + (p->cbsz ? (unsigned)p->abid : 0);
    for (unsigned k = 0; k < p->depth; k++) {
        unsigned group = k / s->held * s->blocks;
        sum += a[k % s->held][(place.row + p->size * (a_block + group)) % s->lanes] *
               b[k % s->held][column + p->size * (place.block + group)];
    }
    return sum;
}

static Term element_of(Machine *machine, const Product *p, const double *sums)
{
    WideInt values[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < machine->pool->wave_size; lane++)
        values[lane] = wide_unsigned(machine->arena, 64, bits_of_real(sums[lane], 64));
    Term x = term_lanes(machine->pool, values);
    if (p->c.kind == ELEMENT_INTEGER)
        return term_zext(term_to_int(x, true, p->clamps ? 32 : 64, NULL), 32);
    return p->c.kind == ELEMENT_BF16 ? term_to_bfloat(x) : term_convert(x, p->c.bits);
}

static bool find_shape(const Machine *machine, const Product *p, Shape *s)
{
    bool is_gfx11 = !has_word(p->name, "mfma") && !is_since(machine, GENERATION_GFX12);
    *s = (Shape){p, has_word(p->name, "mfma"), machine->pool->wave_size,
                 .stride = is_gfx11 ? 32 : p->c.bits};
    if (p->a.kind == ELEMENT_OTHER || p->size == 0 || p->blgp || p->cbsz < 0 ||
        p->cbsz > (has_word(p->name, "f8f6f4") ? 0 : 4) || (p->c.bits == 64 && p->size == 4) ||
        has_word(p->name, "bf16f32"))
        return false;
    s->blocks = p->c.registers->bits / s->stride * s->lanes / (p->size * p->size);
    s->held = is_gfx11 ? p->depth : p->depth * p->size * s->blocks / s->lanes;
    return s->held > 0 && s->blocks * p->size <= s->lanes &&
           p->c.registers->bits / s->stride * s->lanes == s->blocks * p->size * p->size &&
           s->held * p->a.bits <= MIN(p->a.registers->bits, p->b.registers->bits);
}

Term multiply_matrices(Machine *machine, const Product *p)
{
    Shape s;
    if (!find_shape(machine, p, &s))
        return NULL;
    if (!term_is_zero(term_any(
            term_loose_bits(term_concat(TERMS(p->a.registers, p->b.registers, p->c.registers))))))
        return machine_undefined(machine, p->c.registers->bits);
    unsigned first = p->uses_high_half && s.stride > p->c.bits ? 16 : 0;
    Elements a = elements_of(machine, &p->a, 0, p->a.bits);
    Elements b = elements_of(machine, &p->b, 0, p->b.bits);
    Elements c = elements_of(machine, &p->c, first, s.stride);
    Term result = p->c.registers;
    for (unsigned item = 0; item < result->bits / s.stride; item++) {
        for (unsigned lane = 0; lane < s.lanes; lane++)
            c[item][lane] =
                sum_at(&s, a, b, place_of(machine, &s, lane, item), lane % p->size, c[item][lane]);
        result = term_insert(result, element_of(machine, p, c[item]), first + item * s.stride);
    }
    return result;
}
