// Instructions that have a formula: the modifiers around it.
#include "targets/amdgpu/meaning/instructions/instructions.h"

typedef struct {
    Machine *machine;
    const Instr *instr;
    const Formulas *formulas;
    unsigned half; // that a packed instruction works on
    Term writes;   // for DPP
} Operation;

static const OperandInfo *info_of(const Operand *operand)
{
    return &instr_info(operand->parent)->operands[operand_index(operand)];
}

static bool is_float_type(unsigned type)
{
    return (type >= VALUE_F16 && type <= VALUE_BF16) || type == VALUE_V2F16 ||
           type == VALUE_V2BF16 || type == VALUE_V2F32;
}

static bool is_pair_type(unsigned type)
{
    return type >= VALUE_V2I16 && type <= VALUE_V2F32;
}

static bool is_mask(const Operand *operand)
{
    unsigned kind = info_of(operand)->target_kind;
    return kind == KIND_BOOL || kind == KIND_BOOL_SOURCE || kind == KIND_MASK;
}

// A source's modifiers stand just before it.
static int64_t modifiers_of(const Operand *source)
{
    const char *before =
        operand_index(source) > 0 ? isa_role_names[info_of(source - 1)->target_role] : NULL;
    return before && text_ends_with(text_of(before), "_modifiers") && source[-1].kind == OPERAND_IMM
               ? source[-1].imm
               : 0;
}

// On an integer, these modifiers leave the result undefined.
static Term with_sign_modifiers(Machine *machine, Term x, bool is_float, bool absolute,
                                bool negates)
{
    if (!is_float && (absolute || negates))
        return machine_undefined(machine, x->bits);
    x = absolute ? term_fabs(x) : x;
    return negates ? term_fneg(x) : x;
}

static Term half_of(Term x, unsigned bits, bool is_high)
{
    return x->bits <= bits ? term_zext(x, bits)
                           : term_extract(term_zext(x, 2 * bits), is_high ? bits : 0, bits);
}

static Term packed_element(Machine *machine, const Operand *source, Term x, unsigned half)
{
    int64_t modifiers =
        isa_is(source->parent->opcode, TRAIT_PACKED) ? modifiers_of(source) : SOURCE_OP_SEL_HI;
    unsigned type = info_of(source)->target_type;
    x = half_of(x, isa_value_bits(type) / 2, modifiers & (half ? SOURCE_OP_SEL_HI : SOURCE_OP_SEL));
    return with_sign_modifiers(machine, x, is_float_type(type), false,
                               modifiers & (half ? SOURCE_NEG_HI : SOURCE_NEG));
}

static Term mixed_source(Machine *machine, const Operand *source)
{
    int64_t modifiers = modifiers_of(source);
    Term x = operand_bits(machine, source, 32);
    if (modifiers & SOURCE_OP_SEL_HI)
        x = term_convert(flush_denormal(machine, half_of(x, 16, modifiers & SOURCE_OP_SEL), false),
                         32);
    return with_sign_modifiers(machine, x, true, modifiers & SOURCE_ABS, modifiers & SOURCE_NEG);
}

// Bytes are 0 to 3, and halves 4 and 5.
static unsigned selected_bits(int64_t selector)
{
    return selector < 4 ? 8 : 16;
}

static unsigned selected_offset(int64_t selector)
{
    return (unsigned)(selector & (selector < 4 ? 3 : 1)) * selected_bits(selector);
}

static Term sdwa_source(const Operand *source, Term x)
{
    Role role = info_of(source)->target_role;
    const Operand *selector =
        role == ROLE_SRC0 || role == ROLE_SRC1
            ? isa_operand(source->parent, role == ROLE_SRC0 ? ROLE_SRC0_SEL : ROLE_SRC1_SEL)
            : NULL;
    if (!selector || selector->imm >= SDWA_DWORD)
        return x;
    return term_extend(
        term_extract(x, selected_offset(selector->imm), selected_bits(selector->imm)),
        modifiers_of(source) & SOURCE_SEXT, x->bits);
}

