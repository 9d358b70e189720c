// Turns a tree of logic operations on up to three values into one V_BITOP3.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"

enum { MAX_INPUTS = 3, MAX_DEPTH = 8, NO_TABLE = -1 };

typedef struct {
    Reg regs[MAX_INPUTS];
    unsigned count;
} Inputs;

// A truth table has a bit for each combination of the inputs.
typedef struct {
    int table;
    unsigned operation_count; // 0 where the value stays an input
} Logic;

static const uint8_t input_tables[MAX_INPUTS] = {0xf0, 0xcc, 0xaa};

static int table_of_input(const Inputs *inputs, Reg reg)
{
    for (unsigned i = 0; i < inputs->count; i++)
        if (reg_equal(inputs->regs[i], reg))
            return input_tables[i];
    return NO_TABLE;
}

static int table_of_inverse(const Function *function, const Inputs *inputs, Reg reg)
{
    const Instr *inverse = reg_def(function, reg);
    WideInt mask;
    if (!inverse || inverse->opcode != G_XOR ||
        !reg_constant(function, instr_reg(inverse, 2), &mask) || !wide_is_all_ones(mask))
        return NO_TABLE;
    int table = table_of_input(inputs, reg_through_copies(function, instr_reg(inverse, 1)));
    return table == NO_TABLE ? NO_TABLE : table ^ UINT8_MAX;
}

// Makes a source of `parent` an input, which replaces `parent` if that was one. Gives its table.
static int add_input(const Function *function, Inputs *inputs, Reg reg, Reg parent)
{
    WideInt value;
    if (reg_constant(function, reg, &value) && (wide_is_zero(value) || wide_is_all_ones(value)))
        return wide_is_zero(value) ? 0 : UINT8_MAX;
    unsigned i = 0;
    while (i < inputs->count && !reg_equal(inputs->regs[i], reg) &&
           !reg_equal(inputs->regs[i], parent))
        i++;
    if (i == MAX_INPUTS)
        return table_of_inverse(function, inputs, reg);
    inputs->count += i == inputs->count;
    inputs->regs[i] = reg;
    return input_tables[i];
}

static Logic absorb(const Function *function, Inputs *inputs, Reg reg, unsigned depth)
{
    const Instr *instr = reg_def(function, reg);
    if (!instr || depth == MAX_DEPTH ||
        (instr->opcode != G_AND && instr->opcode != G_OR && instr->opcode != G_XOR))
        return (Logic){0};
    Inputs before = *inputs;
    Reg sources[2];
    int tables[2];
    for (unsigned i = 0; i < 2; i++) {
        sources[i] = reg_through_copies(function, instr_source(instr, i));
        tables[i] = add_input(function, inputs, sources[i], reg);
        if (tables[i] == NO_TABLE) {
            *inputs = before;
            return (Logic){0};
        }
    }

    unsigned count = 1;
    for (unsigned i = 0; i < 2; i++) {
        Logic inner = absorb(function, inputs, sources[i], depth + 1);
        count += inner.operation_count;
        tables[i] = inner.operation_count ? inner.table : tables[i];
    }
    return (Logic){instr->opcode == G_AND  ? tables[0] & tables[1]
                   : instr->opcode == G_OR ? tables[0] | tables[1]
                                           : tables[0] ^ tables[1],
                   count};
}

// What the tree really computes from the inputs that it ended with.
static int true_table(const Function *function, const Inputs *inputs, Reg reg, unsigned depth)
{
    const Instr *instr = reg_def(function, reg);
    WideInt value;
    if (reg_constant(function, reg, &value) && (wide_is_zero(value) || wide_is_all_ones(value)))
        return wide_is_zero(value) ? 0 : UINT8_MAX;
    if (table_of_input(inputs, reg) != NO_TABLE || !instr || depth > MAX_DEPTH ||
        (instr->opcode != G_AND && instr->opcode != G_OR && instr->opcode != G_XOR))
        return table_of_input(inputs, reg);
    int x = true_table(function, inputs, reg_through_copies(function, instr_source(instr, 0)),
                       depth + 1);
    int y = true_table(function, inputs, reg_through_copies(function, instr_source(instr, 1)),
                       depth + 1);
    return x == NO_TABLE || y == NO_TABLE ? NO_TABLE
           : instr->opcode == G_AND       ? x & y
           : instr->opcode == G_OR        ? x | y
                                          : x ^ y;
}

// The rows that can occur: where a register is two of the inputs, those agree.
static int possible_rows(const Inputs *inputs)
{
    int rows = UINT8_MAX;
    for (unsigned i = 0; i < inputs->count; i++)
        rows &= ~(input_tables[i] ^ table_of_input(inputs, inputs->regs[i]));
    return rows;
}

// llc leaves these trees to the patterns for XOR3, OR3 and AND_OR.
static bool has_own_instruction(const Instr *instr)
{
    for (unsigned i = 0; i < 2; i++) {
        const Instr *inner = reg_def(instr->function, instr_source(instr, i));
        if (inner && instr->opcode != G_AND &&
            (inner->opcode == instr->opcode || (instr->opcode == G_OR && inner->opcode == G_AND)))
            return true;
    }
    return false;
}

bool select_truth_table(Selector *s, Instr *instr)
{
    Inputs inputs = {0};
    Logic logic = absorb(s->function, &inputs, instr_result(instr), 0);
    // As in llc, three operations are left alone, though two are not.
    bool is_half = type_equal(instr_type(instr, 0), S16);
    bool pays = logic.operation_count == 2 ? !is_half && !has_own_instruction(instr)
                                           : logic.operation_count > 3;
    if (!pays || inputs.count == 0)
        return false;
    int truth = true_table(s->function, &inputs, instr_result(instr), 0);
    if ((truth == NO_TABLE || ((logic.table ^ truth) & possible_rows(&inputs))) &&
        (is_since_23(s->function) ||
         !reproduces_fault(instr, "truth_table_forgets_a_shared_value")))
        return false;

    unsigned room = isa_constant_bus_limit(s->function->subtarget, OP_V_BITOP3_B32_e64);
    for (unsigned i = 0; i < inputs.count; i++) {
        if (is_sgpr(s->function, inputs.regs[i]) && room > 0)
            room--;
        else if (is_sgpr(s->function, inputs.regs[i]))
            inputs.regs[i] = build_temporary(s, OP_COPY, CLASS_VGPR_32, use(inputs.regs[i]));
    }
    while (inputs.count < MAX_INPUTS)
        inputs.regs[inputs.count++] = inputs.regs[0];
    Opcode opcode = !is_half                               ? OP_V_BITOP3_B32_e64
                    : !selector_has(s, FEATURE_TRUE16)     ? OP_V_BITOP3_B16_e64
                    : selector_has(s, FEATURE_REAL_TRUE16) ? OP_V_BITOP3_B16_gfx1250_t16_e64
                                                           : OP_V_BITOP3_B16_gfx1250_fake16_e64;
    build_target(s, opcode, def(instr_result(instr)), use(inputs.regs[0]), use(inputs.regs[1]),
                 use(inputs.regs[2]), with_role(ROLE_BITOP3, imm(logic.table)));
    return replaced(instr);
}
