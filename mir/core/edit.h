// Every change to a function goes through here, which keeps use lists, instruction order and
// observers up to date.
#pragma once

#include "mir/core/function.h"

// Any callback may be NULL. Only instructions that are in a block are reported.
struct Observer {
    // It may still lack operands.
    void (*inserted)(Observer *observer, Instr *instr);
    void (*erasing)(Observer *observer, Instr *instr);
    // Before each single change to its opcode, flags or operands.
    void (*changing)(Observer *observer, Instr *instr);
    // After instr_announce_change: the instruction is whole again, and worth another look.
    void (*changed)(Observer *observer, Instr *instr);
    Observer *next;
};

// The struct that holds `pointer` as its `member`.
#define CONTAINER_OF(pointer, T, member) ((T *)(void *)((char *)(pointer)-offsetof(T, member)))

void function_add_observer(Function *function, Observer *observer);
void function_remove_observer(Function *function, Observer *observer);

Reg reg_create(Function *function, Type type);
// With the type, and the class or bank, of `model`.
Reg reg_create_like(Function *function, Reg model);
void reg_set_type(Function *function, Reg reg, Type type);
// Each of these two clears the other.
void reg_set_class(Function *function, Reg reg, RegClassId reg_class);
void reg_set_bank(Function *function, Reg reg, RegBankId bank);
// Can `to` stand in for `from` with no copy between them?
bool reg_can_replace(const Function *function, Reg from, Reg to);
// Rewrites definitions as well as uses, and announces each user's change.
void reg_replace(Function *function, Reg from, Reg to);

// In no block yet, and without operands; `capacity` is how many to expect.
Instr *instr_create(Function *function, Opcode opcode, unsigned capacity);
// A copy in no block yet.
Instr *instr_clone(const Instr *instr);
// Before `position`, or at the block's end if that is NULL.
void instr_insert(Instr *instr, Block *block, Instr *position);
// The same for an instruction that is in a block already. Observers hear nothing of it.
void instr_move(Instr *instr, Block *block, Instr *position);
void instr_erase(Instr *instr);
// Also erases the instructions that only it kept alive.
void instr_erase_with_sources(Instr *instr);
// Before a dead instruction is erased: makes its DBG_VALUEs refer to its source, if the value can
// be recovered from that.
void salvage_debug_values(const Instr *dead);
void instr_announce_change(Instr *instr);

void instr_set_opcode(Instr *instr, Opcode opcode);
void instr_set_flags(Instr *instr, InstrFlags flags);
// An explicit operand goes before the implicit ones. Pointers to operands do not survive these.
void instr_add(Instr *instr, Operand operand);
void instr_insert_operand(Instr *instr, unsigned index, Operand operand);
void instr_remove_operand(Instr *instr, unsigned index);
// Adds those that the opcode's table row lists.
void instr_add_implicit_operands(Instr *instr);
void instr_set_operand(Instr *instr, unsigned index, Operand operand);
void instr_set_reg(Instr *instr, unsigned index, Reg reg);
void instr_tie(Instr *instr, unsigned def_index, unsigned use_index);
void instr_add_memory(Instr *instr, const MemoryOperand *memory);
// Makes it the only memory operand.
void instr_set_memory(Instr *instr, const MemoryOperand *memory);

// After `position`, or at the function's end if that is NULL.
Block *block_create(Function *function, Block *position);
// Puts it at the function's end.
void block_move_to_end(Block *block);
void block_add_successor(Block *block, Block *successor, uint32_t probability);
void block_remove_successor(Block *block, Block *successor);
// Hands all of `from`'s successors to `to`, and corrects their PHIs.
void block_transfer_successors(Block *from, Block *to);
// Moves what follows `last`, and the successors, to a new block behind this one. The two are left
// unconnected.
Block *block_split_after(Instr *last);
void block_add_live_in(Block *block, Reg reg);
