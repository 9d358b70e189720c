// What the tests and demands in the rules of regbankselect mean.
#include "targets/amdgpu/regbank/regbank.h"

#include "mir/core/known_faults.h"
#include "targets/amdgpu/regbank/select/rewrites.h"
#include "targets/amdgpu/regbank/waterfall.h"

enum { SPLIT_COST = 10 };

enum {
    DEMAND_NONE,
    DEMAND_SGPR,
    DEMAND_VGPR,
    DEMAND_VCC,
    DEMAND_AGPR,
    DEMAND_PER_LANE,
    DEMAND_HALVES,
    DEMAND_OWN,
    DEMAND_OWN_HALVES,
    DEMAND_LIKE_SOURCE,
    DEMAND_COMMON,
    DEMAND_COPIED,
    DEMAND_MERGED,
    DEMAND_FIRST_LANE,
    DEMAND_FIRST_LANE_AFTER_COPY,
    DEMAND_WATERFALL,
    DEMAND_ADDRESS,
    DEMAND_IMAGE,
    DEMAND_ACCUMULATOR
};

static const RuleConstant demands[] = {
    {"sgpr", DEMAND_SGPR},
    {"vgpr", DEMAND_VGPR},
    {"vcc", DEMAND_VCC},
    {"agpr", DEMAND_AGPR},
    {"per_lane", DEMAND_PER_LANE},
    {"halves", DEMAND_HALVES},
    {"own", DEMAND_OWN},
    {"own_halves", DEMAND_OWN_HALVES},
    {"like_source", DEMAND_LIKE_SOURCE},
    {"common", DEMAND_COMMON},
    {"copied", DEMAND_COPIED},
    {"merged", DEMAND_MERGED},
    {"first_lane", DEMAND_FIRST_LANE},
    {"first_lane_after_copy", DEMAND_FIRST_LANE_AFTER_COPY},
    {"waterfall", DEMAND_WATERFALL},
    {"address", DEMAND_ADDRESS},
    {"image", DEMAND_IMAGE},
    {"accumulator", DEMAND_ACCUMULATOR},
    {0},
};

static bool is_global_pointer(const Function *function, Reg reg)
{
    return space_is_flat_or_global(type_address_space(reg_type(function, reg)));
}

static bool is_segment_pointer(const Function *function, Reg reg)
{
    unsigned space = type_address_space(reg_type(function, reg));
    return space == SPACE_LOCAL || space == SPACE_REGION || space == SPACE_PRIVATE;
}

static unsigned bank_bit(RegBankId bank)
{
    return 1U << bank;
}

// A bit for each bank that the register operands from `first` on have.
static unsigned banks_from(const Instr *instr, unsigned first)
{
    unsigned banks = 0;
    for (unsigned i = first; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]))
            banks |= bank_bit(operand_bank(instr, i));
    return banks;
}

static bool is_only_scalar(unsigned banks)
{
    return (banks & ~(bank_bit(BANK_SGPR) | bank_bit(BANK_NONE))) == 0;
}

static bool is_all_scalar(const Instr *instr)
{
    return is_only_scalar(banks_from(instr, 0));
}

static bool has_scalar_sources(const Instr *instr)
{
    return is_only_scalar(banks_from(instr, instr_result_count(instr)));
}

static bool has_vgpr_source(const Instr *instr)
{
    return banks_from(instr, 1) & bank_bit(BANK_VGPR);
}

static bool has_one_source(const Instr *instr)
{
    return !reg_is_valid(nth_register(instr, instr_result_count(instr) + 1));
}

static bool has_two_sources(const Instr *instr)
{
    return !reg_is_valid(nth_register(instr, instr_result_count(instr) + 2));
}

static bool tests_equality(const Instr *instr)
{
    return instr->opcode == G_ICMP && predicate_is_equality(instr->operands[1].predicate);
}

static uint32_t copy_cost(RegBankId to, RegBankId from)
{
    return to == BANK_SGPR && from != BANK_SGPR ? IMPOSSIBLE_COPY : 1;
}

// A condition that is copied from or to a physical register is a lane mask.
static RegBankId copied_bank(const Instr *copy)
{
    RegBankId own = operand_bank(copy, 0);
    bool reads_mask =
        !own && !reg_is_virtual(instr_reg(copy, 1)) && type_equal(instr_type(copy, 0), S1);
    bool writes_mask = !reg_is_virtual(instr_result(copy)) && type_equal(instr_type(copy, 1), S1);
    return reads_mask || writes_mask ? BANK_VCC : own ? own : operand_bank(copy, 1);
}

