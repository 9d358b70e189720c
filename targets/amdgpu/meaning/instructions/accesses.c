// Scalar, flat and local memory instructions, and what all memory instructions do with their data.
#include "targets/amdgpu/meaning/instructions/instructions.h"

static bool has_any_word(Text name, const char *words)
{
    char word[16];
    for (Text rest = text_of(words); rest.size > 0;) {
        Text next = text_split(&rest, ' ');
        memcpy(word, next.data, next.size);
        word[next.size] = '\0';
        if (has_word(name, word))
            return true;
    }
    return false;
}

static unsigned memory_bits(const Transfer *transfer)
{
    return has_any_word(transfer->name, "BYTE UBYTE SBYTE B8 U8 I8")         ? 8
           : has_any_word(transfer->name, "SHORT USHORT SSHORT B16 U16 I16") ? 16
                                                                             : transfer->bits;
}

Value load_for(Machine *machine, const Transfer *transfer)
{
    Value value = machine_load(machine, transfer->access, memory_bits(transfer));
    Opcode extension = has_any_word(transfer->name, "SBYTE SSHORT I8 I16") ? G_SEXT : G_ZEXT;
    if (!has_word(transfer->name, "D16") || transfer->bits == 16)
        return machine_resize(machine, extension, value, transfer->bits);
    return value_insert(exact(term_zext(transfer->old, 32)),
                        machine_resize(machine, extension, value, 16),
                        has_word(transfer->name, "HI") ? 16 : 0);
}

void store_for(Machine *machine, const Transfer *transfer)
{
    unsigned low = has_word(transfer->name, "HI") ? 16 : 0;
    unsigned bits = memory_bits(transfer);
    Value data = machine_resize(machine, G_ANYEXT, transfer->data, low + bits);
    machine_store(machine, transfer->access, value_extract(data, low, bits), machine->active);
}

static Opcode atomic_opcode(Text name)
{
    static const struct {
        const char *words;
        Opcode opcode;
    } operations[] = {{"COND", G_ATOMICRMW_USUB_COND},   {"CSUB CLAMP", G_ATOMICRMW_USUB_SAT},
                      {"SWAP WRXCHG", G_ATOMICRMW_XCHG}, {"FADD", G_ATOMICRMW_FADD},
                      {"FMIN", G_ATOMICRMW_FMIN},        {"FMAX", G_ATOMICRMW_FMAX},
                      {"ADD", G_ATOMICRMW_ADD},          {"SUB", G_ATOMICRMW_SUB},
                      {"AND", G_ATOMICRMW_AND},          {"OR", G_ATOMICRMW_OR},
                      {"XOR", G_ATOMICRMW_XOR},          {"INC", G_ATOMICRMW_UINC_WRAP},
                      {"DEC", G_ATOMICRMW_UDEC_WRAP},    {"SMIN MIN", G_ATOMICRMW_MIN},
                      {"SMAX MAX", G_ATOMICRMW_MAX},     {"UMIN", G_ATOMICRMW_UMIN},
                      {"UMAX", G_ATOMICRMW_UMAX}};
    Opcode opcode = NO_OPCODE;
    for (size_t i = 0; i < COUNT_OF(operations) && !opcode; i++)
        opcode = has_any_word(name, operations[i].words) ? operations[i].opcode : NO_OPCODE;
    if (has_any_word(name, "F16 BF16 F32 F64"))
        return opcode == G_ATOMICRMW_ADD   ? G_ATOMICRMW_FADD
               : opcode == G_ATOMICRMW_MIN ? G_ATOMICRMW_FMIN
               : opcode                    ? G_ATOMICRMW_FMAX
                                           : opcode;
    if (has_any_word(name, "U32 U64") && (opcode == G_ATOMICRMW_MIN || opcode == G_ATOMICRMW_MAX))
        return opcode == G_ATOMICRMW_MIN ? G_ATOMICRMW_UMIN : G_ATOMICRMW_UMAX;
    return opcode;
}

