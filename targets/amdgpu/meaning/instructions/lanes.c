// Operations on single lanes of a wave, and on all of them at once.
#include "targets/amdgpu/meaning/instructions/lanes.h"

Term source_word(Machine *machine, const Instr *instr, unsigned index)
{
    return operand_bits(machine, source_operand(machine, instr, index), 32);
}

Term uniform_word(Machine *machine, const Instr *instr, unsigned index)
{
    return term_read_lane(source_word(machine, instr, index), machine_first_lane(machine));
}

Term whole_operand(Machine *machine, const Operand *operand)
{
    if (!operand || !operand_is_reg(operand) || !reg_is_valid(operand->reg) ||
        machine->has_virtual_regs)
        return settled(machine, operand_value(machine, operand));
    return settled(machine, machine_get_raw(machine, operand));
}

Term whole_source(Machine *machine, const Instr *instr, unsigned index)
{
    return whole_operand(machine, source_operand(machine, instr, index));
}

Term other_lane(Machine *machine, Term x, Term lane)
{
    Term value = term_read_lane(x, lane);
    // In allocated code, a copy of a uniform value reaches the active lanes only.
    return machine->has_virtual_regs && (x->flags & TERM_VARIES || machine->world->has_two_frames)
               ? machine_open(machine, value, term_not(is_active(machine, lane)))
               : value;
}

static bool read_first_lane(Machine *machine, const Instr *instr)
{
    return set_result(
        machine, instr, 0,
        value_read_lane(source_value(machine, instr, 0), machine_first_lane(machine)));
}

static bool read_lane(Machine *machine, const Instr *instr)
{
    return set_result(machine, instr, 0,
                      exact(other_lane(machine, whole_source(machine, instr, 0),
                                       uniform_word(machine, instr, 1))));
}

// It writes whether or not the lane is active.
static bool write_lane(Machine *machine, const Instr *instr)
{
    Term old = whole_operand(machine, instr_intrinsic(instr) ? source_operand(machine, instr, 2)
                                                             : isa_operand(instr, ROLE_VDST_IN));
    Term value = term_read_lane(operand_bits(machine, source_operand(machine, instr, 0), old->bits),
                                machine_first_lane(machine));
    unsigned bits = log2_floor(machine->pool->wave_size);
    Term is_chosen = term_equal(term_zext(lane_id(machine), bits),
                                term_zext(uniform_word(machine, instr, 1), bits));
    if (result_bits(machine, instr, 0) && !machine->obstacle)
        machine_set_raw(machine, instr->operands, exact(term_select(is_chosen, value, old)),
                        machine->reached);
    return true;
}

static bool set_ballot(Machine *machine, const Instr *instr, Term condition)
{
    return set_result(machine, instr, 0,
                      exact(term_zext(term_ballot(term_and(machine->active, condition)),
                                      result_bits(machine, instr, 0))));
}

static bool ballot(Machine *machine, const Instr *instr)
{
    return set_ballot(machine, instr, term_bit(source_word(machine, instr, 0), 0));
}

static bool compare_lanes(Machine *machine, const Instr *instr)
{
    bool is_float = instr_intrinsic(instr) == INTRINSIC_AMDGCN_FCMP;
    int64_t predicate = source_immediate(machine, instr, 2);
    Element e = {machine, is_float ? G_FCMP : G_ICMP, .predicate = (Predicate)predicate,
                 .bits = {1}};
    e.x[0] = settled(machine, source_value(machine, instr, 0));
    e.x[1] = term_zext(settled(machine, source_value(machine, instr, 1)), e.x[0]->bits);
    if (is_float ? predicate < FCMP_FALSE || predicate > FCMP_TRUE
                 : predicate < ICMP_EQ || predicate > ICMP_SLE)
        return set_result(machine, instr, 0, exact(machine_undefined(machine, 64)));
    Term holds = apply_opcode(&e, 2);
    return holds && set_ballot(machine, instr, holds);
}