static bool works_by_element(const Instr *instr)
{
    return text_starts_with(stem_of(instr), "V_PK_");
}

static Term machine_source(Operation *op, const Operand *source)
{
    Machine *machine = op->machine;
    const Instr *instr = op->instr;
    unsigned type = info_of(source)->target_type;
    unsigned bits = type && !instr_has_word(instr, "CVT_HI") ? isa_value_bits(type) : 32;
    if (is_mask(source))
        return operand_lane(machine, source);
    if (isa_is(instr->opcode, TRAIT_MIXED))
        return mixed_source(machine, source);
    bool is_half = bits == 16 && operand_is_reg(source) && reg_is_valid(source->reg) &&
                   machine_operand_bits(machine, source) == 16;
    Term x = operand_bits(machine, source, is_half ? 16 : MAX(bits, 32));
    if ((isa_is(instr->opcode, TRAIT_DPP) || isa_operand(instr, ROLE_DPP_CTRL)) &&
        info_of(source)->target_role == ROLE_SRC0)
        x = dpp_source(machine, source, x->bits, &op->writes);
    if (is_pair_type(type) && works_by_element(instr))
        return packed_element(machine, source, x, op->half);
    if (is_pair_type(type) && isa_is(instr->opcode, TRAIT_PACKED))
        return term_concat(
            TERMS(packed_element(machine, source, x, 0), packed_element(machine, source, x, 1)));
    int64_t modifiers = modifiers_of(source);
    x = half_of(is_half ? x : sdwa_source(source, x), bits, modifiers & SOURCE_OP_SEL);
    if (isa_is(instr->opcode, TRAIT_PACKED) && !is_float_type(type))
        return x;
    return with_sign_modifiers(machine, x, is_float_type(type), modifiers & SOURCE_ABS,
                               modifiers & SOURCE_NEG);
}

static bool uses_implicitly(const Instr *instr, uint32_t reg)
{
    for (const uint32_t *use = instr_info(instr)->implicit_uses; use && *use; use++)
        if (*use == reg)
            return true;
    return false;
}

static Term vcc_lane(Machine *machine)
{
    return term_own_bit(
        settled(machine, machine_read_reg(machine, amdgpu_vcc(machine->function->subtarget),
                                          machine->reached)));
}

static FormulaScope machine_scope(Operation *op)
{
    Machine *machine = op->machine;
    const Instr *instr = op->instr;
    FormulaScope scope = {machine, instr, op->formulas->variant};
    for (unsigned i = 0; i < MIN(source_count(instr), opcode_operand_count(instr_info(instr))); i++)
        add_source(&scope, machine_source(op, source_operand(machine, instr, i)));
    if (uses_implicitly(instr, REG_VCC))
        add_source(&scope, vcc_lane(machine));
    if (uses_implicitly(instr, REG_SCC))
        add_source(&scope, term_bit(settled(machine, machine_read_reg(machine, (Reg){REG_SCC},
                                                                      machine->reached)),
                                    0));
    if (instr_has_word(instr, "SAVEEXEC") || instr_has_word(instr, "WREXEC"))
        add_source(&scope, term_zext(term_ballot(machine->exec), scope.sources[0]->bits));
    if (instr_has_word(instr, "PK_FMAC"))
        add_source(&scope, half_of(old_result(machine, instr, instr->operands), 16, op->half));
    return scope;
}

// A denormal or a zero becomes +0.
static Term with_output_factor(Term x, int64_t omod)
{
    x = term_fmul(x, term_float(x, omod == 1 ? 2 : omod == 2 ? 4 : 0.5));
    return term_select(term_or(term_is_denormal(x), term_is_fzero(x)), term_like(x, 0), x);
}

