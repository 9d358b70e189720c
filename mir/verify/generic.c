// The type rules of generic opcodes that their signatures cannot state.
#include "mir/verify/faults.h"

typedef const char *FaultFinder(const Instr *instr);

static const char *unless(bool holds, const char *fault)
{
    return holds ? NULL : fault;
}

static const char *find_shape_fault(const Instr *instr, unsigned first, unsigned second)
{
    return unless(same_shape(instr_type(instr, first), instr_type(instr, second)),
                  "the operands must all be scalars, or vectors of one length");
}

// Of the last operand against the first.
static const char *check_same_shape(const Instr *instr)
{
    return find_shape_fault(instr, 0, instr->operand_count - 1);
}

static const char *check_rounding(const Instr *instr)
{
    if (type_is_pointer(instr_type(instr, 0)) || type_is_pointer(instr_type(instr, 1)))
        return "the operands cannot be pointers";
    return check_same_shape(instr);
}

static const char *check_two_results(const Instr *instr)
{
    return find_shape_fault(instr, 0, 1);
}

static const char *check_width_immediate(const Instr *instr)
{
    int64_t width = instr_imm(instr, 2);
    return unless(width >= 1 && width < type_element_bits(instr_type(instr, 0)),
                  "the width must be at least 1, and less than the type's");
}

static const char *check_assert_align(const Instr *instr)
{
    return unless(instr_imm(instr, 2) >= 1, "the alignment must be at least 1");
}

static const char *check_constant(const Instr *instr)
{
    const Operand *value = &instr->operands[1];
    Type type = instr_type(instr, 0);
    if (type_is_vector(type))
        return "the result cannot be a vector";
    bool is_integer = instr->opcode == G_CONSTANT;
    if (value->kind != (is_integer ? OPERAND_INT : OPERAND_FLOAT))
        return is_integer ? "expected an integer with its type, such as i32 0"
                          : "expected a float with its type, such as float 0.0";
    return unless((is_integer ? value->integer.bits : float_format_bits(value->real.format)) ==
                      type_bits(type),
                  "the constant must have the size of the result");
}

static const char *check_phi(const Instr *instr)
{
    for (unsigned i = 1; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) &&
            !type_equal(instr_type(instr, i), instr_type(instr, 0)))
            return "each value must have the type of the result";
    return NULL;
}

static const char *check_bitcast(const Instr *instr)
{
    Type to = instr_type(instr, 0);
    Type from = instr_type(instr, 1);
    if (type_is_pointer(to) != type_is_pointer(from))
        return "it cannot convert between pointers and other types";
    if (type_bits(to) != type_bits(from))
        return "the sizes must match";
    return unless(!type_is_same(to, from), "it must change the type");
}

static const char *check_pointer_cast(const Instr *instr)
{
    Type to = instr_type(instr, 0);
    Type from = instr_type(instr, 1);
    if (type_has_pointers(to) != (instr->opcode != G_PTRTOINT))
        return type_has_pointers(to) ? "the result cannot be a pointer"
                                     : "the result must be a pointer";
    if (type_has_pointers(from) != (instr->opcode != G_INTTOPTR))
        return type_has_pointers(from) ? "the source cannot be a pointer"
                                       : "the source must be a pointer";
    if (instr->opcode == G_ADDRSPACE_CAST && type_address_space(to) == type_address_space(from))
        return "it must change the address space";
    return check_same_shape(instr);
}

static const char *check_pointer_arithmetic(const Instr *instr)
{
    Type pointer = instr_type(instr, 0);
    Type integer = instr_type(instr, 2);
    if (!type_has_pointers(pointer) || type_has_pointers(integer))
        return "expected a pointer and an integer";
    if (instr->opcode == G_PTR_ADD && type_element_bits(integer) != type_element_bits(pointer) &&
        !instr->function->target->is_non_integral(type_address_space(pointer)))
        return "the offset must have the size of the pointer";
    return check_same_shape(instr);
}

static const char *check_resize(const Instr *instr)
{
    Type to = instr_type(instr, 0);
    Type from = instr_type(instr, 1);
    if (type_has_pointers(to) || type_has_pointers(from))
        return "it cannot work on pointers";
    bool grows = opcode_is_extension(instr->opcode) || instr->opcode == G_FPEXT;
    if (grows && type_element_bits(to) <= type_element_bits(from))
        return "the result must be larger than the source";
    if (!grows && type_element_bits(to) >= type_element_bits(from))
        return "the result must be smaller than the source";
    return check_same_shape(instr);
}

static const char *check_select(const Instr *instr)
{
    return type_is_vector(instr_type(instr, 1)) ? find_shape_fault(instr, 0, 1) : NULL;
}

static const char *check_compare(const Instr *instr)
{
    if (instr->operands[1].kind != OPERAND_PREDICATE)
        return "expected intpred(...) or floatpred(...)";
    return check_same_shape(instr);
}

