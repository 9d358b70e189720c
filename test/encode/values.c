// Checks that allocation keeps the flow of values. It reads selected MIR from standard input,
// finishes a second copy of each function, and walks both along the same random paths. Moves pass
// symbolic values on, and other instructions make new ones. Each instruction, known by its place in
// the file, must read afterwards all that it read before. Nothing here uses the allocator's
// liveness.
//   values GPU [--with-fault]
#include "mir/support/map.h"
#include "mir/text/reader.h"
#include "mir/verify/verify.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/finish/steps.h"

#include <stdio.h>

enum { PATHS = 12, MOST_STEPS = 40, MOST_DWORDS = 32 };

typedef uint64_t Value;

#define UNDEFINED ((Value)0)

typedef struct {
    Value value;
    const Instr *instr;
} Fact;

typedef struct {
    Arena *arena;
    const Map *coarse_places; // of the pseudos, which become several instructions
    Map registers;            // Facts, by dword
    Map reads;                // Facts, by a hash of the step, the place and the value
    uint64_t step;
} Walk;

static Fact *new_fact(Walk *walk, Value value, const Instr *instr)
{
    return arena_copy(walk->arena, &(Fact){value, instr}, sizeof(Fact));
}

static unsigned dword_count(const Operand *operand)
{
    if (operand->sub_reg)
        return amdgpu_sub_regs[operand->sub_reg].bits / 32;
    if (reg_is_physical(operand->reg))
        return amdgpu_reg_dwords(operand->reg);
    return amdgpu_reg_classes[reg_info(operand->parent->function, operand->reg)->reg_class].bits /
           32;
}

static uint64_t dword_key(const Operand *operand, unsigned dword)
{
    Reg reg = conventional_reg(operand->reg);
    dword += amdgpu_sub_regs[operand->sub_reg].offset / 32U;
    if (reg_is_virtual(reg))
        return (uint64_t)reg.id << 8 | dword;
    return amdgpu_regs(amdgpu_reg_file(reg), amdgpu_reg_number(reg) + dword, 1).id;
}

// A physical register starts with a value of its own.
static Value value_at(const Walk *walk, uint64_t key)
{
    const Fact *fact = map_get_number(&walk->registers, key);
    return fact ? fact->value : key > UINT32_MAX ? UNDEFINED : key;
}

static Value read_dword(const Walk *walk, const Operand *operand, unsigned dword)
{
    return operand->reg_flags & REG_UNDEF ? UNDEFINED : value_at(walk, dword_key(operand, dword));
}

static void write_dwords(Walk *walk, const Operand *operand, const Value *values)
{
    for (unsigned i = 0; i < dword_count(operand); i++)
        map_put_number(walk->arena, &walk->registers, dword_key(operand, i),
                       new_fact(walk, values[i], operand->parent));
}

static void gather(const Walk *walk, const Operand *source, unsigned sub_reg, Value *values)
{
    for (unsigned i = 0; operand_is_reg(source) && i < dword_count(source); i++)
        values[amdgpu_sub_regs[sub_reg].offset / 32U + i] = read_dword(walk, source, i);
}

static bool is_plain_reg(const Operand *operand)
{
    return operand_is_reg(operand) && operand->reg.id != REG_SCC &&
           !amdgpu_regs_overlap(operand->reg, (Reg){REG_EXEC});
}

// False if the instruction does more than move values.
static bool gather_moved(const Walk *walk, const Instr *instr, Value *values)
{
    const Operand *operands = instr->operands;
    switch (instr->opcode) {
    case OP_IMPLICIT_DEF:
        return true;
    case OP_REG_SEQUENCE:
        for (unsigned i = 1; i < instr_explicit_count(instr); i += 2)
            gather(walk, &operands[i], (unsigned)operands[i + 1].imm, values);
        return true;
    case OP_INSERT_SUBREG:
        gather(walk, &operands[1], 0, values);
        gather(walk, &operands[2], (unsigned)operands[3].imm, values);
        return true;
    case OP_COPY:
    case OP_S_MOV_B32:
    case OP_S_MOV_B64:
    case OP_V_MOV_B32_e32:
    case OP_V_MOV_B64_PSEUDO:
    case OP_V_READFIRSTLANE_B32:
        gather(walk, &operands[1], 0, values);
        return is_plain_reg(&operands[0]) && is_plain_reg(&operands[1]);
    default:
        return false;
    }
}

