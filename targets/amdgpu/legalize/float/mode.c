// The floating-point mode: what depends on it, and how it is switched.
#include "targets/amdgpu/legalize/float/mode.h"

#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/legalize/abi/machine.h"

enum {
    SINGLE_DENORMAL_FIELD = HARDWARE_FIELD(HARDWARE_MODE, 4, 2),
    KEEP_INPUT_DENORMALS = 1,
    KEEP_OUTPUT_DENORMALS = 2,
};

static const FloatMode *float_mode(const Builder *b)
{
    return &amdgpu_function_info(b->function)->mode;
}

// As in denormal_fpenv(ieee, float: output|input).
static Text modes_in_environment(const Function *function, bool is_single)
{
    Text rest = {0};
    Text general = {0};
    ir_attribute(function->ir, "denormal_fpenv", &rest);
    while (rest.size > 0) {
        Text modes = text_trim(text_split(&rest, ','));
        if (!text_consume(&modes, "float:"))
            general = modes;
        else if (is_single)
            return modes;
    }
    return general;
}

// Before LLVM 23 the attributes are "output,input".
static Text modes_in_attributes(const Function *function, bool is_single)
{
    const CodegenOptions *options = module_options(function->module);
    Text modes = text_of(is_single && options->f32_denormal_mode ? options->f32_denormal_mode : "");
    if (is_single)
        ir_attribute(function->ir, "denormal-fp-math-f32", &modes);
    if (modes.size == 0 && !ir_attribute(function->ir, "denormal-fp-math", &modes) &&
        options->denormal_mode)
        modes = text_of(options->denormal_mode);
    return modes;
}

typedef struct {
    Text output;
    Text input;
} DeclaredModes;

// One word may stand for both.
static DeclaredModes declared_modes(const Function *function, bool is_single)
{
    Text modes =
        (is_since_23(function) ? modes_in_environment : modes_in_attributes)(function, is_single);
    Text output = text_trim(text_split(&modes, is_since_23(function) ? '|' : ','));
    return (DeclaredModes){output, modes.size ? text_trim(modes) : output};
}

bool declares_ieee_denormals(const Function *function, bool is_single)
{
    DeclaredModes modes = declared_modes(function, is_single);
    return modes.output.size == 0 ||
           (text_is(modes.output, "ieee") && text_is(modes.input, "ieee"));
}

static bool declares_flushed_inputs(const Function *function)
{
    return text_is(declared_modes(function, true).input,
                   is_since_23(function) ? "preservesign" : "preserve-sign");
}

static bool is_never_denormal(const Function *function, Reg x)
{
    const Instr *def = reg_def(function, x);
    if (!def)
        return false;
    switch (instr_intrinsic(def)) {
    case INTRINSIC_AMDGCN_FREXP_MANT:
    case INTRINSIC_AMDGCN_LOG:
    case INTRINSIC_AMDGCN_LOG_CLAMP:
    case INTRINSIC_AMDGCN_EXP2:
    case INTRINSIC_AMDGCN_SQRT:
        return true;
    default:
        break;
    }
    if (def->opcode == G_FFREXP)
        return reg_equal(instr_result(def), x);
    return def->opcode == G_FSQRT ||
           (def->opcode == G_FPEXT && type_equal(instr_type(def, 1), F16));
}

// As llc does, this asks the IR function's attributes, and not machineFunctionInfo's mode.
bool may_be_denormal(const Function *function, Reg x)
{
    return !is_never_denormal(function, x) && !declares_flushed_inputs(function);
}

static unsigned denormal_bits(bool input, bool output)
{
    return (input ? KEEP_INPUT_DENORMALS : 0U) | (output ? KEEP_OUTPUT_DENORMALS : 0U);
}

void build_denormal_switch(Builder *b, bool keep)
{
    const FloatMode *mode = float_mode(b);
    unsigned single =
        denormal_bits(keep || mode->fp32_input_denormals, keep || mode->fp32_output_denormals);
    if (builds_for(b, FEATURE_DENORM_MODE_INST)) {
        unsigned other =
            denormal_bits(mode->fp64_fp16_input_denormals, mode->fp64_fp16_output_denormals);
        build_machine(b, OP_S_DENORM_MODE, imm_operand(single | other << 2));
    } else {
        build_machine(b, OP_S_SETREG_IMM32_B32, imm_operand(single),
                      imm_operand(SINGLE_DENORMAL_FIELD));
    }
}

// v_mad flushes denormals whatever the mode.
Outcome lower_multiply_add(Builder *b, Instr *instr)
{
    if (!mode_keeps_denormals(float_mode(b), type_equal(instr_type(instr, 0), S32) ? 32 : 16))
        return OUTCOME_LEGAL;
    // llc folds no constants here.
    Builder plain = plain_builder(b->function);
    builder_at(&plain, instr);
    return action_lower(&plain, instr);
}

// Outside IEEE mode the instructions treat signaling NaNs as quiet ones already.
Outcome lower_min_max_number(Builder *b, Instr *instr)
{
    return float_mode(b)->ieee ? action_lower(b, instr) : OUTCOME_LEGAL;
}
