// Inserts S_WAITCNT where an instruction needs a register that memory is still busy with. Nothing
// stays outstanding from one block to the next, so each block is worked on alone.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/finish/steps.h"
#include "targets/amdgpu/subtarget/function_info.h"

// Vector memory; exports and the data of some stores; and the data shares, scalar memory and
// messages.
typedef enum { VM, EXP, LGKM, COUNTER_COUNT } Counter;

enum { NO_WAIT = 63, SCALAR_SLOTS = 106 + 64, SLOT_COUNT = SCALAR_SLOTS + 1024 };

// How many operations of each counter may stay outstanding.
typedef struct {
    unsigned counts[COUNTER_COUNT];
} Wait;

static const Wait no_wait = {{NO_WAIT, NO_WAIT, NO_WAIT}};

// Operations are numbered from 1 for each counter.
typedef struct {
    uint32_t issued;
    uint32_t finished;
    uint32_t last_unordered; // the latest that may finish out of turn
    uint32_t last_on_reg[SLOT_COUNT];
} Scores;

typedef struct {
    const Subtarget *subtarget;
    Scores scores[COUNTER_COUNT];
} Scoreboard;

static Units slots_of(const Operand *operand)
{
    Reg reg = operand_is_reg(operand) ? operand->reg : NO_REG;
    Units slots = {amdgpu_reg_number(reg), amdgpu_reg_dwords(reg)};
    RegFile file = amdgpu_reg_file(reg);
    slots.first += file == FILE_VGPR ? SCALAR_SLOTS : file == FILE_SPECIAL ? 106 : 0;
    return slots;
}

// A count that is too large for its field is one that never waits.
static void build_wait(Selector *s, Wait wait)
{
    bool has_long_vm = has_feature(s->function->subtarget, FEATURE_6_BIT_VMCNT);
    unsigned vm = MIN(wait.counts[VM], has_long_vm ? 63U : 15U);
    unsigned bits = (vm & 15) | (vm >> 4) << 14 | MIN(wait.counts[EXP], 7U) << 4 |
                    MIN(wait.counts[LGKM], 15U) << 8;
    build_loose(s, OP_S_WAITCNT, imm(bits));
}

void build_full_wait(Selector *s)
{
    build_wait(s, (Wait){0});
}

static void require(const Scoreboard *board, Wait *wait, Counter counter, uint32_t operation)
{
    enum { LARGEST_USEFUL_COUNT = 14 };
    const Scores *scores = &board->scores[counter];
    if (operation <= scores->finished)
        return;
    unsigned later = scores->last_unordered > scores->finished ? 0 : scores->issued - operation;
    wait->counts[counter] = MIN(wait->counts[counter], MIN(later, LARGEST_USEFUL_COUNT));
}

static Wait wait_for_all(const Scoreboard *board)
{
    Wait wait = no_wait;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        require(board, &wait, counter, board->scores[counter].issued);
    return wait;
}

// What EXP guards is only being read, so others may read it too.
static Wait wait_for_operands(const Scoreboard *board, const Instr *instr)
{
    Wait wait = no_wait;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Units slots = slots_of(&instr->operands[i]);
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            for (unsigned slot = slots.first; slot < slots.first + slots.count; slot++)
                if (counter != EXP || operand_is_def(&instr->operands[i]))
                    require(board, &wait, counter, board->scores[counter].last_on_reg[slot]);
    }
    return wait;
}

static void apply_wait(Scoreboard *board, Selector *s, Wait wait)
{
    if (memcmp(&wait, &no_wait, sizeof wait) == 0)
        return;
    build_wait(s, wait);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait.counts[counter] != NO_WAIT)
            board->scores[counter].finished = board->scores[counter].issued - wait.counts[counter];
}

// EXP guards the instruction's vector sources, and the other counters its results.
static void issue(Scoreboard *board, const Instr *instr, Counter counter, bool is_ordered)
{
    Scores *scores = &board->scores[counter];
    scores->issued++;
    if (!is_ordered)
        scores->last_unordered = scores->issued;
    for (unsigned i = 0; i < instr_explicit_count(instr); i++) {
        const Operand *operand = &instr->operands[i];
        Units slots = slots_of(operand);
        if (counter == EXP ? slots.first < SCALAR_SLOTS : !operand_is_def(operand))
            continue;
        for (unsigned slot = slots.first; slot < slots.first + slots.count; slot++)
            scores->last_on_reg[slot] = scores->issued;
    }
}

