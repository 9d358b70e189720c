// The hazards of CDNA's matrix unit, which reads and writes its registers over several passes, and
// of the dot products.
#include "targets/amdgpu/codegen/timing/timing.h"

static bool is_matrix(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_MATRIX);
}

static bool is_double(const Instr *instr)
{
    return is_matrix(instr) && isa_name_has(instr->opcode, "_F64_");
}

// The most that any GPU takes for the shape.
unsigned matrix_passes(const Instr *instr)
{
    if (!is_matrix(instr))
        return 0;
    unsigned passes = isa_name_has(instr->opcode, "_4X4")     ? 2
                      : isa_name_has(instr->opcode, "_16X16") ? 8
                                                              : 16;
    return is_double(instr) ? MAX(2 * passes, 6) : passes;
}

static const Operand *sum_of(const Instr *matrix)
{
    const Operand *accumulator = isa_operand(matrix, ROLE_ACCUMULATOR);
    return accumulator ? accumulator : isa_operand(matrix, ROLE_SRC2);
}

// The unit hands a sum straight on to the next instruction of its kind.
static bool continues_sum(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && earlier->opcode == later->opcode &&
           operand_is_reg(sum_of(later)) && reg_equal(sum_of(later)->reg, instr_result(earlier)) &&
           !writes_operand(earlier, isa_operand(later, ROLE_SRC0)) &&
           !writes_operand(earlier, isa_operand(later, ROLE_SRC1)) &&
           (sum_of(later) == isa_operand(later, ROLE_SRC2) ||
            !writes_operand(earlier, isa_operand(later, ROLE_SRC2)));
}

static bool matrix_result(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && !continues_sum(earlier, later) &&
           (feeds(earlier, later, GROUP_VECTOR) ||
            (!is_matrix(later) && overwrites(earlier, later, GROUP_VECTOR)));
}

static bool short_sum(const Instr *earlier, const Instr *later)
{
    return continues_sum(earlier, later) && isa_name_has(earlier->opcode, "_4X4");
}

static bool overwritten_sum(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && !is_matrix(later) && writes_operand(later, sum_of(earlier));
}

static bool source_of_matrix(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && !is_matrix(earlier) && is_matrix(later) &&
           feeds(earlier, later, GROUP_VECTOR);
}

static bool moves_accumulator(const Instr *instr)
{
    return instr->opcode == OP_V_ACCVGPR_READ_B32_e64 ||
           instr->opcode == OP_V_ACCVGPR_WRITE_B32_e64;
}

static bool exec_of_matrix(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && (is_matrix(later) || moves_accumulator(later)) &&
           instr_writes(earlier, (Reg){REG_EXEC});
}

static bool source_of_accumulator(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && later->opcode == OP_V_ACCVGPR_WRITE_B32_e64 &&
           feeds(earlier, later, GROUP_VGPR);
}

static bool written_accumulator(const Instr *earlier, const Instr *later)
{
    return earlier->opcode == OP_V_ACCVGPR_WRITE_B32_e64 && feeds(earlier, later, GROUP_AGPR);
}

static bool is_memory_access(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_VECTOR_MEMORY | TRAIT_DS);
}

// A move of an accumulator, or a matrix of doubles, delays the write before it too.
static bool delays_results(const Instr *instr)
{
    return function_has(instr->function, FEATURE_GFX90A_INSTS) ? is_double(instr)
                                                               : moves_accumulator(instr);
}

static bool delayed_operand_of_memory(const Instr *earlier, const Instr *later)
{
    if (!is_memory_access(later) || !is_valu(earlier) || !feeds(earlier, later, GROUP_VGPR))
        return false;
    for (unsigned i = 0; earlier && i < 3; i++, earlier = earlier->next)
        if (delays_results(earlier))
            return true;
    return !earlier;
}

static bool dot_product(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && isa_name_has(earlier->opcode, "_DOT") &&
           (feeds(earlier, later, GROUP_VGPR) || overwrites(earlier, later, GROUP_VGPR));
}

static bool double_after_matrix(const Instr *earlier, const Instr *later)
{
    return is_double(earlier) && is_valu(later) && isa_name_has(later->opcode, "V_FMA") &&
           isa_name_has(later->opcode, "_F64");
}

const Hazard matrix_hazards[] = {
    {matrix_result, 3, ANY, FEATURE_GFX950_INSTS, .adds_passes = true},
    {matrix_result, 4, FEATURE_GFX950_INSTS, ANY, .adds_passes = true},
    {overwritten_sum, 0, ANY, ANY, .adds_passes = true},
    {short_sum, 0, ANY, ANY, .adds_passes = true},
    {source_of_matrix, 2, ANY, ANY},
    {exec_of_matrix, 4, ANY, ANY},
    {source_of_accumulator, 2, ANY, FEATURE_GFX90A_INSTS},
    {written_accumulator, 3, ANY, FEATURE_GFX90A_INSTS},
    {delayed_operand_of_memory, 3, ANY, FEATURE_GFX940_INSTS},
    {dot_product, 3, FEATURE_GFX90A_INSTS, ANY},
    {double_after_matrix, 2, FEATURE_GFX90A_INSTS, ANY},
    {0},
};