Value atomic_for(Machine *machine, const Transfer *transfer)
{
    Value data = transfer->data;
    unsigned bits = data.bits->bits;
    if (has_any_word(transfer->name, "CMPSWAP CMPST CMPSTORE") &&
        !has_any_word(transfer->name, "F32 F64") && bits % 16 == 0)
        return machine_compare_exchange(machine, transfer->access,
                                        value_extract(data, bits / 2, bits / 2),
                                        value_extract(data, 0, bits / 2));
    Opcode opcode = atomic_opcode(transfer->name);
    unsigned element = has_word(transfer->name, "PK") ? 16 : transfer->bits;
    if (!opcode || has_any_word(transfer->name, "BF16 ORDERED") || bits % element != 0)
        return (Value){0};
    return machine_atomic(machine, opcode, transfer->access, data, element);
}

static Term role_bits(Machine *machine, const Instr *instr, Role role, unsigned bits)
{
    return operand_bits(machine, isa_operand(instr, role), bits);
}

static Access access_at(Machine *machine, unsigned space, Term address)
{
    return machine_access(machine, space, exact(address), 0);
}

static bool transfer_at(Machine *machine, const Instr *instr, Transfer transfer)
{
    bool has_result = instr_result_count(instr) > 0;
    if (isa_is(instr->opcode, TRAIT_ATOMIC)) {
        Value old = atomic_for(machine, &transfer);
        return old.bits && (!has_result || set_result(machine, instr, 0, old));
    }
    if (!has_result) {
        store_for(machine, &transfer);
        return true;
    }
    transfer.old =
        has_word(transfer.name, "D16") ? old_result(machine, instr, instr->operands) : NULL;
    return set_result(machine, instr, 0, load_for(machine, &transfer));
}

static Transfer transfer_of(Machine *machine, const Instr *instr, Role data)
{
    Transfer transfer = {.name = stem_of(instr),
                         .data = operand_value(machine, isa_operand(instr, data))};
    transfer.bits =
        isa_operand(instr, data) ? transfer.data.bits->bits : result_bits(machine, instr, 0);
    return transfer;
}

// An index may count in units of the access's size.
static Term scaled_index(const Instr *instr, Term index, const Transfer *transfer)
{
    unsigned bytes = memory_bits(transfer) / (has_word(transfer->name, "CMPSWAP") ? 16 : 8);
    return role_immediate(instr, ROLE_CPOL) & POLICY_SCALE_OFFSET
               ? term_mul(index, term_like(index, bytes))
               : index;
}

// Each lane's piece goes to its own words, behind the wave's address in local memory.
bool copy_to_local(Machine *machine, Access from, Term local, unsigned bytes)
{
    unsigned stride = bytes > 4 ? 16 : 4;
    if (bytes == 0 || bytes > stride)
        return false;
    Value data =
        machine_resize(machine, G_ZEXT, machine_load(machine, from, 8 * bytes), 8 * MAX(bytes, 4));
    Term place = term_add(term_read_lane(local, machine_first_lane(machine)),
                          term_mul(term_lane_id(machine->pool), term_like(local, stride)));
    machine_store(machine, machine_access(machine, SPACE_LOCAL, exact(place), 1), data,
                  machine->active);
    return true;
}

bool copy_to_m0(Machine *machine, const Instr *instr, Access from)
{
    Transfer sized = {.name = stem_of(instr),
                      .bits = instr_has_word(instr, "DWORDX4")   ? 128
                              : instr_has_word(instr, "DWORDX3") ? 96
                                                                 : 32};
    Term m0 = settled(machine, machine_read_reg(machine, (Reg){REG_M0}, machine->reached));
    return instr_has_word(instr, "LOAD") && !instr_has_word(instr, "ASYNC") &&
           copy_to_local(machine, from, term_offset(m0, role_immediate(instr, ROLE_OFFSET)),
                         memory_bits(&sized) / 8);
}