static bool is_possible_copy(const Instr *copy)
{
    if (copy->opcode != OP_COPY)
        return false;
    RegBankId to = copied_bank(copy);
    RegBankId from = operand_bank(copy, 1);
    if (to == BANK_SGPR && type_bits(instr_type(copy, 0)) == 1)
        return false;
    return to && from && copy_cost(to, from) != IMPOSSIBLE_COPY;
}

// Values of different banks meet in vgprs.
static RegBankId united_bank(unsigned banks)
{
    banks &= ~bank_bit(BANK_NONE);
    return banks == bank_bit(BANK_SGPR)   ? BANK_SGPR
           : banks == bank_bit(BANK_AGPR) ? BANK_AGPR
                                          : BANK_VGPR;
}

static RegBankId first_bank(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && operand_bank(instr, i))
            return operand_bank(instr, i);
    return BANK_NONE;
}

static bool has_one_kind_of_bank(const Instr *phi)
{
    return first_bank(phi) && (first_bank(phi) != BANK_SGPR || is_all_scalar(phi));
}

static bool restores_lanes(const Instr *instr)
{
    return instr->opcode == OP_SI_ELSE || instr->opcode == OP_SI_END_CF ||
           instr_intrinsic(instr) == INTRINSIC_AMDGCN_END_CF;
}

// Do lanes that went different ways bring different values to it?
static bool joins_lanes(const Instr *phi)
{
    unsigned defined = 0;
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        const Instr *def = reg_def(phi->function, instr_reg(phi, i));
        defined += def && def->opcode != G_IMPLICIT_DEF;
    }
    FOR_EACH_USE(use, phi->function, instr_result(phi)) {
        if (restores_lanes(use->parent))
            return false;
    }
    for (const Instr *instr = phi; defined > 1 && instr; instr = instr->next)
        if (restores_lanes(instr))
            return true;
    return false;
}

// A value that comes round a loop has no bank yet, and may turn out to differ between lanes.
static RegBankId merged_bank(const Instr *phi)
{
    if (banks_from(phi, 1) & (bank_bit(BANK_NONE) | bank_bit(BANK_VGPR)))
        return BANK_VGPR;
    unsigned banks = banks_from(phi, 0);
    if (banks_from(phi, 1) == bank_bit(BANK_SGPR) && joins_lanes(phi) &&
        !reproduces_fault(phi, "join_of_lanes_stays_scalar"))
        return type_bits(instr_type(phi, 0)) == 1 ? BANK_VCC : BANK_VGPR;
    return banks & bank_bit(BANK_VCC) ? BANK_VCC : united_bank(banks);
}

// Later matrix instructions can also accumulate in vgprs, and do where too few agprs are promised.
static bool may_use_agprs(const Instr *instr)
{
    const Function *function = instr->function;
    Text range;
    uint64_t least;
    return !has_feature(function->subtarget, FEATURE_GFX90A_INSTS) ||
           !ir_attribute(function->ir, "amdgpu-agpr-alloc", &range) ||
           !text_to_unsigned(text_trim(text_split(&range, ',')), &least) ||
           least >= type_bits(instr_type(instr, 0)) / 32;
}

static RegBankId own_bank(const Instr *instr, unsigned index)
{
    RegBankId bank = operand_bank(instr, index);
    return bank ? bank : BANK_VGPR;
}

