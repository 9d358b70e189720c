// Casts between address spaces. Local and private memory each appear in the flat space as a
// segment, whose aperture is the high word that all its addresses share.
#include "mir/analysis/query.h"

#include "mir/core/known_faults.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"

// With globally addressable scratch, a wave's lanes fill the bits of the high word below this one.
enum { SCRATCH_LANES_END = 25 };

typedef struct {
    Reg result;
    Reg source;
    unsigned to;
    unsigned from;
    bool may_be_null;
    const Instr *instr;
} Cast;

static int64_t null_pointer(unsigned space)
{
    return space_is_segment(space) || space == SPACE_REGION ? -1 : 0;
}

static bool is_never_null(const Function *function, Reg pointer, unsigned space)
{
    const Instr *def = reg_def(function, pointer);
    WideInt value;
    if (reg_constant(function, pointer, &value))
        return wide_to_signed(value) != null_pointer(space);
    return def && (def->opcode == G_FRAME_INDEX || def->opcode == G_GLOBAL_VALUE ||
                   def->opcode == G_BLOCK_ADDR);
}

static bool is_global_scratch(const Builder *b, unsigned space)
{
    return space == SPACE_PRIVATE && builds_for(b, FEATURE_GLOBALLY_ADDRESSABLE_SCRATCH);
}

static Reg build_scratch_base(Builder *b, uint32_t part)
{
    bool is_whole = part == REG_SRC_FLAT_SCRATCH_BASE;
    Reg base = new_reg_of_class(b, is_whole ? I64 : I32, is_whole ? CLASS_SREG_64 : CLASS_SREG_32);
    build_machine(b, is_whole ? OP_S_MOV_B64 : OP_S_MOV_B32, def_operand(base),
                  use_operand((Reg){part}));
    return base;
}

// NO_REG where it is out of reach.
static Reg build_aperture(Builder *b, const Instr *user, unsigned space)
{
    bool is_local = space == SPACE_LOCAL;
    if (builds_for(b, FEATURE_APERTURE_REGS)) {
        Reg base = new_reg_of_class(b, I64, CLASS_SREG_64);
        build_copy(b, base, (Reg){is_local ? REG_SRC_SHARED_BASE : REG_SRC_PRIVATE_BASE});
        return build_unmerge(b, I32, base).items[1];
    }
    bool in_queue = amdgpu_code_object_version(b->function) < 5;
    Reg address = new_reg(b, CONSTANT_POINTER);
    Reg base = new_reg(b, CONSTANT_POINTER);
    bool has_own_pointer = !in_queue && !amdgpu_function_info(b->function)->is_entry_function &&
                           !reproduces_fault(user, "aperture_is_read_from_address_zero");
    if (!build_input(b, base,
                     in_queue          ? INPUT_QUEUE_PTR
                     : has_own_pointer ? INPUT_IMPLICIT_ARG_PTR
                                       : INPUT_KERNARG_SEGMENT_PTR))
        return NO_REG;
    int64_t offset = is_local ? QUEUE_SHARED_APERTURE : QUEUE_PRIVATE_APERTURE;
    if (!in_queue)
        offset = implicit_argument_offset(b->function,
                                          is_local ? IMPLICIT_SHARED_BASE : IMPLICIT_PRIVATE_BASE);
    if (has_own_pointer)
        offset -= implicit_argument_offset(b->function, IMPLICIT_FIRST);
    MemoryOperand memory = kernel_argument_memory(I32, offset, has_own_pointer ? 4 : 64);
    if (in_queue)
        memory.base.kind = BASE_UNKNOWN;
    return build_constant_load(b, DEST(I32), address, base, memory);
}

static Reg build_segment_offset(Builder *b, Dest dest, const Cast *cast)
{
    if (!is_global_scratch(b, cast->to))
        return build_extract(b, dest, cast->source, 0);
    Reg low = build_extract(b, I32, cast->source, 0);
    Reg base = build_scratch_base(b, REG_SRC_FLAT_SCRATCH_BASE_LO);
    return build_inttoptr(b, dest, build_sub(b, I32, low, base));
}

static void build_flat_to_segment(Builder *b, const Cast *cast)
{
    if (!cast->may_be_null) {
        build_segment_offset(b, DEST(cast->result), cast);
        return;
    }
    Type type = type_of(b, cast->result);
    Reg segment_null = build_constant(b, type, null_pointer(cast->to));
    Reg flat_null = build_constant(b, type_of(b, cast->source), 0);
    Reg offset = build_segment_offset(b, DEST(type), cast);
    Reg is_valid = build_icmp(b, ICMP_NE, S1, cast->source, flat_null);
    build_select(b, cast->result, is_valid, offset, segment_null);
}