static bool run_flat(Machine *machine, const Instr *instr)
{
    bool is_direct = isa_is(instr->opcode, TRAIT_DIRECT);
    Transfer transfer = is_direct ? (Transfer){0} : transfer_of(machine, instr, ROLE_VDATA);
    bool is_scratch = isa_is(instr->opcode, TRAIT_SCRATCH);
    unsigned bits = is_scratch ? 32 : 64;
    Term address = role_bits(machine, instr, ROLE_VADDR, bits);
    // For GFX1250, llc takes this index for signed and for unsigned alike.
    if (isa_operand(instr, ROLE_SADDR) && !is_scratch && is_since(machine, GENERATION_GFX1250)) {
        machine_leave_out(machine, term_bit(address, 31));
        address = term_sext(term_zext(address, 32), 64);
    }
    address = term_add(role_bits(machine, instr, ROLE_SADDR, bits),
                       scaled_index(instr, address, &transfer));
    transfer.access = access_at(machine,
                                is_scratch                            ? SPACE_PRIVATE
                                : isa_is(instr->opcode, TRAIT_GLOBAL) ? SPACE_GLOBAL
                                                                      : SPACE_FLAT,
                                term_offset(address, role_immediate(instr, ROLE_OFFSET)));
    return is_direct ? copy_to_m0(machine, instr, transfer.access)
                     : transfer_at(machine, instr, transfer);
}

// It disregards the low bits of the address. Before GFX8 the offset counts words.
static bool run_scalar_load(Machine *machine, const Instr *instr)
{
    Transfer transfer = transfer_of(machine, instr, ROLE_VDATA);
    Term index =
        scaled_index(instr, term_zext(role_bits(machine, instr, ROLE_SOFFSET, 32), 64), &transfer);
    Term address = term_offset(term_add(role_bits(machine, instr, ROLE_SBASE, 64), index),
                               role_immediate(instr, ROLE_OFFSET) *
                                   (is_since(machine, GENERATION_GFX8) ? 1 : 4));
    transfer.access = access_at(machine, SPACE_CONSTANT, address);
    if (!machine->world->is_literal)
        machine_forbid(
            machine,
            term_any(term_and(transfer.access.address,
                              term_like(address, MIN(memory_bits(&transfer) / 8, 4) - 1))),
            "a scalar load disregards the low bits of its address");
    return transfer_at(machine, instr, transfer);
}

static bool run_local_pair(Machine *machine, const Instr *instr, unsigned space, Term address)
{
    bool loads = instr_result_count(instr) > 0;
    unsigned bits = instr_has_word(instr, "B64") ? 64 : 32;
    int64_t stride = bits / 8 * (text_contains(stem_of(instr), "ST64") ? 64 : 1);
    Value halves[2];
    for (unsigned i = 0; i < 2; i++) {
        Access access = access_at(
            machine, space,
            term_offset(address, stride * role_immediate(instr, i ? ROLE_OFFSET1 : ROLE_OFFSET0)));
        if (loads)
            halves[i] = machine_load(machine, access, bits);
        if (instr_is(instr, OPCODE_STORES))
            machine_store(machine, access,
                          operand_value(machine, isa_operand(instr, i ? ROLE_DATA1 : ROLE_DATA0)),
                          machine->active);
    }
    return !loads || set_result(machine, instr, 0, value_join(halves, 2));
}

// Before GFX11 the comparand comes first.
static bool run_local(Machine *machine, const Instr *instr)
{
    unsigned space = role_immediate(instr, ROLE_GDS) ? SPACE_REGION : SPACE_LOCAL;
    Term address = role_bits(machine, instr, ROLE_ADDR, 32);
    if (isa_operand(instr, ROLE_OFFSET0))
        return run_local_pair(machine, instr, space, address);
    Transfer transfer = transfer_of(machine, instr, ROLE_DATA0);
    if (isa_operand(instr, ROLE_DATA1)) {
        Value pair[2] = {transfer.data, transfer.data};
        pair[!instr_has_word(instr, "CMPST")] =
            operand_value(machine, isa_operand(instr, ROLE_DATA1));
        transfer.data = value_join(pair, 2);
    }
    transfer.access =
        access_at(machine, space, term_offset(address, role_immediate(instr, ROLE_OFFSET)));
    return transfer_at(machine, instr, transfer);
}