static RegBankId demanded_bank(const Instr *instr, unsigned index, Demand demand)
{
    const Subtarget *subtarget = instr->function->subtarget;
    switch (demand) {
    case DEMAND_SGPR:
        return BANK_SGPR;
    case DEMAND_VGPR:
    case DEMAND_HALVES:
        return BANK_VGPR;
    case DEMAND_VCC:
        return BANK_VCC;
    case DEMAND_AGPR:
        return BANK_AGPR;
    case DEMAND_PER_LANE:
        return type_bits(instr_type(instr, index)) == 1 ? BANK_VCC : BANK_VGPR;
    case DEMAND_LIKE_SOURCE:
        return own_bank(instr, 1);
    case DEMAND_FIRST_LANE_AFTER_COPY: // llc asks for the bank of the operand before, and never
                                       // uses the copy
        return operand_is_reg(&instr->operands[index - 1]) ? own_bank(instr, index - 1) : BANK_VGPR;
    case DEMAND_COMMON:
        return instr->opcode == OP_PHI ? first_bank(instr) : united_bank(banks_from(instr, 0));
    case DEMAND_COPIED:
        return copied_bank(instr);
    case DEMAND_MERGED:
        return merged_bank(instr);
    case DEMAND_ADDRESS: // buffer instructions can reach global memory from a scalar base
        return is_global_pointer(instr->function, instr_reg(instr, index)) &&
                       !has_feature(subtarget, FEATURE_FLAT_FOR_GLOBAL)
                   ? own_bank(instr, index)
                   : BANK_VGPR;
    case DEMAND_IMAGE:
        return is_descriptor(instr, index) ? own_bank(instr, index) : BANK_VGPR;
    case DEMAND_ACCUMULATOR:
        return may_use_agprs(instr) ? BANK_AGPR : BANK_VGPR;
    default:
        return own_bank(instr, index);
    }
}

static Placement place(const Instr *instr, unsigned index, Demand demand)
{
    Type type = instr_type(instr, index);
    bool may_split = demand == DEMAND_HALVES || demand == DEMAND_OWN_HALVES;
    return (Placement){demanded_bank(instr, index, demand), may_split && type_bits(type) == 64};
}

bool make_operands_scalar(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegList looped = {0};
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Demand demand = mapping_demand(mapped->mapping, instr, i);
        if (demand == DEMAND_FIRST_LANE_AFTER_COPY) {
            instr_set_reg(instr, i, mapped->originals[i]);
            demand = DEMAND_FIRST_LANE;
        }
        bool loops =
            demand == DEMAND_WATERFALL || (demand == DEMAND_IMAGE && is_descriptor(instr, i));
        if ((!loops && demand != DEMAND_FIRST_LANE) || operand_bank(instr, i) == BANK_SGPR)
            continue;
        if (type_bits(instr_type(instr, i)) % 32 != 0)
            return false;
        if (loops)
            VEC_PUSH(b->arena, &looped, instr_reg(instr, i));
        else
            instr_set_reg(instr, i, build_first_lane(b, instr_reg(instr, i)));
    }
    if (looped.count > 0)
        build_waterfall(b, instr, instr, looped, build_first_lane);
    return true;
}

// llc makes a copy of the first source, and then does not use it.
static bool leave_first_source(Builder *b, Mapped *mapped)
{
    if (!intrinsic_has_shape(mapped->instr, "r=r*"))
        return false;
    instr_set_reg(mapped->instr, 2, mapped->originals[2]);
    return make_operands_scalar(b, mapped);
}

RULE_FUNCTION(ask_is_global_pointer, number, is_global_pointer(match->function, given[0].reg))
RULE_FUNCTION(ask_is_segment_pointer, number, is_segment_pointer(match->function, given[0].reg))
RULE_FUNCTION(ask_is_all_scalar, number, is_all_scalar(match->root))
RULE_FUNCTION(ask_has_scalar_sources, number, has_scalar_sources(match->root))
RULE_FUNCTION(ask_has_vgpr_source, number, has_vgpr_source(match->root))
RULE_FUNCTION(ask_has_one_source, number, has_one_source(match->root))
RULE_FUNCTION(ask_has_two_sources, number, has_two_sources(match->root))
RULE_FUNCTION(ask_tests_equality, number, tests_equality(match->root))
RULE_FUNCTION(ask_is_possible_copy, number, is_possible_copy(match->root))
RULE_FUNCTION(ask_has_one_kind_of_bank, number, has_one_kind_of_bank(match->root))
RULE_FUNCTION(ask_is_scalar_load, number, is_scalar_load(match->root))

static const RuleFunction functions[] = {
    {"is_global_pointer", "c=r", ask_is_global_pointer},
    {"is_segment_pointer", "c=r", ask_is_segment_pointer},
    {"is_all_scalar", "c=", ask_is_all_scalar},
    {"has_scalar_sources", "c=", ask_has_scalar_sources},
    {"has_vgpr_source", "c=", ask_has_vgpr_source},
    {"has_one_source", "c=", ask_has_one_source},
    {"has_two_sources", "c=", ask_has_two_sources},
    {"tests_equality", "c=", ask_tests_equality},
    {"is_possible_copy", "c=", ask_is_possible_copy},
    {"has_one_kind_of_bank", "c=", ask_has_one_kind_of_bank},
    {"is_scalar_load", "c=", ask_is_scalar_load},
    {0},
};

