// The hazards of CDNA's matrix unit, which reads and writes its registers over several passes, and
// of the dot products.
#include "targets/amdgpu/codegen/timing/timing.h"

static bool is_f64_matrix(const Instr *instr)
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
    return is_f64_matrix(instr) ? MAX(2 * passes, 6) : passes;
}

static const Operand *accumulator_of(const Instr *matrix)
{
    const Operand *accumulator = isa_operand(matrix, ROLE_ACCUMULATOR);
    return accumulator ? accumulator : isa_operand(matrix, ROLE_SRC2);
}

// The matrix unit forwards a result to the accumulator of the next instruction with that opcode.
static bool continues_accumulator(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && earlier->opcode == later->opcode &&
           operand_is_reg(accumulator_of(later)) &&
           reg_equal(accumulator_of(later)->reg, instr_result(earlier)) &&
           !writes_operand(earlier, isa_operand(later, ROLE_SRC0)) &&
           !writes_operand(earlier, isa_operand(later, ROLE_SRC1)) &&
           (accumulator_of(later) == isa_operand(later, ROLE_SRC2) ||
            !writes_operand(earlier, isa_operand(later, ROLE_SRC2)));
}

static bool matrix_result(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && !continues_accumulator(earlier, later) &&
           (feeds(earlier, later, GROUP_VECTOR) ||
            (!is_matrix(later) && overwrites(earlier, later, GROUP_VECTOR)));
}

static bool accumulator_of_4x4(const Instr *earlier, const Instr *later)
{
    return continues_accumulator(earlier, later) && isa_name_has(earlier->opcode, "_4X4");
}

static bool overwritten_accumulator(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && !is_matrix(later) &&
           writes_operand(later, accumulator_of(earlier));
}

static bool source_of_matrix(const Instr *earlier, const Instr *later)
{
    return !is_matrix(earlier) && is_matrix(later) && valu_feeds(earlier, later, GROUP_VECTOR);
}

static bool moves_accumulator(const Instr *instr)
{
    return instr->opcode == OP_V_ACCVGPR_READ_B32_e64 ||
           instr->opcode == OP_V_ACCVGPR_WRITE_B32_e64;
}

static bool exec_of_matrix(const Instr *earlier, const Instr *later)
{
    return (is_matrix(later) || moves_accumulator(later)) && valu_writes_exec(earlier);
}

static bool source_of_accumulator(const Instr *earlier, const Instr *later)
{
    return later->opcode == OP_V_ACCVGPR_WRITE_B32_e64 && valu_feeds(earlier, later, GROUP_VGPR);
}

static bool written_accumulator(const Instr *earlier, const Instr *later)
{
    return earlier->opcode == OP_V_ACCVGPR_WRITE_B32_e64 && feeds(earlier, later, GROUP_AGPR);
}

// A move of an accumulator, or a matrix instruction on doubles, also delays the write before it.
static bool delays_results(const Instr *instr)
{
    return function_has(instr->function, FEATURE_GFX90A_INSTS) ? is_f64_matrix(instr)
                                                               : moves_accumulator(instr);
}

static bool delayed_operand_of_memory(const Instr *earlier, const Instr *later)
{
    if (!is_memory_access(later) || !valu_feeds(earlier, later, GROUP_VGPR))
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
    return is_f64_matrix(earlier) && is_valu(later) && isa_name_has(later->opcode, "V_FMA") &&
           isa_name_has(later->opcode, "_F64");
}

const Hazard matrix_hazards[] = {
    {matrix_result, 3, ANY, FEATURE_GFX950_INSTS, .adds_passes = true},
    {matrix_result, 4, FEATURE_GFX950_INSTS, ANY, .adds_passes = true},
    {overwritten_accumulator, 0, ANY, ANY, .adds_passes = true},
    {accumulator_of_4x4, 0, ANY, ANY, .adds_passes = true},
    {source_of_matrix, 2, ANY, ANY},
    {exec_of_matrix, 4, ANY, ANY},
    {source_of_accumulator, 2, ANY, FEATURE_GFX90A_INSTS},
    {written_accumulator, 3, ANY, FEATURE_GFX90A_INSTS},
    {delayed_operand_of_memory, 3, ANY, FEATURE_GFX940_INSTS},
    {dot_product, 3, FEATURE_GFX90A_INSTS, ANY},
    {double_after_matrix, 2, FEATURE_GFX90A_INSTS, ANY},
    {0},
};