bool run_access(Machine *machine, const Instr *instr)
{
    if (instr_is(instr, OPCODE_SIDE_EFFECTS) || !instr_is(instr, OPCODE_LOADS | OPCODE_STORES) ||
        has_any_word(stem_of(instr), "TR TR4 TR6 TR8 TR16 ADDTID BLOCK CLUSTER"))
        return false;
    if (isa_is(instr->opcode, TRAIT_SMEM))
        return instr_has_word(instr, "S_LOAD") && run_scalar_load(machine, instr);
    if (isa_is(instr->opcode, TRAIT_DS))
        return isa_operand(instr, ROLE_ADDR) &&
               (isa_is(instr->opcode, TRAIT_ATOMIC) || !instr_has_word(instr, "CONDXCHG32")) &&
               run_local(machine, instr);
    return run_flat(machine, instr);
}

static bool pointer_access(Machine *machine, const Instr *instr, Access *access)
{
    const Operand *pointer = source_operand(machine, instr, 0);
    return pointer && operand_is_reg(pointer) &&
           generic_access(machine, instr, operand_index(pointer), access);
}

// For the generic opcodes and intrinsics that take a pointer, and then their data.
static bool run_generic_atomic(Machine *machine, const Instr *instr)
{
    Transfer transfer = {.name = instr->opcode == G_AMDGPU_ATOMIC_CMPXCHG ? TEXT("CMPSWAP")
                                                                          : stem_of(instr),
                         .data = source_value(machine, instr, 1),
                         .bits = result_bits(machine, instr, 0)};
    Value old = pointer_access(machine, instr, &transfer.access) ? atomic_for(machine, &transfer)
                                                                 : (Value){0};
    return old.bits && set_result(machine, instr, 0, old);
}

static bool run_generic_load(Machine *machine, const Instr *instr)
{
    bool merges = !instr_intrinsic(instr);
    Transfer transfer = {.name = merges ? stem_of(instr) : TEXT(""),
                         .bits = result_bits(machine, instr, 0)};
    if (!pointer_access(machine, instr, &transfer.access))
        return false;
    if (merges && !has_any_word(transfer.name, "U8 I8"))
        transfer.name = text_format(machine->arena, "%.*s_B16", TEXT_ARG(transfer.name));
    transfer.old = merges ? operand_bits(machine, source_operand(machine, instr, 1), 32) : NULL;
    return set_result(machine, instr, 0, load_for(machine, &transfer));
}

static bool run_generic_store(Machine *machine, const Instr *instr)
{
    Access access;
    if (pointer_access(machine, instr, &access))
        machine_store(machine, access, source_value(machine, instr, 1), machine->active);
    return true;
}

static bool run_generic_copy(Machine *machine, const Instr *instr)
{
    int64_t offset = source_immediate(machine, instr, 3);
    Value pointer = source_value(machine, instr, 0);
    return pointer.bits->bits == 64 &&
           copy_to_local(
               machine,
               machine_access(machine, SPACE_GLOBAL,
                              (Value){term_offset(pointer.bits, offset), pointer.poison}, 0),
               term_offset(operand_bits(machine, source_operand(machine, instr, 1), 32), offset),
               (unsigned)source_immediate(machine, instr, 2));
}

const Handler access_handlers[] = {
    {"amdgcn.{global.load,load.to}.lds", run_generic_copy},
    {"G_AMDGPU_ATOMIC_CMPXCHG amdgcn.{global,flat}.atomic.{fmin,fmax}.num", run_generic_atomic},
    {"G_AMDGPU_LOAD_D16_{LO,HI}{,_U8,_I8} amdgcn.{global,flat}.load.monitor.b{32,64,128} "
     "amdgcn.cooperative.atomic.load.{32x4B,16x8B,8x16B}",
     run_generic_load},
    {"amdgcn.cooperative.atomic.store.{32x4B,16x8B,8x16B}", run_generic_store},
    {0},
};
