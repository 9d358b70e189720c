// Emits target instructions, and gives their registers the classes that they ask for.
#pragma once

#include "mir/rules/match.h"

// What a target gives the selector.
typedef struct {
    // The register's own bank, or that of its class; 0 if it has neither.
    RegBankId (*bank_of)(const Function *function, Reg reg);
    // The register's own class, or the one that its bank has for its type; 0 if there is none.
    RegClassId (*natural_class)(const Function *function, Reg reg);
    // The largest part of a class that a virtual register may have.
    RegClassId (*allocatable_class)(RegClassId reg_class);
    // Runs once all is selected.
    void (*complete_function)(Function *function);
} SelectorTarget;

// Its builder stands before the instruction that is being selected.
typedef struct {
    Builder builder;
    Function *function;
    const SelectorTarget *target;
} Selector;

// Selects in C, and erases the instruction unless it reuses it. False leaves it to later patterns.
typedef bool (*CustomSelection)(Selector *s, Instr *instr);

// Rows for `call NAME`, and for a matcher of one name.
#define CUSTOM_SELECTION(name, opcodes)                           \
    {                                                             \
#name, opcodes, PROCEDURE(CustomSelection, select_##name) \
    }
#define MATCHER(name)            \
    {                            \
#name, "r", match_##name \
    }

// For the `build` of a group.
static inline Selector *match_selector(const Match *match)
{
    return CONTAINER_OF(match->builder, Selector, builder);
}

// Narrows the register to the class, if its bank or class allows that.
bool constrain_reg(Function *function, Reg reg, RegClassId reg_class);
// The same for an operand, which gets a copy where its register cannot be narrowed.
void constrain_operand(Selector *s, Instr *instr, unsigned index, RegClassId reg_class);
// Each explicit operand as the opcode asks.
void constrain_instr(Selector *s, Instr *instr);
// Likewise, but an operand that names a part of a register stays as it is.
void constrain_whole_regs(Selector *s, Instr *instr);

// Arguments without a role fill the operands that are no immediates, results first; any more of
// them fill immediates on the way. The other immediates are 0. Nothing is constrained yet.
Instr *build_unconstrained(Selector *s, Opcode opcode, const Argument *arguments, unsigned count);
Instr *build_constrained(Selector *s, Opcode opcode, const Argument *arguments, unsigned count);

static inline Argument def(Reg reg)
{
    return operand_argument(def_operand(reg));
}

static inline Argument use(Reg reg)
{
    return operand_argument(use_operand(reg));
}

static inline Argument use_part(Reg reg, SubRegId sub_reg)
{
    Argument argument = use(reg);
    argument.operand.sub_reg = sub_reg;
    return argument;
}

static inline Argument imm(int64_t value)
{
    return operand_argument(imm_operand(value));
}

static inline Argument with_role(unsigned role, Argument argument)
{
    argument.role = (uint8_t)role;
    return argument;
}

// build_target(s, OP_S_MOV_B32, def(reg), imm(0))
#define build_target(s, opcode, ...) build_constrained(s, opcode, ARGUMENTS(__VA_ARGS__))
#define build_loose(s, opcode, ...) build_unconstrained(s, opcode, ARGUMENTS(__VA_ARGS__))
// Defines a new register of the class, and gives that.
Reg build_temporary_from(Selector *s, Opcode opcode, RegClassId reg_class, const Argument *sources,
                         unsigned count);
#define build_temporary(s, opcode, reg_class, ...) \
    build_temporary_from(s, opcode, reg_class, ARGUMENTS(__VA_ARGS__))

Reg new_class_reg(Selector *s, RegClassId reg_class);
// Marks its implicit definitions as dead, and gives it back.
Instr *discard_implicit_defs(Instr *instr);
// Gives it another opcode, with that opcode's implicit operands.
void change_opcode(Instr *instr, Opcode opcode);
