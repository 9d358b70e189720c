// Emits the steps of a pattern that has matched.
#include "isel/select/pattern.h"

enum { MAX_STEP_ARGUMENTS = 32 };

typedef struct {
    Selector *selector;
    const Pattern *pattern;
    Match *match;
    Reg values[MAX_PATTERN_STEPS];
} Emission;

typedef struct {
    Argument items[MAX_STEP_ARGUMENTS];
    unsigned count;
} ArgumentList;

// The root's results go to the last step. Any further result of that step is dead.
static void add_results(Emission *emission, const PatternStep *step, bool is_last,
                        ArgumentList *arguments)
{
    Function *function = emission->selector->function;
    const Instr *root = emission->match->root;
    unsigned count = opcode_result_count(target_opcode_info(function->target, step->opcode));
    // llc creates their registers last to first.
    arguments->count = count;
    for (unsigned i = count; i-- > 0;) {
        bool is_given = is_last && i < instr_result_count(root);
        Type type = i > 0 ? S1 : NO_TYPE; // a further result is a carry
        Argument result = def(is_given ? instr_reg(root, i) : reg_create(function, type));
        if (i == 0 && (emission->pattern->flags & PATTERN_EARLY_CLOBBER))
            result.operand.reg_flags |= REG_EARLY_CLOBBER;
        if (!is_given && (is_last || i > 0))
            result.operand.reg_flags |= REG_DEAD;
        arguments->items[i] = result;
    }
}

static void inherit(Instr *instr, const Instr *root, unsigned pattern_flags)
{
    if (!(pattern_flags & PATTERN_LIVE_DEFS))
        discard_implicit_defs(instr);
    if (instr_is(instr, OPCODE_LOADS | OPCODE_STORES)) {
        for (unsigned i = 0; i < root->memory_count; i++)
            instr_add_memory(instr, root->memory[i]);
    }
    if (pattern_flags & PATTERN_NO_FLAGS)
        return;

    InstrFlags flags = root->flags;
    if (instr_is(instr, OPCODE_FP_EXCEPTIONS) && !instr_is(root, OPCODE_FP_EXCEPTIONS))
        flags |= FLAG_NOFPEXCEPT;
    instr_set_flags(instr, flags);
}

static void build_input(Emission *emission, Opcode user, const StepInput *input,
                        ArgumentList *arguments)
{
    Selector *s = emission->selector;
    Argument *first = &arguments->items[arguments->count];
    if (input->kind == INPUT_OF_NAME) {
        Group group = emission->match->groups[input->value];
        group.user = user;
        if (group.is_built_for_each_use)
            group.build(s, &group);
        memcpy(first, group.arguments, group.count * sizeof(Argument));
        arguments->count += group.count;
    } else {
        *first = input->kind == INPUT_OF_STEP  ? use(emission->values[input->value])
                 : input->kind == INPUT_OF_REG ? use((Reg){(uint32_t)input->value})
                                               : imm(input->value);
        arguments->count++;
    }

    if (input->role)
        first->role = input->role;
    if (input->sub_reg)
        first->operand.sub_reg = input->sub_reg;
    if (input->sub_reg && !input->reg_class) {
        Reg whole = first->operand.reg;
        constrain_reg(s->function, whole, s->target->natural_class(s->function, whole));
    }
    if (input->physical) {
        inherit(build_loose(s, OP_COPY, def((Reg){input->physical}), *first), emission->match->root,
                emission->pattern->flags);
        arguments->count--;
    }
}

static void build_step(Emission *emission, unsigned index)
{
    Selector *s = emission->selector;
    const PatternStep *step = &emission->pattern->steps[index];
    bool is_last = index + 1 == emission->pattern->step_count;
    ArgumentList arguments;
    arguments.count = 0;
    add_results(emission, step, is_last, &arguments);
    for (unsigned i = 0; i < step->input_count; i++)
        build_input(emission, step->opcode, &step->inputs[i], &arguments);

    Instr *instr = build_unconstrained(s, step->opcode, arguments.items, arguments.count);
    inherit(instr, emission->match->root, emission->pattern->flags);
    if (step->reg_class)
        constrain_operand(s, instr, 0, step->reg_class);
    for (unsigned i = 0; i < step->input_count; i++)
        if (step->inputs[i].reg_class)
            constrain_operand(s, instr, instr_result_count(instr) + i, step->inputs[i].reg_class);
    constrain_instr(s, instr);
    if (is_last || instr_result_count(instr) == 0)
        return;

    // The type shows only in a function that fails further up.
    Reg value = emission->values[index] = instr_result(instr);
    RegClassId reg_class = reg_info(s->function, value)->reg_class;
    unsigned class_bits = s->function->target->reg_classes[reg_class].bits;
    reg_set_type(s->function, value, scalar_type(step->type_bits ? step->type_bits : class_bits));
}

void build_pattern(Selector *s, const Pattern *pattern, Match *match)
{
    for (unsigned i = 0; i < pattern->node_count; i++) {
        Group *group = &match->groups[pattern->nodes[i].name];
        if (pattern->nodes[i].kind == NODE_NAME && group->build && !group->is_built_for_each_use)
            group->build(s, group);
    }
    Emission emission = {s, pattern, match};
    for (unsigned i = 0; i < pattern->step_count; i++)
        build_step(&emission, i);
    instr_erase(match->root);
}
