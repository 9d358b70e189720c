// A spelling for each common instruction, so that lowerings read like their formula.
#pragma once

#include "mir/build/builder.h"

// Constants. A vector destination gets a splat.
Reg build_constant_to(Builder *b, Dest dest, int64_t value);
Reg build_wide_constant_to(Builder *b, Dest dest, WideInt value);
Reg build_fconstant_to(Builder *b, Dest dest, double value);
Reg build_exact_fconstant_to(Builder *b, Dest dest, Float value);
#define build_constant(b, d, value) build_constant_to(b, DEST(d), value)
#define build_wide_constant(b, d, value) build_wide_constant_to(b, DEST(d), value)
#define build_fconstant(b, d, value) build_fconstant_to(b, DEST(d), value)
#define build_exact_fconstant(b, d, value) build_exact_fconstant_to(b, DEST(d), value)
#define build_undef(b, d) build_single(b, G_IMPLICIT_DEF, DEST(d), NO_FLAGS, (RegList){0})

// Casts
#define build_copy(b, d, x) build_op(b, OP_COPY, d, x)
#define build_freeze(b, d, x) build_op(b, G_FREEZE, d, x)
#define build_anyext(b, d, x) build_op(b, G_ANYEXT, d, x)
#define build_sext(b, d, x) build_op(b, G_SEXT, d, x)
#define build_zext(b, d, x) build_op(b, G_ZEXT, d, x)
#define build_trunc(b, d, x) build_op(b, G_TRUNC, d, x)
#define build_bitcast(b, d, x) build_op(b, G_BITCAST, d, x)
#define build_ptrtoint(b, d, x) build_op(b, G_PTRTOINT, d, x)
#define build_inttoptr(b, d, x) build_op(b, G_INTTOPTR, d, x)
#define build_sext_inreg(b, d, x, bits) \
    build_mixed(b, G_SEXT_INREG, d, NO_FLAGS, use_operand(x), imm_operand(bits))
Reg build_zext_inreg_to(Builder *b, Dest dest, Reg x, unsigned bits);
#define build_zext_inreg(b, d, x, bits) build_zext_inreg_to(b, DEST(d), x, bits)
// The extension, G_TRUNC or COPY, as the sizes ask.
Reg build_resize_to(Builder *b, Opcode extension, Dest dest, Reg x);
#define build_resize(b, extension, d, x) build_resize_to(b, extension, DEST(d), x)
// COPY, G_PTRTOINT, G_INTTOPTR or G_BITCAST, between types of one size.
Reg build_cast_to(Builder *b, Dest dest, Reg x);
#define build_cast(b, d, x) build_cast_to(b, DEST(d), x)

// Integers
#define build_add(b, d, x, y) build_op(b, G_ADD, d, x, y)
#define build_sub(b, d, x, y) build_op(b, G_SUB, d, x, y)
#define build_mul(b, d, x, y) build_op(b, G_MUL, d, x, y)
#define build_and(b, d, x, y) build_op(b, G_AND, d, x, y)
#define build_or(b, d, x, y) build_op(b, G_OR, d, x, y)
#define build_xor(b, d, x, y) build_op(b, G_XOR, d, x, y)
#define build_shl(b, d, x, y) build_op(b, G_SHL, d, x, y)
#define build_lshr(b, d, x, y) build_op(b, G_LSHR, d, x, y)
#define build_ashr(b, d, x, y) build_op(b, G_ASHR, d, x, y)
Reg build_not_to(Builder *b, Dest dest, Reg x);
#define build_not(b, d, x) build_not_to(b, DEST(d), x)
#define build_select(b, d, condition, x, y) build_op(b, G_SELECT, d, condition, x, y)
#define build_icmp(b, predicate, d, x, y)                                             \
    build_mixed(b, G_ICMP, d, NO_FLAGS, predicate_operand(predicate), use_operand(x), \
                use_operand(y))

// Floating point, where flags matter
#define build_fadd(b, d, x, y, flags) build_flagged(b, G_FADD, d, flags, x, y)
#define build_fmul(b, d, x, y, flags) build_flagged(b, G_FMUL, d, flags, x, y)
#define build_fneg(b, d, x, flags) build_flagged(b, G_FNEG, d, flags, x)

// Pieces and vectors
// G_MERGE_VALUES, G_BUILD_VECTOR or G_CONCAT_VECTORS, as the types ask.
Reg build_merge_to(Builder *b, Dest dest, RegList parts);
#define build_merge(b, d, parts) build_merge_to(b, DEST(d), parts)
#define build_vector(b, d, elements) build_single(b, G_BUILD_VECTOR, DEST(d), NO_FLAGS, elements)
Reg build_splat_to(Builder *b, Dest dest, Reg element);
#define build_splat(b, d, element) build_splat_to(b, DEST(d), element)
// Into as many pieces of `piece` as fit. It may reuse an equal instruction.
RegList build_unmerge(Builder *b, Type piece, Reg x);
// Into these registers.
Instr *build_unmerge_into(Builder *b, RegList pieces, Reg x);
// A cast where the piece is the whole.
Reg build_extract_to(Builder *b, Dest dest, Reg x, unsigned offset);
#define build_extract(b, d, x, offset) build_extract_to(b, DEST(d), x, offset)
// `x` followed by undefined elements, and the first elements of `x`.
Reg build_padded_to(Builder *b, Dest dest, Reg x);
Reg build_first_elements_to(Builder *b, Dest dest, Reg x);
#define build_padded(b, d, x) build_padded_to(b, DEST(d), x)
#define build_first_elements(b, d, x) build_first_elements_to(b, DEST(d), x)

// Memory
#define build_ptr_add(b, d, pointer, offset) build_op(b, G_PTR_ADD, d, pointer, offset)
// What the address of a piece of an object may promise.
#define FLAGS_WITHIN_OBJECT (FLAG_NUW | FLAG_INBOUNDS)
// The pointer itself for offset 0. Otherwise its register is created before the constant's.
Reg build_offset_pointer(Builder *b, Reg pointer, int64_t offset, InstrFlags flags);
Reg build_load_to(Builder *b, Opcode opcode, Dest dest, Reg pointer, const MemoryOperand *memory);
#define build_load(b, d, pointer, memory) build_load_to(b, G_LOAD, DEST(d), pointer, memory)
Instr *build_store(Builder *b, Reg value, Reg pointer, const MemoryOperand *memory);

// Control flow and intrinsics
Instr *build_branch(Builder *b, Block *target);
// Picks the G_INTRINSIC opcode from the intrinsic's properties. Add the arguments with instr_add.
Instr *build_bare_intrinsic(Builder *b, IntrinsicId intrinsic, const Dest *dests,
                            unsigned dest_count);
Reg build_intrinsic_to(Builder *b, IntrinsicId intrinsic, Dest dest, InstrFlags flags,
                       RegList arguments);
#define build_intrinsic(b, intrinsic, d, flags, ...) \
    build_intrinsic_to(b, intrinsic, DEST(d), flags, REGS(__VA_ARGS__))
