// Applies the uniform bank rules: converts each operand between the bank that it has and the one
// that the instruction needs.
#include "legalizer/actions/integer/integer.h"
#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"
#include "targets/amdgpu/regbank/regbank.h"
#include "targets/amdgpu/regbank/select/rewrites.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"
#include "targets/amdgpu/regbank/waterfall.h"

enum {
    DEMAND_NONE,
    DEMAND_KEEP,
    DEMAND_VGPR,
    DEMAND_VCC,
    DEMAND_WORD,
    DEMAND_ANYEXT,
    DEMAND_ZEXT,
    DEMAND_SEXT,
    DEMAND_BIT,
    DEMAND_WATERFALL,
    DEMAND_FIRST_LANE,
    DEMAND_SGPR,
    DEMAND_IMAGE,
    DEMAND_AGPR,
    DEMAND_LIKE_RESULT
};

static const RuleConstant demands[] = {
    {"keep", DEMAND_KEEP},
    {"vgpr", DEMAND_VGPR},
    {"vcc", DEMAND_VCC},
    {"word", DEMAND_WORD},
    {"anyext", DEMAND_ANYEXT},
    {"zext", DEMAND_ZEXT},
    {"sext", DEMAND_SEXT},
    {"bit", DEMAND_BIT},
    {"waterfall", DEMAND_WATERFALL},
    {"first_lane", DEMAND_FIRST_LANE},
    {"sgpr", DEMAND_SGPR},
    {"image", DEMAND_IMAGE},
    {"agpr", DEMAND_AGPR},
    {"like_result", DEMAND_LIKE_RESULT},
    {0},
};

static bool is_subword_scalar_load(const Instr *load)
{
    return is_scalar_load(load) && is_scalar_subword(load->function, load->memory[0]);
}

static Predicate predicate_of(const Instr *instr)
{
    return instr->opcode == G_ICMP ? instr->operands[1].predicate : FCMP_FALSE;
}

RULE_FUNCTION(ask_is_signed, number, predicate_is_signed(predicate_of(match->root)))
RULE_FUNCTION(ask_tests_equality, number, predicate_is_equality(predicate_of(match->root)))
RULE_FUNCTION(ask_is_scalar_load, number, is_scalar_load(match->root))
RULE_FUNCTION(ask_is_subword_scalar_load, number, is_subword_scalar_load(match->root))

static const RuleFunction functions[] = {
    {"is_signed_comparison", "c=", ask_is_signed},
    {"tests_equality", "c=", ask_tests_equality},
    {"is_scalar_load", "c=", ask_is_scalar_load},
    {"is_subword_scalar_load", "c=", ask_is_subword_scalar_load},
    {0},
};

static bool rewrite_uniform_call(Builder *b, Mapped *mapped)
{
    return call_each_callee(b, mapped->instr, build_generic_first_lane);
}

// All lanes get the same address, whatever sizes they ask for.
static bool rewrite_stack_allocation(Builder *b, Mapped *mapped)
{
    reg_set_bank(b->function, instr_result(mapped->instr), BANK_SGPR);
    return expand_stack_allocation(b, mapped);
}

