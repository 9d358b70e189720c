// The rewrites that the rules of regbankselect name. "Lane" in a name means that the value is in
// VGPRs, but rewrite_lane_read and rewrite_lane_write are for the elements of a vector.
#pragma once

#include "targets/amdgpu/regbank/pieces.h"
#include "targets/amdgpu/regbank/waterfall.h"

// Concludes one of the legalizer's actions, which know no banks. The registers from index `first`
// on get the bank, or vcc if they are conditions.
bool conclude_in_bank(Builder *b, Instr *instr, Outcome outcome, uint32_t first, RegBankId bank);
// Reads the first lane of, or loops over, the operands whose demand says so.
bool make_operands_scalar(Builder *b, Mapped *mapped);

static inline bool is_split(const Mapped *mapped, unsigned index)
{
    return reg_is_valid(mapped->halves[index].first);
}

// The halves that the rule made, or else new ones in the source's own bank.
RegPair build_source_halves(Builder *b, const Mapped *mapped, unsigned index);

bool widen_boolean_constant(Builder *b, Mapped *mapped);
bool rewrite_boolean_phi(Builder *b, Mapped *mapped);
bool widen_condition(Builder *b, Mapped *mapped);
bool widen_carries(Builder *b, Mapped *mapped);
bool widen_logic(Builder *b, Mapped *mapped);
bool widen_arithmetic(Builder *b, Mapped *mapped);

bool rewrite_lane_select(Builder *b, Mapped *mapped);
bool rewrite_lane_extension(Builder *b, Mapped *mapped);
bool rewrite_lane_abs(Builder *b, Mapped *mapped);
bool split_sign_extension(Builder *b, Mapped *mapped);
bool split_logic(Builder *b, Mapped *mapped);
bool split_bit_search(Builder *b, Mapped *mapped);
bool narrow_bit_operation(Builder *b, Mapped *mapped);
bool rewrite_scalar_field(Builder *b, Mapped *mapped);
bool rewrite_lane_field(Builder *b, Mapped *mapped);

bool split_multiply(Builder *b, Mapped *mapped);
bool rewrite_scalar_short_multiply(Builder *b, Mapped *mapped);
bool rewrite_lane_short_multiply(Builder *b, Mapped *mapped);
bool expand_multiply_add(Builder *b, Mapped *mapped);

bool rewrite_lane_read(Builder *b, Mapped *mapped);
bool rewrite_lane_write(Builder *b, Mapped *mapped);

bool rewrite_scalar_load(Builder *b, Mapped *mapped);
bool split_lane_load(Builder *b, Mapped *mapped);
bool rewrite_as_buffer_load(Builder *b, Mapped *mapped);
bool rewrite_prefetch(Builder *b, Mapped *mapped);
bool rewrite_prefetch_data(Builder *b, Mapped *mapped);

bool expand_stack_allocation(Builder *b, Mapped *mapped);
bool call_each_callee(Builder *b, Instr *call, FirstLaneReader read);
bool rewrite_call(Builder *b, Mapped *mapped);