static bool inverse_ballot(Machine *machine, const Instr *instr)
{
    Term mask = term_read_lane(operand_bits(machine, source_operand(machine, instr, 0), 64),
                               machine_first_lane(machine));
    if (result_bits(machine, instr, 0) && !machine->obstacle)
        set_lanes(machine, instr->operands, term_own_bit(mask));
    return true;
}

static bool vote_in_quad(Machine *machine, const Instr *instr)
{
    Term votes =
        term_ballot(term_and(machine->active, term_bit(source_word(machine, instr, 0), 0)));
    return set_result(
        machine, instr, 0,
        exact(machine_open(machine, term_own_bit(formula_call(machine, "whole_quads", votes)),
                           term_not(term_all(term_ballot(machine->active))))));
}

static bool copy(Machine *machine, const Instr *instr)
{
    return set_result(machine, instr, 0, source_value(machine, instr, 0));
}

static bool set_inactive(Machine *machine, const Instr *instr)
{
    Term x = settled(machine, source_value(machine, instr, 0));
    Term other = operand_bits(machine, source_operand(machine, instr, 1), x->bits);
    if (result_bits(machine, instr, 0) && !machine->obstacle)
        machine_set_raw(machine, instr->operands, exact(term_select(machine->exec, x, other)),
                        machine->reached);
    return true;
}

static bool reduce(Machine *machine, const Instr *instr)
{
    static const struct {
        const char *word;
        Opcode opcode;
    } operations[] = {{"umin", G_UMIN}, {"umax", G_UMAX},    {"min", G_SMIN},     {"max", G_SMAX},
                      {"add", G_ADD},   {"sub", G_SUB},      {"and", G_AND},      {"or", G_OR},
                      {"xor", G_XOR},   {"fmin", G_FMINNUM}, {"fmax", G_FMAXNUM}, {"fadd", G_FADD},
                      {"fsub", G_FSUB}};
    unsigned k = 0;
    while (!instr_has_word(instr, operations[k].word))
        k++;
    Opcode opcode = operations[k].opcode;
    Term x =
        operand_bits(machine, source_operand(machine, instr, 0), result_bits(machine, instr, 0));
    bool starts_at_zero = opcode == G_ADD || opcode == G_SUB || opcode == G_XOR ||
                          opcode == G_FADD || opcode == G_FSUB;
    Term total = starts_at_zero ? term_like(x, 0) : term_read_lane(x, machine_first_lane(machine));
    for (unsigned i = 0; i < machine->pool->wave_size; i++) {
        Term lane = machine_number(machine, 32, i);
        total = term_select(is_active(machine, lane),
                            apply_binary(machine, opcode, total, term_read_lane(x, lane)), total);
    }
    return set_result(machine, instr, 0, exact(total));
}

const Handler lane_handlers[] = {
    {"V_READFIRSTLANE_B32 G_AMDGPU_READANYLANE amdgcn.readfirstlane", read_first_lane},
    {"V_READLANE_B32 SI_RESTORE_S32_FROM_VGPR amdgcn.readlane", read_lane},
    {"V_WRITELANE_B32 SI_SPILL_S32_TO_VGPR amdgcn.writelane", write_lane},
    {"amdgcn.ballot", ballot},
    {"amdgcn.{icmp,fcmp}", compare_lanes},
    {"S_INVERSE_BALLOT_U{32,64} amdgcn.inverse.ballot", inverse_ballot},
    {"amdgcn.wqm.vote", vote_in_quad},
    {"amdgcn.{wqm,softwqm,wwm,strict.wwm,strict.wqm}", copy},
    {"V_SET_INACTIVE_B32 amdgcn.set.inactive{,.chain.arg}", set_inactive},
    {"amdgcn.wave.reduce.{umin,umax,min,max,add,sub,and,or,xor,fmin,fmax,fadd,fsub} "
     "WAVE_REDUCE_{UMIN,UMAX,MIN,MAX,ADD,SUB,AND,OR,XOR,FMIN,FMAX,FADD,FSUB}_PSEUDO_{U,I,B,F}{32,"
     "64}",
     reduce},
    {0},
};