static const char *check_three_way_compare(const Instr *instr)
{
    Type result = instr_type(instr, 0);
    if (type_has_pointers(result) || type_element_bits(result) < 2)
        return "the result must be an integer of at least 2 bits";
    return check_same_shape(instr);
}

static const char *check_class_test(const Instr *instr)
{
    const Operand *mask = &instr->operands[2];
    if (mask->kind != OPERAND_IMM || mask->imm < 0 || mask->imm > 0x3ff)
        return "expected a mask of 10 bits";
    if (type_has_pointers(instr_type(instr, 0)) || type_has_pointers(instr_type(instr, 1)))
        return "it cannot work on pointers";
    return find_shape_fault(instr, 0, 1);
}

static const char *check_byte_swap(const Instr *instr)
{
    return unless(type_element_bits(instr_type(instr, 0)) % 16 == 0,
                  "the size must be a multiple of 16 bits");
}

static const char *check_bit_field(const Instr *instr)
{
    return unless(!type_is_vector(instr_type(instr, 0)) && !type_is_vector(instr_type(instr, 2)),
                  "it cannot work on vectors");
}

static const char *check_reduction(const Instr *instr)
{
    if (!type_is_scalar(instr_type(instr, 0)))
        return "the result must be a scalar";
    return unless(instr->operand_count == 2 || (type_is_scalar(instr_type(instr, 1)) &&
                                                type_is_vector(instr_type(instr, 2))),
                  "expected a scalar and a vector");
}

static const char *check_intrinsic(const Instr *instr)
{
    unsigned first = instr_result_count(instr);
    if (first == instr->operand_count || instr->operands[first].kind != OPERAND_INTRINSIC)
        return "the first source must be intrinsic(...)";
    const IntrinsicInfo *info =
        &instr->function->target->intrinsics[instr->operands[first].intrinsic];
    bool has_effects = (info->properties & INTRINSIC_SIDE_EFFECTS) != 0;
    bool is_convergent = (info->properties & INTRINSIC_CONVERGENT) != 0;
    if (has_effects != instr_is(instr, OPCODE_SIDE_EFFECTS) ||
        is_convergent != instr_is(instr, OPCODE_CONVERGENT))
        return describe_fault(instr, "%s needs G_INTRINSIC%s%s", info->name,
                              is_convergent ? "_CONVERGENT" : "",
                              has_effects ? "_W_SIDE_EFFECTS" : "");
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && !type_is_valid(instr_type(instr, i)) &&
            !instr->function->properties.legalized)
            return describe_fault(instr, "operand %u must have a type", i);
    return NULL;
}

// Opcodes with an operand of one particular kind.
static const struct {
    uint8_t index;
    uint8_t kind;
    const char *what;
} special_operands[FIRST_TARGET_OPCODE] = {
    [G_BR] = {0, OPERAND_BLOCK, "a block"},
    [G_BRCOND] = {1, OPERAND_BLOCK, "a block"},
    [G_BRJT] = {1, OPERAND_JUMP_TABLE, "a jump table"},
    [G_JUMP_TABLE] = {1, OPERAND_JUMP_TABLE, "a jump table"},
    [G_FRAME_INDEX] = {1, OPERAND_FRAME_INDEX, "a stack object"},
    [G_GLOBAL_VALUE] = {1, OPERAND_GLOBAL, "a global"},
    [G_CONSTANT_POOL] = {1, OPERAND_CONSTANT_POOL, "an entry of the constant pool"},
    [G_BLOCK_ADDR] = {1, OPERAND_BLOCK_ADDRESS, "a block's address"},
    [G_SHUFFLE_VECTOR] = {3, OPERAND_SHUFFLE_MASK, "shufflemask(...)"},
    [G_DYN_STACKALLOC] = {2, OPERAND_IMM, "an immediate"},
    [G_INTRINSIC_FPTRUNC_ROUND] = {2, OPERAND_IMM, "an immediate"},
    [G_READ_REGISTER] = {1, OPERAND_METADATA, "metadata"},
    [G_WRITE_REGISTER] = {0, OPERAND_METADATA, "metadata"},
};

static const char *check_pointer_result(const Instr *instr)
{
    return unless(type_is_pointer(instr_type(instr, 0)), "the result must be a pointer");
}

static const char *check_no_pointers(const Instr *instr)
{
    return unless(!type_has_pointers(instr_type(instr, 0)), "it cannot work on pointers");
}

static const char *check_table_branch(const Instr *instr)
{
    return unless(type_is_pointer(instr_type(instr, 0)) && type_is_scalar(instr_type(instr, 2)),
                  "expected a pointer, a jump table and a scalar");
}