static const RuleProcedure rewrites[] = {
    BANK_REWRITE(expand_multiply_add, "G_AMDGPU_MAD_{U64_U32, I64_I32}"),
    BANK_REWRITE(expand_stack_allocation, "G_DYN_STACKALLOC"),
    BANK_REWRITE(leave_first_source, "llvm.amdgcn.permlane.{bcast, up, down, xor, idx.gen}"),
    BANK_REWRITE(narrow_bit_operation, "G_{CTPOP, BITREVERSE}"),
    BANK_REWRITE(rewrite_as_buffer_load,
                 "G_AMDGPU_S_BUFFER_LOAD{, _SBYTE, _UBYTE, _SSHORT, _USHORT}"),
    BANK_REWRITE(rewrite_boolean_phi, "G_PHI"),
    BANK_REWRITE(rewrite_call, "G_SI_CALL"),
    BANK_REWRITE(rewrite_lane_abs, "G_ABS"),
    BANK_REWRITE(rewrite_lane_extension, "G_{ZEXT, SEXT, ANYEXT}"),
    BANK_REWRITE(rewrite_lane_field, "G_SBFX G_UBFX llvm.amdgcn.{s, u}bfe"),
    BANK_REWRITE(rewrite_lane_read, "G_EXTRACT_VECTOR_ELT"),
    BANK_REWRITE(rewrite_lane_select, "G_SELECT"),
    BANK_REWRITE(rewrite_lane_short_multiply, "G_AMDGPU_S_MUL_{U64_U32, I64_I32}"),
    BANK_REWRITE(rewrite_lane_write, "G_INSERT_VECTOR_ELT"),
    BANK_REWRITE(rewrite_prefetch, "G_PREFETCH"),
    BANK_REWRITE(rewrite_prefetch_data, "llvm.amdgcn.s.prefetch.data"),
    BANK_REWRITE(rewrite_scalar_field, "G_SBFX G_UBFX llvm.amdgcn.{s, u}bfe"),
    BANK_REWRITE(rewrite_scalar_load, "G_{LOAD, ZEXTLOAD, SEXTLOAD}"),
    BANK_REWRITE(rewrite_scalar_short_multiply, "G_AMDGPU_S_MUL_{U64_U32, I64_I32}"),
    BANK_REWRITE(split_bit_search,
                 "G_{CTLZ_ZERO_UNDEF, CTTZ_ZERO_UNDEF, AMDGPU_FFBH_U32, AMDGPU_FFBL_B32}"),
    BANK_REWRITE(split_lane_load, "G_{LOAD, ZEXTLOAD, SEXTLOAD}"),
    BANK_REWRITE(split_logic, "G_{AND, OR, XOR}"),
    BANK_REWRITE(split_multiply, "G_MUL"),
    BANK_REWRITE(split_sign_extension, "G_SEXT_INREG"),
    BANK_REWRITE(widen_arithmetic,
                 "G_{MUL, ADD, SUB, SHL, LSHR, ASHR, SMIN, SMAX, UMIN, UMAX, ABS}"),
    BANK_REWRITE(widen_boolean_constant, "G_{CONSTANT, IMPLICIT_DEF}"),
    BANK_REWRITE(widen_carries, "G_{UADDO, USUBO, UADDE, USUBE, SADDE, SSUBE, ICMP, FCMP}"),
    BANK_REWRITE(widen_condition, "G_{SELECT, BRCOND}"),
    BANK_REWRITE(widen_logic, "G_{AND, OR, XOR}"),
    {0},
};

const Vocabulary amdgpu_bank_vocabulary = {
    .functions = (const RuleFunction *const[]){functions, NULL},
    .procedures = (const RuleProcedure *const[]){rewrites, NULL},
    .constants = demands,
};

const BankTarget amdgpu_banks = {
    .bank_of = amdgpu_bank_of,
    .place = place,
    .copy_cost = copy_cost,
    .split_cost = SPLIT_COST,
    .complete = make_operands_scalar,
};