static Term element_value(Operation *op, const FormulaScope *scope)
{
    const Formulas *formulas = op->formulas;
    bool clamps = role_immediate(op->instr, ROLE_CLAMP);
    bool is_float = instr_result_count(op->instr) > 0 &&
                    is_float_type(info_of(op->instr->operands)->target_type);
    if (clamps && formulas->parts[PART_CLAMP])
        return formula_value(formulas->parts[PART_CLAMP], scope);
    Term x = formula_value(formulas->parts[PART_VALUE], scope);
    if (!x || x->bits == 1 || !(clamps || role_immediate(op->instr, ROLE_OMOD)))
        return x;
    if (!is_float || !is_float_size(x->bits))
        return NULL;
    if (role_immediate(op->instr, ROLE_OMOD))
        x = with_output_factor(x, role_immediate(op->instr, ROLE_OMOD));
    return clamps ? formula_call(op->machine, "clamp", x) : x;
}

// Before GFX10 most 16-bit instructions clear the high half, and later ones keep it.
static Term whole_register(Operation *op, Term x, const Operand *result)
{
    Machine *machine = op->machine;
    const Instr *instr = op->instr;
    unsigned bits = machine_operand_bits(machine, result);
    const Operand *selector = isa_operand(instr, ROLE_DST_SEL);
    if (selector && selector->imm < SDWA_DWORD && bits == 32) {
        unsigned low = selected_offset(selector->imm);
        Term piece = term_zext(x, selected_bits(selector->imm));
        int64_t unused = role_immediate(instr, ROLE_DST_UNUSED);
        return term_insert(unused > SDWA_SEXT ? old_result(machine, instr, result)
                                              : machine_number(machine, 32, 0),
                           unused == SDWA_SEXT ? term_sext(piece, 32 - low) : piece, low);
    }
    bool keeps_half =
        !selector && (is_since(machine, GENERATION_GFX10) || isa_operand(instr, ROLE_OP_SEL));
    if (x->bits != 16 || bits != 32 || !isa_is(instr->opcode, TRAIT_VALU) || !keeps_half ||
        instr_has_word(instr, "V_S"))
        return term_zext(x, bits);
    bool is_high = isa_is(instr->opcode, TRAIT_MIXED)
                       ? instr_has_word(instr, "MIXHI")
                       : role_immediate(instr, ROLE_SRC0_MODIFIERS) & RESULT_OP_SEL;
    return term_insert(old_result(machine, instr, result), x, is_high ? 16 : 0);
}

static void set_condition(Machine *machine, const Instr *instr, unsigned index, Term lane)
{
    lane = isa_is(instr->opcode, TRAIT_VALU) ? term_and(machine->exec, lane) : lane;
    if (index < instr_result_count(instr))
        set_lanes(machine, &instr->operands[index], lane);
    else
        set_implicit(machine, instr, amdgpu_vcc(machine->function->subtarget), term_ballot(lane));
}

static void set_exec_results(Machine *machine, const Instr *instr, Term x)
{
    Term exec = term_zext(term_ballot(machine->exec), x->bits);
    set_result(machine, instr, 0, exact(instr_has_word(instr, "WREXEC") ? x : exec));
    machine_set_exec(machine, term_own_bit(x));
}

static void set_value(Operation *op, Term x)
{
    Machine *machine = op->machine;
    const Instr *instr = op->instr;
    if (isa_is(instr->opcode, TRAIT_COMPARE) && isa_is(instr->opcode, TRAIT_VALU)) {
        set_condition(machine, instr, 0, x);
        if (instr_has_word(instr, "CMPX"))
            machine_set_exec(machine, term_and(machine->exec, x));
    } else if (instr_has_word(instr, "SAVEEXEC") || instr_has_word(instr, "WREXEC")) {
        set_exec_results(machine, instr, x);
    } else if (instr_result_count(instr) > 0 && is_mask(instr->operands)) {
        set_lanes(machine, instr->operands, x);
    } else if (instr_result_count(instr) > 0 && reg_is_valid(instr_result(instr))) {
        x = whole_register(op, x, instr->operands);
        if (op->writes)
            x = term_select(op->writes, x, old_result(machine, instr, instr->operands));
        machine_set(machine, instr, 0, exact(x));
    }
}

