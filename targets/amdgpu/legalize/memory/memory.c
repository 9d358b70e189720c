// AMDGPU's own lowerings of memory operations, and the functions that memory.rules calls.
#include "legalizer/actions/pieces.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/legalize/legalize.h"
#include "targets/amdgpu/legalize/memory/alignment.h"
#include "targets/amdgpu/legalize/memory/resources.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

static Outcome lower_full_constant_address(Builder *b, Instr *load)
{
    Type pointer = target_pointer_type(b->function->target, SPACE_CONSTANT);
    if (load->opcode == G_STORE)
        return OUTCOME_UNABLE;
    instr_set_reg(load, 1, build_op(b, G_ADDRSPACE_CAST, pointer, instr_reg(load, 1)));
    return OUTCOME_CHANGED;
}

// Buffer resources travel to and from memory as vectors of dwords.
static Outcome lower_resource_as_dwords(Builder *b, Instr *access)
{
    if (access->opcode == G_STORE)
        instr_set_reg(access, 0, build_dwords_of_resources(b, instr_reg(access, 0)));
    else
        load_resources_as_dwords(b, access);
    return OUTCOME_CHANGED;
}

static bool fills_registers(Type vector)
{
    return type_bits(vector) % 32 == 0 && is_pow2(type_element_bits(vector)) &&
           type_element_bits(vector) >= 16;
}

// Reads up to the next power of two, which the alignment makes safe.
static Outcome lower_overread(Builder *b, Instr *load)
{
    const MemoryOperand *memory = access_memory(load);
    Reg result = instr_result(load);
    Type type = type_of(b, result);
    Type wide = scalar_type((unsigned)pow2_ceil(type_bits(memory->type)));
    if (type_bits(type) > type_bits(wide))
        return OUTCOME_UNABLE;
    if (type_bits(type) == type_bits(wide)) {
        instr_set_memory(load, memory_piece(b->arena, memory, 0, wide));
        return OUTCOME_CHANGED;
    }

    if (!type_has_pointers(type))
        wide = type_with_kind(wide, type_kind(type));
    if (type_is_vector(type))
        wide = vector_type((unsigned)pow2_ceil(type_element_count(type)), type);
    Reg loaded = build_load(b, wide, instr_reg(load, 1), memory_piece(b->arena, memory, 0, wide));
    if (!type_is_vector(type))
        build_trunc(b, result, loaded);
    else if (fills_registers(type))
        build_extract(b, result, loaded, 0);
    else
        build_first_elements(b, result, loaded);
    return OUTCOME_REPLACED;
}

// The hardware takes the new and the expected value in one register tuple.
static Outcome lower_paired_cmpxchg(Builder *b, Instr *instr)
{
    Type pair = vector_type(2, instr_type(instr, 0));
    Reg values = build_vector(b, pair, REGS(instr_reg(instr, 3), instr_reg(instr, 2)));
    Instr *exchange = build_bare(b, G_AMDGPU_ATOMIC_CMPXCHG);
    instr_add(exchange, def_operand(instr_result(instr)));
    instr_add(exchange, use_operand(instr_reg(instr, 1)));
    instr_add(exchange, use_operand(values));
    copy_memory_operands(exchange, instr);
    return OUTCOME_REPLACED;
}

static Outcome lower_expand_block(Builder *b, Instr *instr)
{
    return lower_memcpy_family(b, instr, amdgpu_access_speed);
}

const RuleProcedure amdgpu_memory_lowerings[] = {
    LOWERING(full_constant_address, "G_{LOAD, STORE, SEXTLOAD, ZEXTLOAD}"),
    LOWERING(resource_as_dwords, "G_{LOAD, STORE}"),
    LOWERING(overread, "G_LOAD"),
    LOWERING(paired_cmpxchg, "G_ATOMIC_CMPXCHG"),
    LOWERING(expand_block, "G_{MEMCPY, MEMCPY_INLINE, MEMMOVE, MEMSET, MEMSET_INLINE}"),
    {0},
};

// The arguments are the bits, the pointer's type and the alignment.
static AccessSpeed speed_of(const Match *match, const RuleValue *arguments)
{
    return amdgpu_access_speed(match->subtarget, (unsigned)arguments[0].number,
                               type_address_space(arguments[1].type),
                               (uint64_t)arguments[2].number);
}

RULE_FUNCTION(access_allowed, number, speed_of(match, given) != ACCESS_FORBIDDEN)
RULE_FUNCTION(access_fast, number, speed_of(match, given) == ACCESS_FAST)
RULE_FUNCTION(new_load_legality, number, match->options->new_load_legality)

const RuleFunction amdgpu_memory_functions[] = {
    {"access_allowed", "c=ntn", access_allowed},
    {"access_fast", "c=ntn", access_fast},
    {"new_load_legality", "c=", new_load_legality},
    {0},
};
