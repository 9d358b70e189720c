// The hardware's approximate instructions are taken to give the correctly rounded result.
#include "targets/amdgpu/isa/meaning/eval.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/function_info.h"

#include <math.h>

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

// The argument counts in whole turns.
static double turn_sine(double x)
{
    return sin(2 * M_PI * fmod(x, 1));
}

static double turn_cosine(double x)
{
    return cos(2 * M_PI * fmod(x, 1));
}

static double mantissa(double x)
{
    int exponent = 0;
    return frexp(x, &exponent);
}

static void clamp_to_unit(Lane *lane)
{
    double x = lane->real[0];
    bool keeps_nan = !amdgpu_function_info(lane->instr->function)->mode.dx10_clamp;
    lane->real_result = x > 0 ? fmin(x, 1) : isnan(x) && keeps_nan ? x : 0;
}

static void exponent_field(Lane *lane)
{
    double x = lane->real[0];
    lane->result[0] =
        wide_signed(lane->arena, lane->bits[0], isfinite(x) && x != 0 ? ilogb(x) + 1 : 0);
}

static void fraction(Lane *lane)
{
    double below_one =
        float_to_double((Float){lane->format, float_from_double(lane->format, 1).bits - 1});
    double x = lane->real[0] - floor(lane->real[0]);
    lane->real_result = x > below_one ? below_one : x;
}

static void clamped_reciprocal_root(Lane *lane)
{
    double largest = float_to_double(float_largest(lane->format));
    double x = reciprocal_root(lane->real[0]);
    lane->real_result = isinf(x) ? copysign(largest, x) : x;
    lane->is_open[0] = isnan(x);
}

static void quotient(Lane *lane)
{
    lane->real_result = lane->real[0] / lane->real[1];
}

// Zero times anything is +0.
static void legacy_product(Lane *lane)
{
    lane->real_result =
        lane->real[0] == 0 || lane->real[1] == 0 ? 0 : lane->real[0] * lane->real[1];
}

static void legacy_choice(Lane *lane)
{
    double x = lane->real[0];
    double y = lane->real[1];
    lane->real_result = (lane->opcode == G_AMDGPU_FMIN_LEGACY ? x < y : x > y) ? x : y;
}

static void float_median(Lane *lane)
{
    const double *x = lane->real;
    bool has_nan = isnan(x[0]) || isnan(x[1]) || isnan(x[2]);
    lane->real_result = has_nan ? fmin(fmin(x[0], x[1]), x[2])
                                : fmax(fmin(x[0], x[1]), fmin(fmax(x[0], x[1]), x[2]));
}

static void classify(Lane *lane)
{
    lane_give(lane, 0,
              lane_word(lane, 1) >> float_class_bit((Float){lane->format, lane_word(lane, 0)}) & 1);
}

static void byte_to_float(Lane *lane)
{
    lane->real_result =
        (double)(lane_word(lane, 0) >> (8 * (lane->opcode - G_AMDGPU_CVT_F32_UBYTE0)) & 0xff);
}

static void find_first_bit(Lane *lane)
{
    WideInt x = lane->x[0];
    if (lane->opcode == NO_OPCODE && wide_is_negative(x))
        x = wide_not(lane->arena, x);
    unsigned count =
        lane->opcode == G_AMDGPU_FFBL_B32 ? wide_trailing_zeros(x) : wide_leading_zeros(x);
    lane->result[0] =
        wide_signed(lane->arena, lane->bits[0], wide_is_zero(x) ? -1 : (int64_t)count);
}

static void multiply_add(Lane *lane)
{
    Arena *arena = lane->arena;
    WideInt (*extend)(Arena *, WideInt, unsigned) =
        lane->opcode == G_AMDGPU_MAD_I64_I32 ? wide_sext : wide_zext;
    unsigned bits = lane->bits[0];
    WideInt product =
        wide_mul(arena, extend(arena, lane->x[0], bits + 1), extend(arena, lane->x[1], bits + 1));
    WideInt sum = wide_add(arena, product, extend(arena, lane->x[2], bits + 1));
    lane->result[0] = wide_zext(arena, sum, bits);
    lane_give(lane, 1, wide_is_negative(sum));
}