static FaultFinder *const finders[FIRST_TARGET_OPCODE] = {
    [G_SMIN] = check_no_pointers,
    [G_SMAX] = check_no_pointers,
    [G_UMIN] = check_no_pointers,
    [G_UMAX] = check_no_pointers,
    [G_BRJT] = check_table_branch,
    [G_ASSERT_SEXT] = check_width_immediate,
    [G_ASSERT_ZEXT] = check_width_immediate,
    [G_SEXT_INREG] = check_width_immediate,
    [G_ASSERT_ALIGN] = check_assert_align,
    [G_CONSTANT] = check_constant,
    [G_FCONSTANT] = check_constant,
    [G_PHI] = check_phi,
    [G_BITCAST] = check_bitcast,
    [G_INTTOPTR] = check_pointer_cast,
    [G_PTRTOINT] = check_pointer_cast,
    [G_ADDRSPACE_CAST] = check_pointer_cast,
    [G_PTR_ADD] = check_pointer_arithmetic,
    [G_PTRMASK] = check_pointer_arithmetic,
    [G_ANYEXT] = check_resize,
    [G_SEXT] = check_resize,
    [G_ZEXT] = check_resize,
    [G_FPEXT] = check_resize,
    [G_TRUNC] = check_resize,
    [G_FPTRUNC] = check_resize,
    [G_TRUNC_SSAT_S] = check_resize,
    [G_TRUNC_SSAT_U] = check_resize,
    [G_TRUNC_USAT_U] = check_resize,
    [G_SELECT] = check_select,
    [G_ICMP] = check_compare,
    [G_FCMP] = check_compare,
    [G_SCMP] = check_three_way_compare,
    [G_UCMP] = check_three_way_compare,
    [G_IS_FPCLASS] = check_class_test,
    [G_BSWAP] = check_byte_swap,
    [G_SBFX] = check_bit_field,
    [G_UBFX] = check_bit_field,
    [G_INTRINSIC] = check_intrinsic,
    [G_INTRINSIC_W_SIDE_EFFECTS] = check_intrinsic,
    [G_INTRINSIC_CONVERGENT] = check_intrinsic,
    [G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS] = check_intrinsic,
    [G_FRAME_INDEX] = check_pointer_result,
    [G_GLOBAL_VALUE] = check_pointer_result,
    [G_CONSTANT_POOL] = check_pointer_result,
    [G_JUMP_TABLE] = check_pointer_result,
    [G_DYN_STACKALLOC] = check_pointer_result,
    [G_SHL] = check_same_shape,
    [G_LSHR] = check_same_shape,
    [G_ASHR] = check_same_shape,
    [G_ROTL] = check_same_shape,
    [G_ROTR] = check_same_shape,
    [G_FSHL] = check_same_shape,
    [G_FSHR] = check_same_shape,
    [G_USHLSAT] = check_same_shape,
    [G_SSHLSAT] = check_same_shape,
    [G_CTTZ] = check_same_shape,
    [G_CTTZ_ZERO_UNDEF] = check_same_shape,
    [G_CTLZ] = check_same_shape,
    [G_CTLS] = check_same_shape,
    [G_CTLZ_ZERO_UNDEF] = check_same_shape,
    [G_CTPOP] = check_same_shape,
    [G_FPTOSI] = check_same_shape,
    [G_FPTOUI] = check_same_shape,
    [G_FPTOSI_SAT] = check_same_shape,
    [G_FPTOUI_SAT] = check_same_shape,
    [G_SITOFP] = check_same_shape,
    [G_UITOFP] = check_same_shape,
    [G_LROUND] = check_rounding,
    [G_LLROUND] = check_rounding,
    [G_INTRINSIC_LRINT] = check_same_shape,
    [G_INTRINSIC_LLRINT] = check_same_shape,
    [G_FLDEXP] = check_same_shape,
    [G_STRICT_FLDEXP] = check_same_shape,
    [G_UADDO] = check_two_results,
    [G_SADDO] = check_two_results,
    [G_USUBO] = check_two_results,
    [G_SSUBO] = check_two_results,
    [G_UMULO] = check_two_results,
    [G_SMULO] = check_two_results,
    [G_UADDE] = check_two_results,
    [G_SADDE] = check_two_results,
    [G_USUBE] = check_two_results,
    [G_SSUBE] = check_two_results,
    [G_FFREXP] = check_two_results,
    [G_INTRINSIC_FPTRUNC_ROUND] = check_two_results,
};

const char *find_generic_fault(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    if (instr->function->properties.selected && !opcode_is_hint(opcode))
        return "a selected function cannot have generic instructions";
    if (opcode >= FIRST_TARGET_OPCODE)
        return NULL;
    if (special_operands[opcode].what &&
        instr->operands[special_operands[opcode].index].kind != special_operands[opcode].kind)
        return describe_fault(instr, "operand %u must be %s", special_operands[opcode].index,
                              special_operands[opcode].what);
    if (finders[opcode])
        return finders[opcode](instr);
    if (opcode_is(opcode, OPCODE_REDUCES))
        return check_reduction(instr);
    return instr_is(instr, OPCODE_LOADS | OPCODE_STORES) ? find_memory_fault(instr)
                                                         : find_piece_fault(instr);
}