static void note_instr(Scoreboard *board, const Instr *instr)
{
    Opcode opcode = instr->opcode;
    const Operand *gds = isa_operand(instr, ROLE_GDS);
    bool is_gds = gds && gds->imm;
    // A flat access may go to either memory.
    if (isa_is(opcode, TRAIT_VECTOR_MEMORY) && instr_is(instr, OPCODE_LOADS | OPCODE_STORES))
        issue(board, instr, VM, !isa_is(opcode, TRAIT_FLAT));
    if (isa_is(opcode, TRAIT_DS | TRAIT_SMEM | TRAIT_FLAT) || opcode == OP_S_SENDMSG ||
        opcode == OP_S_SENDMSGHALT)
        issue(board, instr, LGKM, isa_is(opcode, TRAIT_DS) && !is_gds);
    bool reads_data_late = isa_is(opcode, TRAIT_VECTOR_MEMORY) && instr_is(instr, OPCODE_STORES) &&
                           !has_feature(board->subtarget, FEATURE_CI_INSTS);
    if (reads_data_late || is_gds || isa_is(opcode, TRAIT_EXPORT))
        issue(board, instr, EXP, false);
}

static bool wants_all_finished(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    return (instr_is(instr, OPCODE_TERMINATOR) && opcode != OP_S_ENDPGM) ||
           opcode == OP_S_BARRIER || opcode == OP_S_SENDMSG || opcode == OP_S_SENDMSGHALT ||
           (isa_is(opcode, TRAIT_BUFFER) && instr_is(instr, OPCODE_SIDE_EFFECTS));
}

// The flag that says whether vcc is zero follows only a write to all of vcc, and before gfx8 a
// scalar load can spoil it. What earlier blocks did is not known.
static bool has_stale_vcc_flag(const Instr *branch)
{
    bool minds_loads = has_feature(branch->function->subtarget, FEATURE_VCCZ_BUG);
    bool is_written = false;
    for (const Instr *instr = branch->previous; instr; instr = instr->previous) {
        bool is_load = isa_is(instr->opcode, TRAIT_SMEM);
        if (is_load && minds_loads)
            return true;
        for (unsigned i = 0; i < instr->operand_count && !is_written; i++) {
            const Operand *operand = &instr->operands[i];
            if (!operand_is_def(operand) || !amdgpu_regs_overlap(operand->reg, (Reg){REG_VCC}))
                continue;
            if (is_load || operand->reg.id != REG_VCC)
                return true;
            is_written = true;
        }
    }
    return !is_written;
}

// The write goes before all terminators.
static void refresh_vcc_flag(Selector *s, const Instr *first_terminator)
{
    for (const Instr *instr = first_terminator; instr; instr = instr->next) {
        if ((instr->opcode == OP_S_CBRANCH_VCCZ || instr->opcode == OP_S_CBRANCH_VCCNZ) &&
            has_stale_vcc_flag(instr)) {
            build_loose(s, OP_S_MOV_B64, def((Reg){REG_VCC}), use((Reg){REG_VCC}));
            return;
        }
    }
}

static void forget_outstanding(Scoreboard *board)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        board->scores[counter].finished = board->scores[counter].issued;
}

static void insert_block_waits(Scoreboard *board, Block *block)
{
    Selector s = {plain_builder(block->function), block->function};
    const Instr *first_terminator = block_first_terminator(block);
    FOR_EACH_INSTR(instr, block) {
        builder_at(&s.builder, instr);
        if (instr->opcode == OP_S_WAITCNT && instr_imm(instr, 0) == 0)
            forget_outstanding(board);
        apply_wait(board, &s,
                   wants_all_finished(instr) ? wait_for_all(board)
                                             : wait_for_operands(board, instr));
        if (instr == first_terminator)
            refresh_vcc_flag(&s, instr);
        note_instr(board, instr);
    }
    builder_move(&s.builder, block, NULL);
    if (block->last && block->last->opcode == OP_S_ENDPGM)
        forget_outstanding(board);
    apply_wait(board, &s, wait_for_all(board));
}

void insert_waits(Function *function)
{
    Scoreboard *board = ARENA_NEW(function->arena, Scoreboard);
    board->subtarget = function->subtarget;
    // A caller does not wait for the arguments that it loads.
    if (returns_to_caller(function)) {
        Selector s = {plain_builder(function), function};
        s.builder.source_offset = function->first_block->source_offset;
        builder_move(&s.builder, function->first_block, function->first_block->first);
        build_full_wait(&s);
    }
    FOR_EACH_BLOCK(block, function)
        insert_block_waits(board, block);
}