static void product(Lane *lane)
{
    lane_give(lane, 0, lane_word(lane, 0) * lane_word(lane, 1));
}

static void product_of_24_bits(Lane *lane)
{
    bool is_signed = instr_intrinsic(lane->instr) == INTRINSIC_AMDGCN_MUL_I24;
    uint64_t factors[2];
    for (unsigned i = 0; i < 2; i++)
        factors[i] = is_signed ? (uint64_t)sign_extend(lane_word(lane, i), 24)
                               : lane_word(lane, i) & low_bits_mask(24);
    lane_give(lane, 0, factors[0] * factors[1]);
}

static void integer_median(Lane *lane)
{
    int64_t x[3];
    for (unsigned i = 0; i < 3; i++)
        x[i] = lane->opcode == G_AMDGPU_SMED3 ? wide_to_signed(lane->x[i])
                                              : (int64_t)lane_word(lane, i);
    int64_t low = MIN(x[0], x[1]);
    int64_t high = MIN(MAX(x[0], x[1]), x[2]);
    lane_give(lane, 0, (uint64_t)MAX(low, high));
}

static void bit_field(Lane *lane)
{
    unsigned bits = MIN(lane->bits[0], 64);
    unsigned offset = (unsigned)(lane_word(lane, 1) % bits);
    unsigned width = (unsigned)MIN(lane_word(lane, 2) % bits, bits - offset);
    uint64_t field = lane_word(lane, 0) >> offset & low_bits_mask(width);
    lane_give(lane, 0,
              instr_intrinsic(lane->instr) == INTRINSIC_AMDGCN_SBFE
                  ? (uint64_t)sign_extend(field, width)
                  : field);
}

static bool has_shape(Machine *machine, const Instr *instr, const char *shape)
{
    if (!intrinsic_has_shape(instr, shape))
        machine_stop(machine, STOP_UNINTERPRETABLE,
                     "an intrinsic has other operands than it takes");
    return machine->stop == STOP_NONE;
}

// A selector picks a byte of the two sources, the sign of one of their halves, zeros or ones.
static Value permuted_byte(Machine *machine, const Value *sources, Value selector)
{
    Arena *arena = machine->arena;
    unsigned choice = (unsigned)selector.bits.word;
    if (!wide_is_zero(selector.poison))
        return poison_value(arena, 8);
    if (!wide_is_zero(value_without_tags(arena, &selector).undefined))
        return machine_undefined(machine, 8);
    if (choice < 8)
        return value_extract(arena, sources, 8 * choice, 8);
    if (choice < 12)
        return machine_resize(machine, G_SEXT,
                              value_extract(arena, sources, 16 * (choice - 8) + 15, 1), 8);
    return exact_value(arena, wide_unsigned(arena, 8, choice == 12 ? 0 : 0xff));
}

static void permute(Machine *machine, const Instr *instr)
{
    if (!has_shape(machine, instr, "4=444"))
        return;
    Value halves[2];
    halves[1] = machine_get(machine, instr, 2);
    halves[0] = machine_get(machine, instr, 3);
    Value sources = value_join(machine->arena, halves, 2);
    Value selectors = machine_get(machine, instr, 4);
    Value bytes[4];
    for (unsigned i = 0; i < 4; i++)
        bytes[i] =
            permuted_byte(machine, &sources, value_extract(machine->arena, &selectors, 8 * i, 8));
    machine_set(machine, instr, 0, value_join(machine->arena, bytes, 4));
}

// With one lane, every lane is the first.
static void read_own_lane(Machine *machine, const Instr *instr)
{
    if (!instr_intrinsic(instr) || has_shape(machine, instr, "r=r"))
        machine_set(machine, instr, 0,
                    machine_get(machine, instr, instr_explicit_count(instr) - 1));
}