// Changes of exec move within their block, so it is left out.
static bool is_followed(const Operand *operand)
{
    return operand_is_reg(operand) && reg_is_valid(operand->reg) &&
           !amdgpu_regs_overlap(operand->reg, (Reg){REG_EXEC}) && operand->reg.id != REG_MODE;
}

// All that a pseudo's instructions write counts as one value. Otherwise each dword is its own.
static void execute(Walk *walk, const Instr *instr)
{
    Value values[MOST_DWORDS] = {UNDEFINED};
    if (gather_moved(walk, instr, values)) {
        write_dwords(walk, &instr->operands[0], values);
        return;
    }
    Value event = hash_mix(walk->step, instr->source_offset);
    bool is_coarse = map_get_number(walk->coarse_places, instr->source_offset) != NULL;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        for (unsigned dword = 0;
             is_followed(operand) && operand_is_use(operand) && dword < dword_count(operand);
             dword++) {
            Value value = read_dword(walk, operand, dword);
            if (value != UNDEFINED)
                map_put_number(walk->arena, &walk->reads, hash_mix(hash_mix(event, value), dword),
                               new_fact(walk, value, instr));
        }
    }
    for (unsigned i = 0, written = 0; i < instr->operand_count; i++) {
        if (!is_followed(&instr->operands[i]) || !operand_is_def(&instr->operands[i]))
            continue;
        for (unsigned dword = 0; dword < dword_count(&instr->operands[i]); dword++)
            values[dword] = hash_mix(event, is_coarse ? 0 : ++written) | 1;
        write_dwords(walk, &instr->operands[i], values);
    }
}

// The PHIs of a block all read before any of them writes.
static void execute_block(Walk *walk, const Block *block, const Block *predecessor)
{
    VEC(Value *) incoming = {0};
    for (const Instr *phi = block->first; phi && phi->opcode == OP_PHI; phi = phi->next) {
        VEC_PUSH(walk->arena, &incoming, ARENA_ARRAY(walk->arena, Value, MOST_DWORDS));
        for (unsigned i = 1; i < phi->operand_count; i += 2)
            if (phi->operands[i + 1].block == predecessor)
                gather(walk, &phi->operands[i], 0, VEC_LAST(&incoming));
    }
    unsigned index = 0;
    FOR_EACH_INSTR(instr, block) {
        if (index < incoming.count)
            write_dwords(walk, &instr->operands[0], incoming.items[index++]);
        else if (!instr_is(instr, OPCODE_DEBUG))
            execute(walk, instr);
    }
}

// True if the path came to the function's end.
static bool follow_path(Walk *walk, const Function *function, uint64_t seed)
{
    const Block *predecessor = NULL;
    const Block *block = function->first_block;
    for (walk->step = 1; walk->step <= MOST_STEPS; walk->step++) {
        execute_block(walk, block, predecessor);
        if (block->successors.count == 0)
            return true;
        predecessor = block;
        block = block->successors.items[(hash_mix(seed, walk->step) >> 8) % block->successors.count]
                    .block;
    }
    return false;
}

static uint64_t key_of(const MapEntry *entry)
{
    uint64_t key;
    memcpy(&key, entry->key.data, sizeof key);
    return key;
}