// Masks that are still typed as conditions are worked on whole.
static bool run_on_masks(Machine *machine, const Instr *instr, const Formulas *formulas)
{
    FormulaScope scope = {machine, instr};
    for (unsigned i = 0; i < source_count(instr); i++)
        add_source(&scope, operand_lane(machine, source_operand(machine, instr, i)));
    Term x = formula_value(formulas->parts[PART_VALUE], &scope);
    if (x)
        set_lanes(machine, instr->operands, term_bit(x, 0));
    return x;
}

static bool has_typed_mask(const Instr *instr)
{
    for (unsigned i = 0; i < instr_explicit_count(instr); i++)
        if (operand_is_reg(&instr->operands[i]) && type_bits(instr_type(instr, i)) == 1)
            return true;
    return false;
}

static bool run_instruction(Machine *machine, const Instr *instr, const Formulas *formulas)
{
    if (isa_is(instr->opcode, TRAIT_SALU) && instr_result_count(instr) == 1 &&
        has_typed_mask(instr) && !instr_has_word(instr, "SAVEEXEC") &&
        !uses_implicitly(instr, REG_SCC))
        return run_on_masks(machine, instr, formulas);
    Operation op = {machine, instr, formulas};
    FormulaScope scope = machine_scope(&op);
    if (instr_result_count(instr) > 0 &&
        (isa_operand(instr, ROLE_VDST_IN) || uses_implicitly(instr, REG_SCC)))
        scope.old = old_result(machine, instr, instr->operands);
    Term x = element_value(&op, &scope);
    if (x && works_by_element(instr)) {
        op.half = 1;
        FormulaScope high = machine_scope(&op);
        x = term_concat(TERMS(x, element_value(&op, &high)));
    }
    Term carry =
        formulas->parts[PART_CARRY] ? formula_value(formulas->parts[PART_CARRY], &scope) : NULL;
    Term scc = formulas->parts[PART_SCC] ? formula_value(formulas->parts[PART_SCC], &scope) : x;
    if (!x || !scc)
        return false;
    set_value(&op, x);
    if (carry)
        set_condition(machine, instr, 1, carry);
    if (isa_is(instr->opcode, TRAIT_SALU))
        set_implicit(machine, instr, (Reg){REG_SCC}, term_any(scc));
    return true;
}

bool run_formulas(Machine *machine, const Instr *instr, const Formulas *formulas)
{
    return formulas->parts[PART_VALUE] &&
           (instr_is(instr, OPCODE_GENERIC) ? run_generic_formulas
                                            : run_instruction)(machine, instr, formulas);
}

// `letter` is 'x' or 'y', as in the names of that half's operands.
static Term dual_half(Machine *machine, const Instr *instr, Text name, char letter)
{
    Text stem = text_format(machine->arena, "V_%.*s", (int)strcspn(name.data, "eg"), name.data);
    stem.size = MIN(stem.size - 1, strlen("V_") + name.size);
    const Formulas *formulas =
        formulas_named(text_ends_with(stem, "_pseudo") ? (Text){stem.data, stem.size - 7} : stem);
    Operation op = {machine, instr, formulas};
    FormulaScope scope = {machine, instr};
    for (unsigned i = 2; formulas && i < instr_explicit_count(instr); i++) {
        const char *role = isa_role_names[info_of(&instr->operands[i])->target_role];
        if (role[strlen(role) - 1] == letter)
            add_source(&scope, machine_source(&op, &instr->operands[i]));
    }
    if (has_word(stem, "CNDMASK") && scope.source_count == 2)
        add_source(&scope, vcc_lane(machine));
    return formulas ? formula_value(formulas->parts[PART_VALUE], &scope) : NULL;
}

bool run_dual(Machine *machine, const Instr *instr)
{
    const char *first = instr_info(instr)->name + strlen("V_DUAL_");
    const char *between = strstr(first, "_X_");
    Term x = dual_half(machine, instr, text_between(first, between), 'x');
    Term y = dual_half(machine, instr, text_of(between + strlen("_X_")), 'y');
    return x && y && set_result(machine, instr, 0, exact(x)) &&
           set_result(machine, instr, 1, exact(y));
}