static void copy_condition(Lane *lane)
{
    lane_give(lane, 0, wide_bit(lane->x[0], 0));
}

static void wave_size(Machine *machine, const Instr *instr)
{
    WideInt size = wide_unsigned(machine->arena, 32, amdgpu_wave_size(instr->function->subtarget));
    if (has_shape(machine, instr, "4="))
        machine_set(machine, instr, 0, exact_value(machine->arena, size));
}

// The new value and the expected one travel as one vector.
static void paired_compare_exchange(Machine *machine, const Instr *instr)
{
    Value pair = machine_get(machine, instr, 2);
    unsigned bits = value_width(&pair) / 2;
    if (bits != type_bits(instr_type(instr, 0))) {
        machine_stop(machine, STOP_UNINTERPRETABLE, "an exchange has no pair of values");
        return;
    }
    machine_set(machine, instr, 0,
                machine_compare_exchange(machine, instr, 1,
                                         value_extract(machine->arena, &pair, bits, bits),
                                         value_extract(machine->arena, &pair, 0, bits)));
}

// Of two bits, the lower allows denormal inputs and the higher denormal results.
static DenormalMode mode_of_field(int64_t field)
{
    return (DenormalMode){!(field & 1), !(field & 2)};
}

static void set_mode(Machine *machine, const Instr *instr)
{
    bool sets_both = instr->opcode == OP_S_DENORM_MODE;
    if (!sets_both && instr_imm(instr, 1) != HARDWARE_FIELD(HARDWARE_MODE, 4, 2))
        machine_stop(machine, STOP_UNINTERPRETABLE,
                     "a hardware register other than the denormal mode is set");
    machine->denormals.single = mode_of_field(instr_imm(instr, 0));
    if (sets_both)
        machine->denormals.other = mode_of_field(instr_imm(instr, 0) >> 2);
}

#define INTRINSIC(name) .intrinsic = INTRINSIC_AMDGCN_##name
#define ESTIMATE(name, function)                                                             \
    {                                                                                        \
        .kinds = "f=f", .real_function = function, .traits = FLUSHES_SINGLE, INTRINSIC(name) \
    }