// The instruction that reads another value than before, or that wrote a result which is now lost.
static const Instr *find_difference(const Walk *before, const Walk *after, bool has_ended)
{
    for (uint32_t i = 0; i < before->reads.capacity; i++) {
        const MapEntry *entry = &before->reads.entries[i];
        if (entry->value && !map_get(&after->reads, entry->key))
            return ((const Fact *)entry->value)->instr;
    }
    for (uint32_t i = 0; has_ended && i < before->registers.capacity; i++) {
        const MapEntry *entry = &before->registers.entries[i];
        const Fact *fact = entry->value;
        if (!fact || key_of(entry) > UINT32_MAX ||
            amdgpu_reg_file((Reg){(uint32_t)key_of(entry)}) == FILE_SPECIAL)
            continue;
        if (fact->value != UNDEFINED && fact->value != value_at(after, key_of(entry)))
            return fact->instr;
    }
    return NULL;
}

static const Instr *compare_functions(Arena *arena, const Function *selected,
                                      const Function *finished)
{
    Map coarse_places = {0};
    FOR_EACH_BLOCK(block, selected)
        FOR_EACH_INSTR(instr, block)
            if (machine_opcode(instr) == NO_OPCODE)
                map_put_number(arena, &coarse_places, instr->source_offset, instr);
    for (uint64_t path = 0; path < (selected->block_count > 1 ? PATHS : 1); path++) {
        Walk before = {arena, &coarse_places};
        Walk after = before;
        bool has_ended = follow_path(&before, selected, path);
        follow_path(&after, finished, path);
        const Instr *instr = find_difference(&before, &after, has_ended);
        if (instr)
            return instr;
    }
    return NULL;
}

// The seeded fault: the allocator takes v2 and v3 for two registers, but they are one.
static Reg faulty_reg_of(Units units)
{
    Reg reg = amdgpu_allocator.reg_of(units);
    return reg_equal(reg, amdgpu_vgprs(3, 1)) ? amdgpu_vgprs(2, 1) : reg;
}

static void check_file(const MirFile *file, const Subtarget *subtarget,
                       const AllocatorTarget *allocator, Diagnostics *faults)
{
    unsigned checked = 0;
    for (size_t i = 0; i < file->functions.count; i++) {
        Arena arena = {0};
        Diagnostics refusals = {0};
        const Document *document = document_read(&arena, file, i, faults);
        Function *selected =
            document ? function_read(&arena, document, file->module, subtarget, faults) : NULL;
        Function *finished =
            selected ? function_read(&arena, document, file->module, subtarget, &refusals) : NULL;
        if (finished && finished->first_block && !finished->properties.failed_isel &&
            verify_function(selected, selected->diagnostics) &&
            amdgpu_finish(finished, allocator)) {
            correct_successors(selected);
            const Instr *instr = compare_functions(&arena, selected, finished);
            if (instr)
                diagnose_at(faults, SEVERITY_ERROR, file->source, instr->source_offset,
                            "allocation changed a value in %.*s", TEXT_ARG(selected->name));
            checked++;
        }
        buffer_release(&refusals.text);
        arena_release(&arena);
    }
    printf("functions checked: %u\n", checked);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    Buffer input = {0};
    for (int c; (c = getchar()) != EOF;)
        put_char(&input, (char)c);
    put_char(&input, '\0');
    Source source = {"<stdin>", {input.data, input.size - 1}};
    Arena arena = {0};
    Diagnostics faults = {0};
    Subtarget subtarget;
    amdgpu_resolve_subtarget(&subtarget, TEXT("amdgcn"), text_of(argv[1]), TEXT(""), &faults);
    AllocatorTarget allocator = amdgpu_allocator;
    if (argc > 2)
        allocator.reg_of = faulty_reg_of;
    const MirFile *file = mir_file_read(&arena, &source, &amdgpu_target, &faults);
    if (file)
        check_file(file, &subtarget, &allocator, &faults);
    printf("%.*s", TEXT_ARG(buffer_text(&faults.text)));
    buffer_release(&faults.text);
    buffer_release(&input);
    arena_release(&arena);
    return faults.error_count > 0;
}
