// What the parts of the generator share. C does not order a call's arguments, so at most one of
// them may draw a random number.
#pragma once

#include "mir/support/random.h"
#include "utils/workbench/generate/generate.h"
#include "utils/workbench/samples/type_filters.h"

typedef struct {
    const char *name; // "%3"
    Type type;
} Value;

typedef VEC(Value) Values;

typedef struct {
    Opcode opcode;
    Type results[2];
    unsigned result_count;
    Text text; // from the flags on
} Operation;

// What the current block may use.
typedef struct {
    Values results;
    Values inputs; // arguments and constants
    Values unused;
    VEC(Operation) history;
} Scope;

typedef struct {
    const Recipe *recipe;
    Arena *arena;
    Random random;
    TextList arguments; // the lines that read registers
    TextList lines;
    Values values; // by number
    Values kept;   // besides the unused ones
    Scope scope;
    unsigned block; // the current one
    unsigned block_count;
    unsigned next_output; // the first VGPR that holds no result yet
    unsigned depth;       // of branches and loops, or of idioms within idioms
    // Percentages, which differ from function to function.
    unsigned oddness;
    unsigned sharing;
    unsigned uniform_share;
    const char *float_flags; // that most float operations of an idiom get
} Generator;

static inline unsigned below(Generator *g, unsigned limit)
{
    return random_below(&g->random, limit);
}

static inline bool chance(Generator *g, unsigned percent)
{
    return below(g, 100) < percent;
}

#define ONE_OF(g, T, ...) ((T[]){__VA_ARGS__})[below(g, sizeof((T[]){__VA_ARGS__}) / sizeof(T))]

static inline const char *name_of(const Generator *g, Opcode opcode)
{
    return opcode_name(opcode, &shared_opcodes[opcode], g->recipe->release);
}

// Of a list with spaces between.
Text random_word_of(Generator *g, const char *words);
// Now and then some of them, each with a space after it.
const char *some_flags(Generator *g, const char *words);
const char *flags_for(Generator *g, Opcode opcode);
const char *random_predicate(Generator *g, Opcode comparison);

// types.c
// Mostly that of the last result, so that chains form. `filter` may be NULL.
Type random_type(Generator *g, TypeFilter filter);
unsigned random_width(Generator *g);
Type pointer_in(unsigned space);
const char *type_text(Generator *g, Type type);

// values.c
void add_line(Generator *g, const char *format, ...) PRINTF_LIKE(2);
Value new_value(Generator *g, Type type);
// An instruction that only serves another.
Value emit(Generator *g, Type type, const char *format, ...) PRINTF_LIKE(3);
// One whose results later operations may use. Gives the first.
Value emit_operation(Generator *g, Operation operation);
Values emit_unmerge(Generator *g, Type piece, Value whole);
Value emit_list(Generator *g, Type type, const char *opcode, Values sources);
Value constant_of(Generator *g, Type type, int64_t number);
int64_t random_number(Generator *g);
// `number` is as LLVM IR has it; NULL for a random one.
Value float_constant_of(Generator *g, Type type, const char *number);
Value argument_of(Generator *g, Type type);
// Mostly an earlier result. A new input is a constant in `constant_share` percent of the cases.
Value value_of(Generator *g, Type type, unsigned constant_share);
Value float_value_of(Generator *g, Type type);
Value load_of(Generator *g, Type type);
// In `percent` of the cases the value gets a use at the function's end.
Value perhaps_kept(Generator *g, Value value, unsigned percent);
// Passes it on as real code would, and gives the register that holds it.
const char *pass_on(Generator *g, Value value);

// operations.c
void add_operation(Generator *g, Opcode opcode, IntrinsicId intrinsic);
void add_operations(Generator *g, unsigned count);
// flow.c
void add_control_flow(Generator *g);
// graph.c
void put_random_graph(Buffer *out, Generator *g);
// idioms.c
Value random_idiom(Generator *g);
Value idiom_of(Generator *g, Type type, bool is_float);
// An argument, a constant, an undefined value or a small idiom.
Value some_value(Generator *g, Type type);
// shapes.c
Value random_shape(Generator *g);
// patterns.c
void add_pattern(Generator *g, const Pattern *pattern);