static const Meaning meanings[] = {
    {OP_S_ENDPGM, .whole = machine_observe_uses},
    {OP_S_NOP, .whole = machine_observe_uses},
    {OP_S_SETPC_B64, .whole = machine_observe_uses},
    {OP_S_SETPC_B64_return, .whole = machine_observe_uses},
    {OP_SI_RETURN, .whole = machine_observe_uses},
    {OP_SI_RETURN_TO_EPILOG, .whole = machine_observe_uses},
    {OP_S_DENORM_MODE, .whole = set_mode},
    {OP_S_SETREG_IMM32_B32, .whole = set_mode},
    {G_AMDGPU_ATOMIC_CMPXCHG, .whole = paired_compare_exchange},
    {G_AMDGPU_READANYLANE, .whole = read_own_lane},
    {G_AMDGPU_COPY_SCC_VCC, "i=i", copy_condition, .traits = MOVES_ALL_BITS},
    {G_AMDGPU_COPY_VCC_SCC, "i=i", copy_condition, .traits = MOVES_ALL_BITS},
    {G_AMDGPU_FFBH_U32, "i=i", find_first_bit},
    {G_AMDGPU_FFBL_B32, "i=i", find_first_bit},
    {G_AMDGPU_MAD_U64_U32, "ii=iii", multiply_add},
    {G_AMDGPU_MAD_I64_I32, "ii=iii", multiply_add},
    {G_AMDGPU_S_MUL_U64_U32, "i=ii", product},
    {G_AMDGPU_S_MUL_I64_I32, "i=ii", product},
    {G_AMDGPU_SMED3, "i=iii", integer_median},
    {G_AMDGPU_UMED3, "i=iii", integer_median},
    {G_AMDGPU_FMED3, "f=fff", float_median},
    {G_AMDGPU_FMIN_LEGACY, "f=ff", legacy_choice},
    {G_AMDGPU_FMAX_LEGACY, "f=ff", legacy_choice},
    {G_AMDGPU_CLAMP, "f=f", clamp_to_unit},
    {G_AMDGPU_RCP_IFLAG, "f=f", .real_function = reciprocal, .traits = FLUSHES_SINGLE},
    {G_AMDGPU_CVT_F32_UBYTE0, "f=i", byte_to_float},
    {G_AMDGPU_CVT_F32_UBYTE1, "f=i", byte_to_float},
    {G_AMDGPU_CVT_F32_UBYTE2, "f=i", byte_to_float},
    {G_AMDGPU_CVT_F32_UBYTE3, "f=i", byte_to_float},
    ESTIMATE(RCP, reciprocal),
    ESTIMATE(RSQ, reciprocal_root),
    ESTIMATE(SQRT, sqrt),
    ESTIMATE(LOG, log2),
    ESTIMATE(EXP2, exp2),
    {.kinds = "f=f", .real_function = turn_sine, INTRINSIC(SIN)},
    {.kinds = "f=f", .real_function = turn_cosine, INTRINSIC(COS)},
    {.kinds = "f=f", clamped_reciprocal_root, .traits = FLUSHES_SINGLE, INTRINSIC(RSQ_CLAMP)},
    {.kinds = "f=ff", quotient, .traits = USUAL_RANGE, .ulps = 3, INTRINSIC(FDIV_FAST)},
    {.kinds = "fi=ffi", amdgpu_div_scale, INTRINSIC(DIV_SCALE)},
    {.kinds = "f=fffi", amdgpu_div_fmas, .traits = IGNORES_MODE, INTRINSIC(DIV_FMAS)},
    {.kinds = "f=fff", amdgpu_div_fixup, INTRINSIC(DIV_FIXUP)},
    {.kinds = "f=f", fraction, INTRINSIC(FRACT)},
    {.kinds = "f=f", .real_function = mantissa, INTRINSIC(FREXP_MANT)},
    {.kinds = "i=f", exponent_field, INTRINSIC(FREXP_EXP)},
    {.kinds = "f=ff", legacy_product, INTRINSIC(FMUL_LEGACY)},
    {.kinds = "f=fff", float_median, INTRINSIC(FMED3)},
    {.kinds = "i=fi", classify, .traits = IGNORES_MODE, INTRINSIC(CLASS)},
    {.kinds = "i=i", find_first_bit, INTRINSIC(SFFBH)},
    {.kinds = "i=ii", product_of_24_bits, INTRINSIC(MUL_U24)},
    {.kinds = "i=ii", product_of_24_bits, INTRINSIC(MUL_I24)},
    {.kinds = "i=iii", bit_field, INTRINSIC(UBFE)},
    {.kinds = "i=iii", bit_field, INTRINSIC(SBFE)},
    {.whole = permute, INTRINSIC(PERM)},
    {.whole = read_own_lane, INTRINSIC(READFIRSTLANE)},
    {.whole = wave_size, INTRINSIC(WAVEFRONTSIZE)},
    {0},
};

static uint64_t reg_offset(Reg reg)
{
    return (uint64_t)amdgpu_reg_file(reg) << 20 | 16 * amdgpu_reg_first_half(reg);
}

// Flat addresses are taken to lie outside the apertures of local and private memory.
static unsigned memory_of(unsigned space)
{
    return space == SPACE_FLAT || space == SPACE_CONSTANT || space == SPACE_CONSTANT_32BIT
               ? SPACE_GLOBAL
               : space;
}

static DenormalModes initial_modes(const Function *function)
{
    const FloatMode *mode = &amdgpu_function_info(function)->mode;
    return (DenormalModes){{!mode->fp32_input_denormals, !mode->fp32_output_denormals},
                           {!mode->fp64_fp16_input_denormals, !mode->fp64_fp16_output_denormals}};
}

const Semantics amdgpu_semantics = {meanings, reg_offset, memory_of, initial_modes};