static const RuleProcedure rewrites[] = {
    BANK_REWRITE(rewrite_stack_allocation, "G_DYN_STACKALLOC"),
    BANK_REWRITE(rewrite_divergent_buffer_load,
                 "G_AMDGPU_S_BUFFER_LOAD{, _SBYTE, _UBYTE, _SSHORT, _USHORT}"),
    BANK_REWRITE(rewrite_divergent_abs, "G_ABS"),
    BANK_REWRITE(rewrite_divergent_short_product, "G_AMDGPU_S_MUL_{U64_U32, I64_I32}"),
    BANK_REWRITE(rewrite_element_by_selects, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    BANK_REWRITE(rewrite_element_in_halves, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    BANK_REWRITE(rewrite_long_count,
                 "G_{CTLZ_ZERO_UNDEF, CTTZ_ZERO_UNDEF, AMDGPU_FFBH_U32, AMDGPU_FFBL_B32, CTPOP}"),
    BANK_REWRITE(rewrite_long_product, "G_MUL"),
    BANK_REWRITE(rewrite_prefetch, "G_PREFETCH"),
    BANK_REWRITE(rewrite_uniform_call, "G_SI_CALL"),
    BANK_REWRITE(rewrite_uniform_multiply_add, "G_AMDGPU_MAD_{U64_U32, I64_I32}"),
    BANK_REWRITE(rewrite_uniform_short_product, "G_AMDGPU_S_MUL_{U64_U32, I64_I32}"),
    BANK_REWRITE(rewrite_as_longer_load, "G_{LOAD, ZEXTLOAD, SEXTLOAD}"),
    BANK_REWRITE(rewrite_as_word_load, "G_{LOAD, ZEXTLOAD, SEXTLOAD}"),
    BANK_REWRITE(rewrite_bit_constant, "G_CONSTANT"),
    BANK_REWRITE(rewrite_bit_extension, "G_{ZEXT, SEXT}"),
    BANK_REWRITE(rewrite_bit_phi, "G_PHI"),
    BANK_REWRITE(rewrite_divergent_field, "G_SBFX G_UBFX llvm.amdgcn.{s, u}bfe"),
    BANK_REWRITE(rewrite_in_halves, "G_{SELECT, AND, OR, XOR}"),
    BANK_REWRITE(rewrite_in_short_loads, "G_{LOAD, ZEXTLOAD, SEXTLOAD}"),
    BANK_REWRITE(rewrite_long_extension, "G_{ZEXT, SEXT, ANYEXT}"),
    BANK_REWRITE(rewrite_long_sign_extension, "G_SEXT_INREG"),
    BANK_REWRITE(rewrite_mask_extension, "G_{ZEXT, SEXT, ANYEXT}"),
    BANK_REWRITE(rewrite_mask_truncation, "G_TRUNC"),
    BANK_REWRITE(rewrite_packed_floats,
                 "G_{FADD, FMUL, STRICT_FADD, STRICT_FMUL, FMA, STRICT_FMA, FNEG, FABS}"),
    BANK_REWRITE(rewrite_packed_integers,
                 "G_{ADD, SUB, ABS, SHL, LSHR, ASHR, SMIN, SMAX, UMIN, UMAX}"),
    BANK_REWRITE(rewrite_uniform_field, "G_SBFX G_UBFX llvm.amdgcn.{s, u}bfe"),
    BANK_REWRITE(rewrite_uniform_halves, "G_UNMERGE_VALUES"),
    {0},
};

const Vocabulary amdgpu_uniform_bank_vocabulary = {
    .functions = (const RuleFunction *const[]){functions, NULL},
    .procedures = (const RuleProcedure *const[]){rewrites, NULL},
    .constants = demands,
};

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
    Reg word = dest_reg(b, VGPR(I32));
    Reg scalar = dest_reg(b, SGPR(I32));
    build_any_lane(b, scalar, build_anyext(b, word, value));
    build_trunc(b, result, scalar);
}

// A uniform result that the instruction cannot make in an sgpr is fetched from where it can.
static void convert_result_bank(Builder *b, Instr *instr, unsigned index, Demand demand)
{
    Reg result = instr_reg(instr, index);
    if (demand == DEMAND_WORD) {
        instr_set_reg(instr, index, dest_reg(b, SGPR(I32)));
        if (reg_first_use(b->function, result))
            build_trunc(b, result, instr_reg(instr, index));
    } else if (demand == DEMAND_VCC && bank_of(b, result) == BANK_SGPR) {
        instr_set_reg(instr, index, dest_reg(b, VCC));
        if (reg_first_use(b->function, result) || !is_since_23(b->function))
            build_trunc(b, result,
                        build_op(b, G_AMDGPU_COPY_SCC_VCC, SGPR(I32), instr_reg(instr, index)));
    } else if (demand == DEMAND_VGPR && bank_of(b, result) == BANK_SGPR) {
        build_uniform_value(b, instr, index);
    } else if (demand == DEMAND_SGPR || demand == DEMAND_AGPR) {
        RegBankId bank = demand == DEMAND_SGPR ? BANK_SGPR : BANK_AGPR;
        if (bank_of(b, result) == bank)
            return;
        instr_set_reg(instr, index, dest_reg(b, bank_dest(bank, type_of(b, result))));
        build_copy(b, result, instr_reg(instr, index));
    }
}

// The copy tests the whole word, of which only the lowest bit is the condition.
static Reg build_lane_mask(Builder *b, const Instr *user, Reg condition)
{
    const Instr *trunc = def_with_opcode(b->function, condition, G_TRUNC);
    KnownBits known = trunc ? reg_known_bits(b->function, instr_reg(trunc, 1)) : (KnownBits){0};
    Reg word = build_resize(b, G_ANYEXT, SGPR(I32), condition);
    if (trunc && known_greatest(b->arena, known, 2) > 1 &&
        !reproduces_fault(user, "condition_keeps_its_high_bits"))
        word = build_and(b, SGPR(I32), word, build_constant(b, SGPR(I32), 1));
    return build_op(b, G_AMDGPU_COPY_VCC_SCC, VCC, word);
}

static Reg build_converted_source(Builder *b, const Instr *instr, Reg source, Demand demand)
{
    switch (demand) {
    case DEMAND_LIKE_RESULT:
        return operand_bank(instr, 0) == BANK_VGPR ? build_in_bank(b, BANK_VGPR, source) : source;
    case DEMAND_FIRST_LANE:
        return bank_of(b, source) == BANK_SGPR ? source : build_generic_first_lane(b, source);
    case DEMAND_AGPR:
        return build_in_bank(b, BANK_AGPR, source);
    case DEMAND_VGPR:
        return build_in_bank(b, BANK_VGPR, source);
    case DEMAND_VCC:
        return bank_of(b, source) == BANK_SGPR ? build_lane_mask(b, instr, source) : source;
    case DEMAND_ANYEXT:
        return build_resize(b, G_ANYEXT, SGPR(I32), source);
    case DEMAND_ZEXT:
        return build_resize(b, G_ZEXT, SGPR(I32), source);
    case DEMAND_SEXT:
        return build_resize(b, G_SEXT, SGPR(I32), source);
    case DEMAND_BIT: // only the lowest bit of a scalar condition is defined
        source = build_resize(b, G_ANYEXT, SGPR(I32), source);
        return build_and(b, SGPR(I32), source, build_constant(b, SGPR(I32), 1));
    default:
        return source;
    }
}

static bool apply_rule(Builder *b, Instr *instr, const Rule *rule)
{
    unsigned results = instr_result_count(instr);
    RegList looped = {0};
    builder_at(b, instr);
    builder_move_after(b, instr);
    for (unsigned i = 0; i < results; i++)
        convert_result_bank(b, instr, i, mapping_demand(rule->action, instr, i));
    builder_at(b, instr);
    for (unsigned i = results; i < instr->operand_count; i++) {
        Demand demand = mapping_demand(rule->action, instr, i);
        if (operand_is_implicit(&instr->operands[i]))
            continue;
        if (demand == DEMAND_ANYEXT)
            drop_flags_of_high_bits(instr);
        if (demand == DEMAND_IMAGE)
            demand = is_descriptor(instr, i) ? DEMAND_WATERFALL : DEMAND_VGPR;
        if (demand == DEMAND_WATERFALL && operand_bank(instr, i) != BANK_SGPR) {
            if (type_bits(instr_type(instr, i)) % 32 != 0)
                return false;
            VEC_PUSH(b->arena, &looped, instr_reg(instr, i));
        } else if (demand != DEMAND_NONE && demand != DEMAND_KEEP) {
            if (demand == DEMAND_FIRST_LANE && type_bits(instr_type(instr, i)) % 32 != 0)
                return false;
            instr_set_reg(instr, i, build_converted_source(b, instr, instr_reg(instr, i), demand));
        }
    }
    if (looped.count > 0)
        build_waterfall(b, instr, instr, looped, build_generic_first_lane);
    return !rule->procedure ||
           ((BankRewrite)rule->procedure->run)(b, &(Mapped){instr, rule->action});
}

static bool legalize_instr(Builder *b, Instr *instr, RuleListener *listener)
{
    Match match;
    match_begin(&match, b->function->rules, instr, NULL);
    const Rule *rule =
        first_bank_rule(rules_for_instr(match.book, RULES_UNIFORM_BANKS, instr), &match);
    if (listener)
        listener->before_step(listener, instr);
    if (rule)
        match_note_fired(&match, rule);
    bool is_legal = rule && apply_rule(b, instr, rule);
    if (listener)
        listener->after_step(listener, rule);
    return is_legal;
}

Instr *amdgpu_legalize_banks(Function *function, Rulebook *rules, RuleListener *listener)
{
    function->rules = rules;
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

static bool is_of_later_release(const Rule *rule, const Subtarget *subtarget)
{
    for (unsigned i = 0; i < rule->features.count; i++)
        if (rule->features.items[i] == FEATURE_LLVM_23)
            return !has_feature(subtarget, FEATURE_LLVM_23);
    return false;
}

static bool has_rules(const Instr *instr)
{
    RuleList rules = rules_for_instr(instr->function->rules, RULES_UNIFORM_BANKS, instr);
    for (unsigned i = 0; i < rules.count; i++)
        if (!is_of_later_release(rules.items[i], instr->function->subtarget))
            return true;
    return false;
}

const char *amdgpu_bank_failure(const Instr *instr)
{
    if (!has_rules(instr))
        return "No AMDGPU RegBankLegalize rules defined for opcode";
    if (instr->opcode == G_PHI && operand_bank(instr, 0) == BANK_VCC)
        return "AMDGPU RegBankLegalize: Can't lower divergent S1 G_PHI";
    return "AMDGPU RegBankLegalize: none of the rules defined with 'Any' for MI's opcode matched "
           "MI";
}