static Reg build_global_scratch_address(Builder *b, Dest dest, Reg offset)
{
    unsigned lanes = amdgpu_wave_size(b->function->subtarget);
    Reg all_lanes = build_constant(b, I32, -1);
    Reg zero = build_constant(b, I32, 0);
    Reg lane = build_intrinsic(b, INTRINSIC_AMDGCN_MBCNT_LO, I32, NO_FLAGS, all_lanes, zero);
    if (lanes == 64)
        lane = build_intrinsic(b, INTRINSIC_AMDGCN_MBCNT_HI, I32, NO_FLAGS, all_lanes, lane);
    Reg shift = build_constant(b, I32, SCRATCH_LANES_END - log2_floor(lanes));
    Reg address = build_merge(b, dest_type(b, dest), REGS(offset, build_shl(b, I32, lane, shift)));
    return build_ptr_add(b, dest, address, build_scratch_base(b, REG_SRC_FLAT_SCRATCH_BASE));
}

static Reg build_flat_address(Builder *b, Dest dest, const Cast *cast)
{
    Reg offset = build_ptrtoint(b, I32, cast->source);
    if (is_global_scratch(b, cast->from))
        return build_global_scratch_address(b, dest, offset);
    Reg aperture = build_aperture(b, cast->instr, cast->from);
    return reg_is_valid(aperture) ? build_merge(b, dest, REGS(offset, aperture)) : NO_REG;
}

static bool build_segment_to_flat(Builder *b, const Cast *cast)
{
    Type type = type_of(b, cast->result);
    Reg address = build_flat_address(b, cast->may_be_null ? DEST(type) : DEST(cast->result), cast);
    if (!reg_is_valid(address) || !cast->may_be_null)
        return reg_is_valid(address);
    Reg segment_null = build_constant(b, type_of(b, cast->source), null_pointer(cast->from));
    Reg flat_null = build_constant(b, type, 0);
    Reg is_valid = build_icmp(b, ICMP_NE, S1, cast->source, segment_null);
    build_select(b, cast->result, is_valid, address, flat_null);
    return true;
}

static void build_lengthened(Builder *b, const Cast *cast)
{
    uint32_t high = amdgpu_function_info(b->function)->high_bits_of_32bit_address;
    Reg low = build_ptrtoint(b, I32, cast->source);
    if (high == 0)
        build_inttoptr(b, cast->result, build_zext(b, I64, low));
    else
        build_merge(b, cast->result, REGS(low, build_constant(b, I32, high)));
}

Outcome lower_address_space_cast(Builder *b, Instr *instr)
{
    bool is_intrinsic = instr->opcode != G_ADDRSPACE_CAST;
    if (is_intrinsic && !intrinsic_has_shape(instr, "p=p"))
        return OUTCOME_UNABLE;
    Cast cast = {.instr = instr,
                 .result = instr_result(instr),
                 .source = instr_reg(instr, is_intrinsic ? 2 : 1)};
    Type to = type_of(b, cast.result);
    Type from = type_of(b, cast.source);
    cast.to = type_address_space(to);
    cast.from = type_address_space(from);
    cast.may_be_null = !is_intrinsic && !is_never_null(b->function, cast.source, cast.from);

    if (space_is_flat_or_global(cast.to) && space_is_flat_or_global(cast.from)) {
        if (is_intrinsic)
            instr_remove_operand(instr, 1);
        instr_set_opcode(instr, G_BITCAST);
        return OUTCOME_SETTLED;
    }
    if (cast.from == SPACE_FLAT && space_is_segment(cast.to))
        build_flat_to_segment(b, &cast);
    else if (cast.to == SPACE_FLAT && space_is_segment(cast.from))
        return build_segment_to_flat(b, &cast) ? OUTCOME_REPLACED : OUTCOME_UNABLE;
    else if (cast.to == SPACE_CONSTANT_32BIT && type_bits(from) == 64)
        build_extract(b, cast.result, cast.source, 0);
    else if (cast.from == SPACE_CONSTANT_32BIT && type_bits(to) == 64)
        build_lengthened(b, &cast);
    else
        build_undef(b, cast.result); // any other cast is poison
    return OUTCOME_REPLACED;
}

Outcome lower_segment_test(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "b=q"))
        return OUTCOME_UNABLE;
    bool is_local = instr_intrinsic(instr) == INTRINSIC_AMDGCN_IS_SHARED;
    unsigned space = is_local ? SPACE_LOCAL : SPACE_PRIVATE;
    Reg high = build_unmerge(b, I32, intrinsic_argument(instr, 0)).items[1];

    if (is_global_scratch(b, space)) {
        Reg change = build_xor(b, I32, high, build_scratch_base(b, REG_SRC_FLAT_SCRATCH_BASE_HI));
        Reg limit = build_constant(b, I32, 2 << SCRATCH_LANES_END);
        build_icmp(b, ICMP_ULT, instr_result(instr), change, limit);
        return OUTCOME_REPLACED;
    }
    Reg aperture = build_aperture(b, instr, space);
    if (!reg_is_valid(aperture))
        return OUTCOME_UNABLE;
    build_icmp(b, ICMP_EQ, instr_result(instr), high, aperture);
    return OUTCOME_REPLACED;
}
