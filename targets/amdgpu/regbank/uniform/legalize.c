// Applies rules.banks: converts each operand between the bank that it has and the one that the
// instruction needs.
#include "targets/amdgpu/regbank/regbank.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"
#include "targets/amdgpu/regbank/waterfall.h"
#include "targets/amdgpu/tables/uniform_banks.h"

// Scalars, pointers, and vectors of the lanes that registers are made for.
static bool is_usual(const Function *function, Reg reg)
{
    Type type = reg_type(function, reg);
    unsigned element = type_element_bits(type);
    return !type_is_vector(type) ||
           (!type_has_pointers(type) && (element == 16 || element == 32 || element == 64));
}

static bool keeps_size(const Instr *instr)
{
    return type_bits(instr_type(instr, 0)) == type_bits(instr_type(instr, 1));
}

static bool loads_subword(const Instr *load)
{
    return type_bytes(load->memory[0]->type) < 4;
}

// Into a register of 16 bits.
static bool loads_half(const Instr *load)
{
    return load->opcode == G_LOAD && type_equal(instr_type(load, 0), S16) &&
           has_feature(load->function->subtarget, FEATURE_REAL_TRUE16);
}

static bool is_subword_scalar_load(const Instr *load)
{
    return is_scalar_load(load) && is_scalar_subword(load->function, load->memory[0]);
}

static bool is_quad_aligned(const Instr *load)
{
    return memory_align(load->memory[0]) >= 16;
}

#include "targets/amdgpu/tables/uniform_banks.inc"

static void build_uniform_value(Builder *b, Instr *instr, unsigned index)
{
    Reg result = instr_reg(instr, index);
    Type type = type_of(b, result);
    Reg value = dest_reg(b, VGPR(type));
    instr_set_reg(instr, index, value);
    if (type_bits(type) >= 32) {
        build_any_lane(b, result, value);
        return;
    }
    Reg word = dest_reg(b, VGPR(S32));
    Reg scalar = dest_reg(b, SGPR(S32));
    build_any_lane(b, scalar, build_anyext(b, word, value));
    build_trunc(b, result, scalar);
}

// A uniform result that the instruction cannot make in an sgpr is fetched from where it can.
static void convert_result_bank(Builder *b, Instr *instr, unsigned index, Demand demand)
{
    Reg result = instr_reg(instr, index);
    if (demand == DEMAND_WORD) {
        instr_set_reg(instr, index, dest_reg(b, SGPR(S32)));
        if (reg_first_use(b->function, result))
            build_trunc(b, result, instr_reg(instr, index));
    } else if (demand == DEMAND_VCC && bank_of(b, result) == BANK_SGPR) {
        instr_set_reg(instr, index, dest_reg(b, VCC));
        build_trunc(b, result,
                    build_op(b, G_AMDGPU_COPY_SCC_VCC, SGPR(S32), instr_reg(instr, index)));
    } else if (demand == DEMAND_VGPR && bank_of(b, result) == BANK_SGPR) {
        build_uniform_value(b, instr, index);
    }
}

static Reg build_converted_source(Builder *b, const Instr *instr, Reg source, Demand demand)
{
    switch (demand) {
    case DEMAND_LIKE_RESULT:
        return operand_bank(instr, 0) == BANK_VGPR ? build_in_bank(b, BANK_VGPR, source) : source;
    case DEMAND_VGPR:
        return build_in_bank(b, BANK_VGPR, source);
    case DEMAND_VCC:
        if (bank_of(b, source) != BANK_SGPR)
            return source;
        return build_op(b, G_AMDGPU_COPY_VCC_SCC, VCC,
                        build_resize(b, G_ANYEXT, SGPR(S32), source));
    case DEMAND_ANYEXT:
        return build_resize(b, G_ANYEXT, SGPR(S32), source);
    case DEMAND_ZEXT:
        return build_resize(b, G_ZEXT, SGPR(S32), source);
    case DEMAND_SEXT:
        return build_resize(b, G_SEXT, SGPR(S32), source);
    case DEMAND_BIT: // only the lowest bit of a scalar condition is defined
        source = build_resize(b, G_ANYEXT, SGPR(S32), source);
        return build_and(b, SGPR(S32), source, build_constant(b, SGPR(S32), 1));
    default:
        return source;
    }
}

static bool apply_rule(Builder *b, Instr *instr, const BankRule *rule)
{
    unsigned results = instr_result_count(instr);
    RegList looped = {0};
    builder_at(b, instr);
    builder_move_after(b, instr);
    for (unsigned i = 0; i < results; i++)
        convert_result_bank(b, instr, i, bank_rule_demand(rule, instr, i));
    builder_at(b, instr);
    for (unsigned i = results; i < instr->operand_count; i++) {
        Demand demand = bank_rule_demand(rule, instr, i);
        if (demand == DEMAND_WATERFALL && operand_bank(instr, i) != BANK_SGPR) {
            if (type_bits(instr_type(instr, i)) % 32 != 0)
                return false;
            VEC_PUSH(b->arena, &looped, instr_reg(instr, i));
        } else if (demand != DEMAND_NONE && demand != DEMAND_KEEP) {
            instr_set_reg(instr, i, build_converted_source(b, instr, instr_reg(instr, i), demand));
        }
    }
    if (looped.count > 0)
        build_waterfall(b, instr, instr, looped, build_generic_first_lane);
    return !rule->rewrite || rule->rewrite(b, &(Mapped){instr, rule});
}

static bool legalize_instr(Builder *b, Instr *instr, BankListener *listener)
{
    const BankRule *rule = first_bank_rule(rules_for, instr);
    if (!rule)
        return false;
    if (listener)
        listener->before_step(listener, instr, rule);
    bool is_legal = apply_rule(b, instr, rule);
    if (listener)
        listener->after_step(listener);
    return is_legal;
}

Instr *amdgpu_legalize_banks(Function *function, BankListener *listener)
{
    InstrList work = {0};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (instr_is(instr, OPCODE_GENERIC))
                VEC_PUSH(function->arena, &work, instr);

    Builder b = reusing_builder(function);
    unsigned done = 0;
    while (done < work.count && legalize_instr(&b, work.items[done], listener))
        done++;
    if (done == work.count)
        combine_bank_conversions(&b);
    builder_finish(&b);
    return done == work.count ? NULL : work.items[done];
}

const char *amdgpu_bank_failure(const Instr *instr)
{
    if (!rules_for(instr))
        return "No AMDGPU RegBankLegalize rules defined for opcode";
    if (instr->opcode == G_PHI && operand_bank(instr, 0) == BANK_VCC)
        return "AMDGPU RegBankLegalize: Can't lower divergent S1 G_PHI";
    return "AMDGPU RegBankLegalize: none of the rules defined with 'Any' for MI's opcode matched "
           "MI";
}
